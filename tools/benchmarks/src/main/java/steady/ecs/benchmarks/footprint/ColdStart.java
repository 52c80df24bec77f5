package steady.ecs.benchmarks.footprint;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import steady.ecs.benchmarks.footprint.ColdRead.Run;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.EmbeddedEcs;

/**
 * What a read costs a new JVM: beside the stock scaffold, split between Lambda's init phase and the first invocation, and
 * on a small share of a core. If STEADY_BASELINE names another built checkout or unpacked release, its jars run too.
 */
public record ColdStart(Installation installation, StockScaffold stock) implements Benchmark {
    public static final int RUNS = 11;
    private static final int SLOW_RUNS = 3;
    private static final double MAX_STOCK_RATIO = 0.7;
    private static final double MAX_SHARE = 0.2;

    /** CloudWatch's clients are not warmed up, since a type without a log role never loads them. */
    private static final double MAX_SHARE_LOGGED = 0.25;

    /** The total must not grow. This allows for what the ratio of two equal jars moves by. */
    private static final double MAX_BASELINE_RATIO = 1.03;

    /** Lambda gives a whole core at 1,769 MB. */
    private static final double CORE_AT_256_MB = 256.0 / 1769;

    private static final Duration INIT_LIMIT = Duration.ofSeconds(10);
    private static final Duration READ_LIMIT = Duration.ofSeconds(30);

    /** The runs of one read by this build, and by the baseline if there is one. */
    private record Result(ColdRead read, ColdRuns steady, Optional<ColdRuns> baseline) {
        String ofBaseline(Function<ColdRuns, String> figure) {
            return baseline.map(figure).orElse("-");
        }
    }

    @Override
    public void run(MarkdownReport report) throws IOException, InterruptedException {
        try (EmbeddedEcs ecs = EmbeddedEcs.start()) {
            List<ColdRead> reads = ColdRead.ofBothTypes(ecs.newAccount(), ecs.endpoint());
            besideStock(
                    report,
                    reads.stream()
                            .filter(read -> read.kind() == ResourceKind.CLUSTER)
                            .toList());
            byPhase(report, measure(reads, RUNS, CpuLimit.NONE));
            onASmallShare(
                    report, measure(reads.stream().filter(ColdRead::logged).toList(), SLOW_RUNS, CORE_AT_256_MB));
        }
    }

    private void besideStock(MarkdownReport report, List<ColdRead> reads) throws IOException, InterruptedException {
        List<List<String>> rows = new ArrayList<>();
        boolean reached = true;
        try (UnpackedJar scaffold = UnpackedJar.of("stock", stock.jar(), StockScaffold.ENTRY_POINT);
                UnpackedJar steady = unpack("steady", installation, ResourceKind.CLUSTER)) {
            for (ColdRead read : reads) {
                var runs = ColdRuns.alternate(read, List.of(scaffold, steady), RUNS, CpuLimit.NONE);
                double ratio = runs.get(steady).ratioTo(runs.get(scaffold));
                reached &= read.logged() || ratio <= MAX_STOCK_RATIO;
                rows.add(List.of(
                        read.label(),
                        runs.get(scaffold).totalAndRange(),
                        runs.get(steady).totalAndRange(),
                        "%.2f".formatted(ratio),
                        classes(read, scaffold),
                        classes(read, steady)));
            }
        }
        report.table(List.of("Request", "Stock CPU", "Steady CPU", "Ratio", "Stock classes", "Steady classes"), rows);
        report.target("a read takes at most " + MAX_STOCK_RATIO + "x the stock handler's CPU time", reached);
    }

    private static void byPhase(MarkdownReport report, List<Result> results) {
        Function<ColdRuns, String> share = runs -> "%.2f".formatted(runs.median(Run::invocationShare));
        report.table(
                List.of("Request", "CPU", "First invocation", "Share", "Baseline CPU", "Baseline share", "Ratio"),
                results.stream()
                        .map(result -> List.of(
                                result.read().label(),
                                result.steady().totalAndRange(),
                                "%,.0f ms".formatted(result.steady().median(Run::invocationMillis)),
                                share.apply(result.steady()),
                                result.ofBaseline(ColdRuns::totalAndRange),
                                result.ofBaseline(share),
                                result.ofBaseline(
                                        runs -> "%.2f".formatted(result.steady().ratioTo(runs)))))
                        .toList());
        report.target(
                "the first invocation takes at most %s of the CPU time, and %s with CloudWatch"
                        .formatted(MAX_SHARE, MAX_SHARE_LOGGED),
                results.stream().allMatch(ColdStart::hasASmallFirstInvocation));
        if (baseline().isPresent()) {
            report.target(
                    "the total is at most " + MAX_BASELINE_RATIO + "x the baseline's",
                    results.stream()
                            .allMatch(each ->
                                    each.steady().ratioTo(each.baseline().orElseThrow()) <= MAX_BASELINE_RATIO));
        }
    }

    private static boolean hasASmallFirstInvocation(Result result) {
        return result.steady().median(Run::invocationShare) <= (result.read().logged() ? MAX_SHARE_LOGGED : MAX_SHARE);
    }

    private static void onASmallShare(MarkdownReport report, List<Result> results) {
        Function<ColdRuns, String> init = runs ->
                "%.1f s".formatted(runs.median(run -> run.initialised().time().toMillis()) / 1000);
        Function<ColdRuns, String> reply = runs ->
                "%.1f s".formatted(runs.median(run -> run.replied().time().toMillis()) / 1000);
        report.paragraph("Real time from the JVM's start with %.3f of a core throughout, as at 256 MB. Median of %d."
                .formatted(CORE_AT_256_MB, SLOW_RUNS));
        report.table(
                List.of("Request", "End of init", "Reply", "Baseline's end of init", "Baseline's reply"),
                results.stream()
                        .map(result -> List.of(
                                result.read().label(),
                                init.apply(result.steady()),
                                reply.apply(result.steady()),
                                result.ofBaseline(init),
                                result.ofBaseline(reply)))
                        .toList());
        report.target(
                "in every run, init ends within %d s and the reply comes within %d s"
                        .formatted(INIT_LIMIT.toSeconds(), READ_LIMIT.toSeconds()),
                results.stream()
                        .flatMap(result -> result.steady().runs().stream())
                        .allMatch(run -> run.initialised().time().compareTo(INIT_LIMIT) < 0
                                && run.replied().time().compareTo(READ_LIMIT) < 0));
    }

    private List<Result> measure(List<ColdRead> reads, int rounds, double share)
            throws IOException, InterruptedException {
        List<Result> results = new ArrayList<>();
        for (ColdRead read : reads) {
            try (UnpackedJar steady = unpack("steady", installation, read.kind());
                    UnpackedJar other = baseline().isEmpty()
                            ? null
                            : unpack("baseline", baseline().get(), read.kind())) {
                List<UnpackedJar> handlers = other == null ? List.of(steady) : List.of(steady, other);
                Map<UnpackedJar, ColdRuns> runs = ColdRuns.alternate(read, handlers, rounds, share);
                results.add(new Result(
                        read, runs.get(steady), Optional.ofNullable(other).map(runs::get)));
            }
        }
        return results;
    }

    private String classes(ColdRead read, UnpackedJar handler) throws IOException, InterruptedException {
        Path list = installation.root().resolve("tools/benchmarks/target/" + handler.label() + "-classes.log");
        return "%,d".formatted(read.classes(handler, list));
    }

    private static Optional<Installation> baseline() {
        return Optional.ofNullable(System.getenv("STEADY_BASELINE")).map(root -> new Installation(Path.of(root)));
    }

    private static UnpackedJar unpack(String label, Installation from, ResourceKind kind) throws IOException {
        return UnpackedJar.of(label, from.jar(kind), from.entryPoint(kind));
    }
}
