package steady.ecs.simulator;

/** Decides what becomes of each task of a task definition revision. */
@FunctionalInterface
public interface Behaviour {
    Fate fateOf(Launch launch);
}
