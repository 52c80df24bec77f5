package steady.ecs.simulator.scenario;

/** Decides what becomes of each task of a task definition revision. */
@FunctionalInterface
public interface Behaviour {
    TaskOutcome outcomeOf(Launch launch);
}
