package steady.ecs.benchmarks.soak;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.Cpu;
import steady.ecs.benchmarks.lab.Lab;
import steady.ecs.benchmarks.lab.Report;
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
    public void run(Report report) {
        Seeds seeds = Optional.ofNullable(System.getenv(Seeds.VARIABLE))
                .map(Seeds::parse)
                .orElse(Seeds.ALL);
        Totals totals = new Totals();
        Duration start = Cpu.ofProcess();
        List<LifeCycle.Violation> violations = soak(seeds, totals);
        report.table(
                List.of("Met", "Count"),
                totals.counts().entrySet().stream()
                        .map(count -> List.of(count.getKey(), "%,d".formatted(count.getValue())))
                        .toList());
        report.table(
                List.of("Invariant", "Life cycles that broke it"),
                Arrays.stream(Invariant.values())
                        .map(invariant -> row(invariant, violations))
                        .toList());
        report.paragraph("Largest context: %,d bytes. Longest invocation, hung calls included: %d s. CPU time: %,d s."
                .formatted(
                        totals.largestContext(),
                        totals.longestInvocation().toSeconds(),
                        Cpu.ofProcess().minus(start).toSeconds()));
        report.target(
                "every invariant holds for seeds %,d to %,d".formatted(seeds.first(), seeds.last()),
                violations.isEmpty());
    }

    private List<LifeCycle.Violation> soak(Seeds seeds, Totals totals) {
        Optional<Consumer<String>> trace = seeds.count() == 1 ? Optional.of(System.err::println) : Optional.empty();
        List<LifeCycle.Violation> violations = new ArrayList<>();
        try (Lab lab = new Lab(installation)) {
            for (long seed = seeds.first(); seed <= seeds.last(); seed++) {
                LifeCycle.run(lab, seed, totals, trace, LifeCycle.Tampering.NONE)
                        .ifPresent(violation -> {
                            violations.add(violation);
                            System.err.println(violation);
                        });
                if (seed % PROGRESS_EVERY == 0) {
                    System.err.printf(
                            "Reached seed %,d after %,d s of CPU time%n",
                            seed, Cpu.ofProcess().toSeconds());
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
