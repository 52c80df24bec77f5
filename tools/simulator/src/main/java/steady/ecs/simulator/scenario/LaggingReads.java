package steady.ecs.simulator.scenario;

/** The reads that can be made to trail by a fixed time. See {@code Account.lagReads}. */
public enum LaggingReads {
    /** DescribeClusters, ListClusters, and ListTagsForResource of a cluster. */
    CLUSTERS,
    /** DescribeServices, ListServices, and ListTagsForResource of a service. */
    SERVICES,
    /** DescribeTasks and ListTasks. */
    TASKS,
    /** DescribeTaskDefinition. */
    TASK_DEFINITIONS
}
