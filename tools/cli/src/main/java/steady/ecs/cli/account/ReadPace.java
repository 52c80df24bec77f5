package steady.ecs.cli.account;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps reads to half of ECS's rate limits, which the account's deployments share. Other services get the same pace. */
final class ReadPace {
    private static final Duration GAP = Duration.ofMillis(100);
    private static final int BURST = 25;

    /** For each of the limits, when the calls so far would have ended if they had come one gap apart. */
    private final Map<String, Duration> busyUntil = new HashMap<>();

    /** Books a call, and returns how long it must wait. The time is counted from any fixed moment. */
    Duration waitBefore(String action, Duration now) {
        String limit = limitOf(action);
        Duration until = Collections.max(List.of(now, busyUntil.getOrDefault(limit, now)))
                .plus(GAP);
        busyUntil.put(limit, until);
        return Collections.max(List.of(Duration.ZERO, until.minus(now).minus(GAP.multipliedBy(BURST))));
    }

    /** ECS has one limit for the List and Describe calls of a kind, and one for tasks and instances together. */
    private static String limitOf(String action) {
        return action.startsWith("ecs:")
                ? action.replaceFirst("List|Describe", "").replace("ContainerInstances", "Tasks")
                : action.substring(0, action.indexOf(':'));
    }
}
