package steady.ecs.benchmarks.lab;

/** One measurement. To add one, implement this interface and list it in {@code Benchmarks}. */
public interface Benchmark {
    /** Measures Steady and its baseline, and reports the figures and each target. */
    void run(MarkdownReport report) throws Exception;
}
