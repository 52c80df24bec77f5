package steady.ecs.benchmarks.soak;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts the operations and faults in the life cycles, to show what the soak has exercised. Thread-safe. */
final class SoakStatistics {
    private final Map<String, Long> counts = new TreeMap<>();
    private int largestContext;
    private Duration longestInvocation = Duration.ZERO;

    synchronized void count(String what) {
        counts.merge(what, 1L, Long::sum);
    }

    synchronized void noteInvocation(Duration time, int contextBytes) {
        count("Invocations");
        largestContext = Math.max(largestContext, contextBytes);
        longestInvocation = Collections.max(List.of(longestInvocation, time));
    }

    synchronized List<List<String>> rows() {
        return counts.entrySet().stream()
                .map(count -> List.of(count.getKey(), "%,d".formatted(count.getValue())))
                .toList();
    }

    synchronized String maxima() {
        return "Largest context: %,d bytes. Longest invocation, hung calls included: %d s."
                .formatted(largestContext, longestInvocation.toSeconds());
    }
}
