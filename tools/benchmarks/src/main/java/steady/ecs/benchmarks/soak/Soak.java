package steady.ecs.benchmarks.soak;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.JvmUsage;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.Installation;

/** Seeded life cycles under faults. SOAK_SEEDS picks a range of seeds, or one, which is replayed with a trace. */
public record Soak(Installation installation) implements Benchmark {
    private static final int PROGRESS_EVERY = 500;

    @Override
    public String name() {
        return "soak";
    }

    @Override
    public String description() {
        return "Seeded life cycles of a cluster and a service under API faults, in simulated time.";
    }

    @Override
    public void run(MarkdownReport report) {
        SeedRange seeds = Optional.ofNullable(System.getenv(SeedRange.VARIABLE))
                .map(SeedRange::parse)
                .orElse(SeedRange.ALL);
        SoakStatistics statistics = new SoakStatistics();
        Duration start = JvmUsage.processCpuTime();
        List<LifeCycle.Violation> violations = soak(seeds, statistics);
        report.table(
                List.of("Met", "Count"),
                statistics.counts().entrySet().stream()
                        .map(count -> List.of(count.getKey(), "%,d".formatted(count.getValue())))
                        .toList());
        report.table(
                List.of("Invariant", "Life cycles that broke it"),
                Arrays.stream(Invariant.values())
                        .map(invariant -> row(invariant, violations))
                        .toList());
        report.paragraph("Largest context: %,d bytes. Longest invocation, hung calls included: %d s. CPU time: %,d s."
                .formatted(
                        statistics.largestContext(),
                        statistics.longestInvocation().toSeconds(),
                        JvmUsage.processCpuTime().minus(start).toSeconds()));
        report.target(
                "every invariant holds for seeds %,d to %,d".formatted(seeds.first(), seeds.last()),
                violations.isEmpty());
    }

    private List<LifeCycle.Violation> soak(SeedRange seeds, SoakStatistics statistics) {
        Optional<Consumer<String>> trace = seeds.count() == 1 ? Optional.of(System.err::println) : Optional.empty();
        List<LifeCycle.Violation> violations = new ArrayList<>();
        try (TestEnvironment environment = new TestEnvironment(installation)) {
            for (long seed = seeds.first(); seed <= seeds.last(); seed++) {
                LifeCycle.run(environment, seed, statistics, trace, LifeCycle.Interceptor.NONE)
                        .ifPresent(violation -> {
                            violations.add(violation);
                            System.err.println(violation);
                        });
                if (seed % PROGRESS_EVERY == 0) {
                    System.err.printf(
                            "Reached seed %,d after %,d s of CPU time%n",
                            seed, JvmUsage.processCpuTime().toSeconds());
                }
            }
        }
        return violations;
    }

    private static List<String> row(Invariant invariant, List<LifeCycle.Violation> violations) {
        long count = violations.stream()
                .filter(violation -> violation.invariant() == invariant)
                .count();
        return List.of(invariant.statement(), "%,d".formatted(count));
    }
}
