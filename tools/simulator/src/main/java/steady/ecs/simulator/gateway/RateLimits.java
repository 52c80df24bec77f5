package steady.ecs.simulator.gateway;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.EventQueue;

/** ECS's token buckets, refilled on virtual time. */
@RequiredArgsConstructor
final class RateLimits {
    private record Limit(int burst, int perSecond, List<String> operations) {
        Limit(int burst, int perSecond, String... operations) {
            this(burst, perSecond, List.of(operations));
        }
    }

    /** A level in thousandths of a token, so that each millisecond adds a whole number. */
    private record Level(long milliTokens, long time) {}

    private static final List<Limit> LIMITS = List.of(
            new Limit(
                    20,
                    1,
                    "CreateCluster",
                    "UpdateCluster",
                    "DeleteCluster",
                    "UpdateClusterSettings",
                    "PutClusterCapacityProviders"),
            new Limit(50, 20, "ListClusters", "DescribeClusters"),
            new Limit(50, 5, "CreateService", "UpdateService", "DeleteService"),
            new Limit(100, 20, "ListServices", "DescribeServices"),
            new Limit(100, 20, "ListTasks", "DescribeTasks", "ListContainerInstances", "DescribeContainerInstances"),
            new Limit(50, 20, "ListServiceDeployments", "DescribeServiceDeployments"),
            new Limit(50, 20, "DescribeServiceRevisions"),
            new Limit(200, 80, "GetTaskProtection"),
            new Limit(20, 10, "TagResource", "UntagResource"),
            new Limit(50, 20, "ListTagsForResource"));

    private final EventQueue clock;
    private final Map<Limit, Level> levels = new HashMap<>();

    /** Takes a token for the operation, or throttles it. */
    void take(String operation) {
        LIMITS.stream().filter(limit -> limit.operations().contains(operation)).forEach(this::take);
    }

    private void take(Limit limit) {
        long full = limit.burst() * 1000L;
        Level level = levels.getOrDefault(limit, new Level(full, clock.now()));
        long available = Math.min(full, level.milliTokens() + (clock.now() - level.time()) * limit.perSecond());
        if (available < 1000) {
            throw ApiException.throttled();
        }
        levels.put(limit, new Level(available - 1000, clock.now()));
    }
}
