package steady.ecs.benchmarks.lab;

import java.util.stream.DoubleStream;

/** The figure that the benchmarks report for repeated runs. */
public final class Median {
    /** Of an even number of values, this is the upper middle one. */
    public static double of(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted[sorted.length / 2];
    }
}
