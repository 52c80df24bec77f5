package steady.ecs.benchmarks;

import java.util.List;
import java.util.Locale;
import steady.ecs.benchmarks.footprint.ColdStart;
import steady.ecs.benchmarks.footprint.JarSize;
import steady.ecs.benchmarks.footprint.StockScaffold;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.scale.CrashLoop;
import steady.ecs.benchmarks.scale.HealthyCalls;
import steady.ecs.benchmarks.scale.HungCalls;
import steady.ecs.benchmarks.scale.ManyServices;
import steady.ecs.benchmarks.soak.Soak;
import steady.ecs.benchmarks.verdict.VerdictComparison;
import steady.ecs.cli.support.Installation;

/** Runs the benchmarks named in the arguments, or all. Exits with 1 if a target is missed, and 2 for an unknown name. */
public final class Benchmarks {
    private Benchmarks() {}

    private static List<Benchmark> all(Installation installation) {
        StockScaffold stock = new StockScaffold(installation);
        return List.of(
                new JarSize(installation, stock),
                new ColdStart(installation, stock),
                new VerdictComparison(installation),
                new HealthyCalls(installation),
                new ManyServices(installation),
                new CrashLoop(installation),
                new HungCalls(installation),
                new Soak(installation));
    }

    public static void main(String[] args) throws Exception {
        Locale.setDefault(Locale.US);
        List<Benchmark> all = all(Installation.locate());
        List<String> names = List.of(args);
        if (!all.stream().map(Benchmark::name).toList().containsAll(names)) {
            System.err.println("Usage: scripts/benchmark [NAME...], where each NAME is one of:");
            all.forEach(benchmark -> System.err.printf("  %-12s %s%n", benchmark.name(), benchmark.description()));
            System.exit(2);
        }
        MarkdownReport report = new MarkdownReport(System.out);
        report.paragraph(machine());
        for (Benchmark benchmark : all) {
            if (names.isEmpty() || names.contains(benchmark.name())) {
                report.paragraph("## " + benchmark.name());
                report.paragraph(benchmark.description());
                benchmark.run(report);
            }
        }
        System.exit(report.allReached() ? 0 : 1);
    }

    private static String machine() {
        return "%s on %s, %d cores, Java %s"
                .formatted(
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("java.version"));
    }
}
