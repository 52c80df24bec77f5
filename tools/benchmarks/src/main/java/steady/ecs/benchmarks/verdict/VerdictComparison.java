package steady.ecs.benchmarks.verdict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.Durations;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.Installation;
import steady.ecs.simulator.scenario.Fault;

/** How soon, how rightly and how helpfully each judge rules on each of the simulator's faults. */
public record VerdictComparison(Installation installation) implements Benchmark {
    @Override
    public String name() {
        return "verdicts";
    }

    @Override
    public String description() {
        return "Every named fault on a create and an update of two tasks, beside three baselines, in simulated time.";
    }

    @Override
    public void run(MarkdownReport report) {
        List<FaultyRollout> trials = runTrials();
        report.table(
                headings("Of %d rollouts".formatted(count(trials, VerdictSource.STEADY, trial -> true))),
                List.of(
                        summary(
                                "Doomed, and called a success",
                                trials,
                                trial -> trial.isWrong() && trial.fault().doomed()),
                        summary(
                                "Sound, and called a failure",
                                trials,
                                trial -> trial.isWrong() && !trial.fault().doomed()),
                        summary(
                                "No verdict in %d hours".formatted(VerdictSource.BREAKER_WAIT.toHours()),
                                trials,
                                FaultyRollout::isUndecided),
                        summary(
                                "Cause named, of %d doomed"
                                        .formatted(count(
                                                trials,
                                                VerdictSource.STEADY,
                                                trial -> trial.fault().doomed())),
                                trials,
                                FaultyRollout::namesCause),
                        summary(
                                "Doomed, and failed sooner than by Steady",
                                trials,
                                trial -> trial.fault().doomed() && beatsSteady(trial, trials)),
                        summary(
                                "Sound, and passed sooner than by Steady",
                                trials,
                                trial -> !trial.fault().doomed() && beatsSteady(trial, trials))));
        report.paragraph(
                "Time to verdict in minutes and seconds, on create / on update. Bold is right and quicker than Steady.");
        report.table(
                headings("Fault"),
                Arrays.stream(Fault.values()).map(fault -> times(fault, trials)).toList());
        report.target(
                "Steady's every verdict is right", count(trials, VerdictSource.STEADY, trial -> !trial.isRight()) == 0);
        report.target(
                "Steady names every cause",
                count(trials, VerdictSource.STEADY, trial -> trial.fault().doomed() && !trial.namesCause()) == 0);
    }

    private List<FaultyRollout> runTrials() {
        List<FaultyRollout> trials = new ArrayList<>();
        try (TestEnvironment environment = new TestEnvironment(installation)) {
            for (Fault fault : Fault.values()) {
                for (RolloutFixture.Change change : fault.onlyOnUpdate()
                        ? List.of(RolloutFixture.Change.UPDATE)
                        : List.of(RolloutFixture.Change.values())) {
                    for (VerdictSource judge : VerdictSource.values()) {
                        trials.add(FaultyRollout.run(environment, fault, change, judge));
                    }
                }
            }
        }
        return trials;
    }

    private static List<String> headings(String first) {
        return row(first, VerdictSource::title);
    }

    private static List<String> summary(String label, List<FaultyRollout> trials, Predicate<FaultyRollout> counted) {
        return row(label, judge -> String.valueOf(count(trials, judge, counted)));
    }

    private static List<String> times(Fault fault, List<FaultyRollout> trials) {
        return row(
                "`" + fault.label() + "`" + (fault.doomed() ? "" : " (sound)"),
                judge -> trials.stream()
                        .filter(trial -> trial.fault() == fault && trial.judge() == judge)
                        .map(trial -> cell(trial, trials))
                        .collect(Collectors.joining(" / ", fault.onlyOnUpdate() ? "- / " : "", "")));
    }

    private static String cell(FaultyRollout trial, List<FaultyRollout> trials) {
        if (!trial.isRight()) {
            return trial.isWrong() ? "wrong" : "none";
        }
        String time = Durations.minutesAndSeconds(trial.decision().time());
        return beatsSteady(trial, trials) ? "**" + time + "**" : time;
    }

    private static boolean beatsSteady(FaultyRollout trial, List<FaultyRollout> trials) {
        return trials.stream()
                .filter(other -> other.judge() == VerdictSource.STEADY)
                .anyMatch(other ->
                        other.fault() == trial.fault() && other.change() == trial.change() && trial.beats(other));
    }

    private static List<String> row(String label, Function<VerdictSource, String> cell) {
        return Stream.concat(
                        Stream.of(label), Arrays.stream(VerdictSource.values()).map(cell))
                .toList();
    }

    private static long count(List<FaultyRollout> trials, VerdictSource judge, Predicate<FaultyRollout> counted) {
        return trials.stream()
                .filter(trial -> trial.judge() == judge)
                .filter(counted)
                .count();
    }
}
