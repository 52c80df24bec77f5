package steady.ecs.benchmarks.soak;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the life cycles met, to show that the soak exercises what it claims to. */
final class SoakStatistics {
    private final Map<String, Long> counts = new TreeMap<>();
    private int largestContext;
    private Duration longestInvocation = Duration.ZERO;

    void count(String what) {
        counts.merge(what, 1L, Long::sum);
    }

    void noteContext(int bytes) {
        largestContext = Math.max(largestContext, bytes);
    }

    void noteInvocation(Duration time) {
        count("Invocations");
        longestInvocation = Collections.max(List.of(longestInvocation, time));
    }

    Map<String, Long> counts() {
        return Collections.unmodifiableMap(counts);
    }

    int largestContext() {
        return largestContext;
    }

    Duration longestInvocation() {
        return longestInvocation;
    }
}
