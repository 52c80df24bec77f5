package steady.ecs.benchmarks.lab;

import steady.ecs.benchmarks.Benchmarks;

/** One named measurement. To add one, implement this and list it in {@link Benchmarks}. */
public interface Benchmark {
    /** What to pass to {@code scripts/benchmark}. */
    String name();

    /** What is measured, and whether its times are real or simulated. */
    String description();

    /** Measures Steady and its baseline, and reports the figures and each target. */
    void run(MarkdownReport report) throws Exception;
}
