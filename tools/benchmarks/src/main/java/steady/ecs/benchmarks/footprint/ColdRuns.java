package steady.ecs.benchmarks.footprint;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import steady.ecs.benchmarks.footprint.ColdRead.Run;
import steady.ecs.benchmarks.lab.Median;

/** One handler's runs of one read, in the order in which they were made. */
record ColdRuns(List<Run> runs) {
    /** The handlers take turns, and the first place moves round, so that other load on the machine slows all alike. */
    static Map<UnpackedJar, ColdRuns> alternate(ColdRead read, List<UnpackedJar> handlers, int rounds, double share)
            throws IOException, InterruptedException {
        Map<UnpackedJar, ColdRuns> all = new HashMap<>();
        List<UnpackedJar> order = new ArrayList<>(handlers);
        for (int round = 0; round < rounds; round++) {
            for (UnpackedJar handler : order) {
                all.computeIfAbsent(handler, key -> new ColdRuns(new ArrayList<>()))
                        .runs
                        .add(read.run(handler, share));
            }
            Collections.rotate(order, 1);
        }
        return all;
    }

    double median(ToDoubleFunction<Run> figure) {
        return Median.of(runs.stream().mapToDouble(figure));
    }

    /** The median, over the rounds, of this handler's total CPU time divided by the other's. */
    double ratioTo(ColdRuns other) {
        return Median.of(IntStream.range(0, runs.size())
                .mapToDouble(round ->
                        runs.get(round).totalMillis() / other.runs.get(round).totalMillis()));
    }

    String totalAndRange() {
        var range = runs.stream().mapToDouble(Run::totalMillis).summaryStatistics();
        return "%,.0f ms (%,.0f to %,.0f)".formatted(median(Run::totalMillis), range.getMin(), range.getMax());
    }
}
