package steady.ecs.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import steady.ecs.benchmarks.check.CheckSpeed;
import steady.ecs.benchmarks.containers.ContainerSpeed;
import steady.ecs.benchmarks.footprint.ColdStart;
import steady.ecs.benchmarks.footprint.JarSize;
import steady.ecs.benchmarks.footprint.StockScaffold;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.live.ManyWatched;
import steady.ecs.benchmarks.live.WhySpeed;
import steady.ecs.benchmarks.scale.CrashLoop;
import steady.ecs.benchmarks.scale.HealthyCalls;
import steady.ecs.benchmarks.scale.HungCalls;
import steady.ecs.benchmarks.scale.ManyServices;
import steady.ecs.benchmarks.soak.Soak;
import steady.ecs.benchmarks.verdict.VerdictComparison;
import steady.ecs.cli.support.Installation;

/** Runs the named benchmarks, or all. Exits with 1 if a target is missed, and with 2 for an unknown name. */
public final class Benchmarks {
    /** The description says what is measured, and whether the times are real or simulated. */
    private record Entry(String name, Benchmark benchmark, String description) {}

    private static List<Entry> all(Installation installation, Optional<Path> template) {
        StockScaffold stock = new StockScaffold(installation.root());
        return List.of(
                new Entry(
                        "jar-size",
                        new JarSize(installation, stock),
                        "Each shipped jar, beside a stock cfn init scaffold with the ECS client."),
                new Entry(
                        "cold-start",
                        new ColdStart(installation, stock),
                        "From JVM start to the reply to a cluster read, in a 200 MB heap. Real CPU time, median of "
                                + ColdStart.RUNS + "."),
                new Entry(
                        "check",
                        new CheckSpeed(installation.root(), template),
                        "steady check beside cfn-lint, and on larger templates. Real CPU time, median of "
                                + CheckSpeed.RUNS + "."),
                new Entry(
                        "containers",
                        new ContainerSpeed(installation.root()),
                        "steady rehearse --containers on the example, with its image present. Real time, median of "
                                + ContainerSpeed.RUNS + "."),
                new Entry(
                        "verdicts",
                        new VerdictComparison(installation),
                        "Every named fault on a create and an update of two tasks, and some at other sizes, beside four baselines, in simulated time."),
                new Entry(
                        "why",
                        new WhySpeed(installation.root()),
                        "steady why on a deployment that ECS has rolled back. Real CPU time, median of " + WhySpeed.RUNS
                                + "."),
                new Entry(
                        "watch",
                        new ManyWatched(installation.root()),
                        "steady watch on a stack of 100 services under ECS's rate limits. Real time."),
                new Entry(
                        "calls",
                        new HealthyCalls(installation),
                        "Calls for a healthy rollout, beside the SDK's ServicesStable waiter, in simulated time."),
                new Entry(
                        "500-services",
                        new ManyServices(installation),
                        "500 services of two tasks created at once under ECS's rate limits, in simulated time."),
                new Entry(
                        "crash-loop",
                        new CrashLoop(installation),
                        "A crash loop of 500 tasks and of 5,000. The verdict's time is simulated, and the handler's CPU time real."),
                new Entry(
                        "hung-calls",
                        new HungCalls(installation),
                        "Invocations whose calls get no answer, against CloudFormation's time limits. Real time."),
                new Entry(
                        "soak",
                        new Soak(installation),
                        "Seeded life cycles of a cluster and a service under API faults, in simulated time."));
    }

    public static void main(String[] args) throws Exception {
        Locale.setDefault(Locale.US);
        List<String> names = new ArrayList<>(List.of(args));
        Optional<Path> template = takeTemplate(names);
        List<Entry> all = all(Installation.locate(), template);
        if (!all.stream().map(Entry::name).toList().containsAll(names)) {
            System.err.println(
                    "Usage: scripts/benchmark [NAME...] [--template FILE], where FILE is for check and each NAME is one of:");
            all.forEach(entry -> System.err.printf("  %-12s %s%n", entry.name(), entry.description()));
            System.exit(2);
        }
        MarkdownReport report = new MarkdownReport(System.out);
        report.paragraph(machine());
        for (Entry entry : all) {
            if (names.isEmpty() || names.contains(entry.name())) {
                report.paragraph("## " + entry.name());
                report.paragraph(entry.description());
                entry.benchmark().run(report);
            }
        }
        System.exit(report.allReached() ? 0 : 1);
    }

    /** Removes {@code --template FILE} from the arguments. */
    private static Optional<Path> takeTemplate(List<String> arguments) {
        int option = arguments.indexOf("--template");
        if (option < 0 || option == arguments.size() - 1) {
            return Optional.empty();
        }
        arguments.remove(option);
        return Optional.of(Path.of(arguments.remove(option)));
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
