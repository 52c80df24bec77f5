package steady.ecs.benchmarks.verdict;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.benchmarks.verdict.FaultyRollout.Scenario;
import steady.ecs.cli.support.Installation;
import steady.ecs.simulator.scenario.Fault;

/** Compares, for each named fault, whether each source's verdict is right, names the cause, and comes sooner. */
public record VerdictComparison(Installation installation) implements Benchmark {
    private static final int USUAL_TASKS = 2;
    private static final List<Integer> SIZES = List.of(2, 10, 50);

    @Override
    public void run(MarkdownReport report) {
        try (TestEnvironment environment = new TestEnvironment(installation)) {
            reportNamedFaults(environment, report);
            new MistakeComparison(environment).run(report);
            reportLastingStartFailures(environment, report);
            reportCrashesBehindALoadBalancer(environment, report);
        }
    }

    private static void reportNamedFaults(TestEnvironment environment, MarkdownReport report) {
        Map<Scenario, List<FaultyRollout>> results =
                runAll(environment, Fault.ofRollouts().stream().map(fault -> new Scenario(fault, USUAL_TASKS, false)));
        List<FaultyRollout> all =
                results.values().stream().flatMap(List::stream).toList();
        reportCounts(all, report);
        report.paragraph(
                "Time to verdict in minutes and seconds, on create / on update. Bold is right and quicker than Steady.");
        reportTimes("Fault", results, scenario -> scenario.fault().doomed() ? "" : " (sound)", report);
        report.target(
                "Steady's every verdict is right",
                all.stream().allMatch(rollout -> rollout.isRight(VerdictSource.STEADY)));
        report.target(
                "Steady names every cause",
                all.stream()
                        .allMatch(rollout -> !rollout.fault().doomed() || rollout.namesCause(VerdictSource.STEADY)));
    }

    /** These faults read as if they might heal, so Steady waits out its grace while ECS backs off. */
    private static void reportLastingStartFailures(TestEnvironment environment, MarkdownReport report) {
        Map<Scenario, List<FaultyRollout>> results = runAll(
                environment,
                Stream.of(Fault.ACCESS_DENIED, Fault.NO_ROUTE_TO_REGISTRY)
                        .flatMap(fault -> SIZES.stream().map(tasks -> new Scenario(fault, tasks, false))));
        reportTimes("Lasting failure to start", results, VerdictComparison::size, report);
        report.target(
                "at each size, Steady fails within a minute of the first failure of a task launched after the grace",
                results.values().stream()
                        .flatMap(List::stream)
                        .allMatch(rollout -> rollout.steadyFailsWithin(Duration.ofMinutes(1))));
    }

    /** One task is the case of the public reports, in which the breaker tripped after 7 to 8 minutes. */
    private static void reportCrashesBehindALoadBalancer(TestEnvironment environment, MarkdownReport report) {
        Stream<Scenario> scenarios =
                Stream.concat(Stream.of(1), SIZES.stream()).map(tasks -> new Scenario(Fault.CRASH_LOOP, tasks, true));
        reportTimes("Behind a load balancer", runAll(environment, scenarios), VerdictComparison::size, report);
    }

    private static void reportCounts(List<FaultyRollout> all, MarkdownReport report) {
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
    }

    private static Map<Scenario, List<FaultyRollout>> runAll(TestEnvironment environment, Stream<Scenario> scenarios) {
        Map<Scenario, List<FaultyRollout>> results = new LinkedHashMap<>();
        scenarios.forEachOrdered(scenario -> results.put(scenario, scenario.runEachKind(environment)));
        return results;
    }

    private static void reportTimes(
            String heading,
            Map<Scenario, List<FaultyRollout>> results,
            Function<Scenario, String> labelEnding,
            MarkdownReport report) {
        List<List<String>> rows = new ArrayList<>();
        results.forEach((scenario, rollouts) ->
                rows.add(times("`" + scenario.fault().label() + "`" + labelEnding.apply(scenario), rollouts)));
        report.table(row(heading, VerdictSource::title), rows);
    }

    private static String size(Scenario scenario) {
        return ", " + scenario.tasks() + (scenario.tasks() == 1 ? " task" : " tasks");
    }

    private static List<String> counts(
            String label, List<FaultyRollout> rollouts, BiPredicate<FaultyRollout, VerdictSource> counted) {
        return row(
                label,
                source -> rollouts.stream()
                        .filter(rollout -> counted.test(rollout, source))
                        .count());
    }

    private static List<String> times(String label, List<FaultyRollout> rollouts) {
        String noCreate = rollouts.size() == 1 ? "- / " : "";
        return row(
                label,
                source -> rollouts.stream()
                        .map(rollout -> cell(rollout, source))
                        .collect(Collectors.joining(" / ", noCreate, "")));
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
