package steady.ecs.core.model;

/** MinimumHealthyPercent and MaximumPercent at a desired count, which bound the tasks of a rolling deployment. */
public record RollingLimits(int minimum, int maximum, int count) {
    /** ECS rounds the minimum up and the maximum down, which can leave it unable to stop a task or to add one. */
    public boolean leaveNoRoom() {
        return count > 0 && fewest() >= count && most() <= count;
    }

    public String describe() {
        return "at a count of " + count + ", MinimumHealthyPercent " + minimum + " keeps at least " + fewest()
                + " and MaximumPercent " + maximum + " allows at most " + most();
    }

    private long fewest() {
        return ((long) count * minimum + 99) / 100;
    }

    private long most() {
        return (long) count * maximum / 100;
    }
}
