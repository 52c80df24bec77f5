package steady.ecs.benchmarks.soak;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.benchmarks.soak.LifeCycle.Violation;
import steady.ecs.cli.support.Installation;

/** Runs a life cycle for each seed. SOAK_SEEDS names a range of seeds, or one seed, which is run with a trace. */
public record Soak(Installation installation) implements Benchmark {
    private static final int PROGRESS_EVERY = 500;

    @Override
    public void run(MarkdownReport report) {
        SeedRange seeds = Optional.ofNullable(System.getenv(SeedRange.VARIABLE))
                .map(SeedRange::parse)
                .orElse(SeedRange.ALL);
        SoakStatistics statistics = new SoakStatistics();
        Duration start = processCpuTime();
        List<Violation> violations = soak(seeds, statistics);
        report.table(List.of("Met", "Count"), statistics.rows());
        report.table(
                List.of("Invariant", "Life cycles that broke it"),
                Arrays.stream(Invariant.values())
                        .map(invariant -> row(invariant, violations))
                        .toList());
        long cpuSeconds = processCpuTime().minus(start).toSeconds();
        report.paragraph("%s CPU time: %,d s.".formatted(statistics.maxima(), cpuSeconds));
        report.target(
                "every invariant holds for seeds %,d to %,d".formatted(seeds.first(), seeds.last()),
                violations.isEmpty());
    }

    /** Runs a thread on each core. Each takes the next seed, so a seed's result does not depend on their number. */
    private List<Violation> soak(SeedRange seeds, SoakStatistics statistics) {
        long threads = Math.min(seeds.count(), Runtime.getRuntime().availableProcessors());
        AtomicLong next = new AtomicLong(seeds.first());
        try (TestEnvironment environment = new TestEnvironment(installation)) {
            List<CompletableFuture<List<Violation>>> workers = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> work(environment, seeds, next, statistics), job -> new Thread(job).start()))
                    .limit(threads)
                    .toList();
            return workers.stream().flatMap(worker -> worker.join().stream()).toList();
        }
    }

    private List<Violation> work(
            TestEnvironment environment, SeedRange seeds, AtomicLong next, SoakStatistics statistics) {
        Optional<Consumer<String>> trace = seeds.count() == 1 ? Optional.of(System.err::println) : Optional.empty();
        List<Violation> violations = new ArrayList<>();
        try (SoakWorker worker = new SoakWorker(installation, environment)) {
            for (long seed = next.getAndIncrement(); seed <= seeds.last(); seed = next.getAndIncrement()) {
                Optional<Violation> violation =
                        LifeCycle.run(worker, seed, statistics, trace, LifeCycle.Interceptor.NONE);
                violation.ifPresent(violations::add);
                violation.ifPresent(System.err::println);
                if (seed % PROGRESS_EVERY == 0) {
                    System.err.printf(
                            "Reached seed %,d after %,d s of CPU time%n",
                            seed, processCpuTime().toSeconds());
                }
            }
        }
        return violations;
    }

    /** Counts all threads: the handlers, the simulator, the compiler and the collector. */
    private static Duration processCpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    private static List<String> row(Invariant invariant, List<Violation> violations) {
        long count = violations.stream()
                .filter(violation -> violation.invariant() == invariant)
                .count();
        return List.of(invariant.statement(), "%,d".formatted(count));
    }
}
