package steady.ecs.simulator.scenario;

/** Which exits count as failed tasks. AWS does not document it, and reports cover only services with health checks. */
public enum CircuitBreakerModel {
    /** Any exit of an essential container before the task is healthy. This is the default. */
    COUNTS_EXITS,
    /** The same, except that no exit after RUNNING counts on a service without health checks, as in 2021. */
    IGNORES_UNCHECKED_EXITS
}
