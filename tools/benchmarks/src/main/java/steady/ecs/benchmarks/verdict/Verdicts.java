package steady.ecs.benchmarks.verdict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.Lab;
import steady.ecs.benchmarks.lab.Report;
import steady.ecs.benchmarks.lab.Shop;
import steady.ecs.benchmarks.lab.Times;
import steady.ecs.cli.support.Installation;
import steady.ecs.simulator.scenario.Fault;

/** How soon, how rightly and how helpfully each judge rules on each of the simulator's faults. */
public record Verdicts(Installation installation) implements Benchmark {
    @Override
    public String name() {
        return "verdicts";
    }

    @Override
    public String description() {
        return "Every named fault on a create and an update of two tasks, beside three baselines, in simulated time.";
    }

    @Override
    public void run(Report report) {
        List<Trial> trials = runTrials();
        report.table(
                headings("Of %d rollouts".formatted(count(trials, Judge.STEADY, trial -> true))),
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
                                "No verdict in %d hours".formatted(Judge.PATIENCE.toHours()),
                                trials,
                                Trial::isUndecided),
                        summary(
                                "Cause named, of %d doomed"
                                        .formatted(count(
                                                trials,
                                                Judge.STEADY,
                                                trial -> trial.fault().doomed())),
                                trials,
                                Trial::namesCause),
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
        report.target("Steady's every verdict is right", count(trials, Judge.STEADY, trial -> !trial.isRight()) == 0);
        report.target(
                "Steady names every cause",
                count(trials, Judge.STEADY, trial -> trial.fault().doomed() && !trial.namesCause()) == 0);
    }

    private List<Trial> runTrials() {
        List<Trial> trials = new ArrayList<>();
        try (Lab lab = new Lab(installation)) {
            for (Fault fault : Fault.values()) {
                for (Shop.Change change :
                        fault.onlyOnUpdate() ? List.of(Shop.Change.UPDATE) : List.of(Shop.Change.values())) {
                    for (Judge judge : Judge.values()) {
                        trials.add(Trial.run(lab, fault, change, judge));
                    }
                }
            }
        }
        return trials;
    }

    private static List<String> headings(String first) {
        return row(first, Judge::title);
    }

    private static List<String> summary(String label, List<Trial> trials, Predicate<Trial> counted) {
        return row(label, judge -> String.valueOf(count(trials, judge, counted)));
    }

    private static List<String> times(Fault fault, List<Trial> trials) {
        return row(
                "`" + fault.label() + "`" + (fault.doomed() ? "" : " (sound)"),
                judge -> trials.stream()
                        .filter(trial -> trial.fault() == fault && trial.judge() == judge)
                        .map(trial -> cell(trial, trials))
                        .collect(Collectors.joining(" / ", fault.onlyOnUpdate() ? "- / " : "", "")));
    }

    private static String cell(Trial trial, List<Trial> trials) {
        if (!trial.isRight()) {
            return trial.isWrong() ? "wrong" : "none";
        }
        String time = Times.minutesAndSeconds(trial.ruling().time());
        return beatsSteady(trial, trials) ? "**" + time + "**" : time;
    }

    private static boolean beatsSteady(Trial trial, List<Trial> trials) {
        return trials.stream()
                .filter(other -> other.judge() == Judge.STEADY)
                .anyMatch(other ->
                        other.fault() == trial.fault() && other.change() == trial.change() && trial.beats(other));
    }

    private static List<String> row(String label, Function<Judge, String> cell) {
        return Stream.concat(Stream.of(label), Arrays.stream(Judge.values()).map(cell))
                .toList();
    }

    private static long count(List<Trial> trials, Judge judge, Predicate<Trial> counted) {
        return trials.stream()
                .filter(trial -> trial.judge() == judge)
                .filter(counted)
                .count();
    }
}
