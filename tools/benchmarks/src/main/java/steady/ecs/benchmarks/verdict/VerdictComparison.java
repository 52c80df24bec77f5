package steady.ecs.benchmarks.verdict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.RolloutKind;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.Installation;
import steady.ecs.simulator.scenario.Fault;

/** Compares, for each named fault, whether each source's verdict is right, names the cause, and comes sooner. */
public record VerdictComparison(Installation installation) implements Benchmark {
    @Override
    public void run(MarkdownReport report) {
        List<FaultyRollout> all = runRollouts();
        List<FaultyRollout> doomed =
                all.stream().filter(rollout -> rollout.fault().doomed()).toList();
        List<FaultyRollout> sound =
                all.stream().filter(rollout -> !rollout.fault().doomed()).toList();
        long hours = VerdictSource.BREAKER_WAIT.toHours();
        report.table(
                row("Of %d rollouts".formatted(all.size()), VerdictSource::title),
                List.of(
                        counts("Doomed, and called a success", doomed, FaultyRollout::isWrong),
                        counts("Sound, and called a failure", sound, FaultyRollout::isWrong),
                        counts("No verdict in %d hours".formatted(hours), all, FaultyRollout::isUndecided),
                        counts("Cause named, of %d doomed".formatted(doomed.size()), doomed, FaultyRollout::namesCause),
                        counts("Doomed, and failed sooner than by Steady", doomed, FaultyRollout::beatsSteady),
                        counts("Sound, and passed sooner than by Steady", sound, FaultyRollout::beatsSteady)));
        report.paragraph(
                "Time to verdict in minutes and seconds, on create / on update. Bold is right and quicker than Steady.");
        report.table(
                row("Fault", VerdictSource::title),
                Arrays.stream(Fault.values()).map(fault -> times(fault, all)).toList());
        report.target(
                "Steady's every verdict is right",
                all.stream().allMatch(rollout -> rollout.isRight(VerdictSource.STEADY)));
        report.target(
                "Steady names every cause",
                doomed.stream().allMatch(rollout -> rollout.namesCause(VerdictSource.STEADY)));
    }

    private List<FaultyRollout> runRollouts() {
        List<FaultyRollout> rollouts = new ArrayList<>();
        try (TestEnvironment environment = new TestEnvironment(installation)) {
            for (Fault fault : Fault.values()) {
                if (!fault.onlyOnUpdate()) {
                    rollouts.add(FaultyRollout.run(environment, fault, RolloutKind.CREATE));
                }
                rollouts.add(FaultyRollout.run(environment, fault, RolloutKind.UPDATE));
            }
        }
        return rollouts;
    }

    private static List<String> counts(
            String label, List<FaultyRollout> rollouts, BiPredicate<FaultyRollout, VerdictSource> counted) {
        return row(
                label,
                source -> rollouts.stream()
                        .filter(rollout -> counted.test(rollout, source))
                        .count());
    }

    private static List<String> times(Fault fault, List<FaultyRollout> rollouts) {
        return row(
                "`" + fault.label() + "`" + (fault.doomed() ? "" : " (sound)"),
                source -> rollouts.stream()
                        .filter(rollout -> rollout.fault() == fault)
                        .map(rollout -> cell(rollout, source))
                        .collect(Collectors.joining(" / ", fault.onlyOnUpdate() ? "- / " : "", "")));
    }

    private static String cell(FaultyRollout rollout, VerdictSource source) {
        if (!rollout.isRight(source)) {
            return rollout.isWrong(source) ? "wrong" : "none";
        }
        String time =
                MarkdownReport.minutesAndSeconds(rollout.decisions().get(source).time());
        return rollout.beatsSteady(source) ? "**" + time + "**" : time;
    }

    private static List<String> row(String label, Function<VerdictSource, Object> cell) {
        Stream<String> cells = Arrays.stream(VerdictSource.values()).map(cell).map(String::valueOf);
        return Stream.concat(Stream.of(label), cells).toList();
    }
}
