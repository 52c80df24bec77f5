package steady.ecs.simulator.scenario;

/** Decides what becomes of each task of a task definition revision. */
@FunctionalInterface
public interface Behaviour {
    Fate fateOf(Launch launch);
}
