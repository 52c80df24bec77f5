package steady.ecs.benchmarks.scale;

import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.RolloutKind;
import steady.ecs.benchmarks.lab.StableWaiter;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.benchmarks.scale.MeasuredOperation.Cost;
import steady.ecs.cli.support.Installation;

/** The number of AWS calls that a healthy rollout takes. */
public record HealthyCalls(Installation installation) implements Benchmark {
    private static final int SEEDS = 20;
    private static final int MOST_CALLS = 25;
    private static final int FEW_TASKS = 2;
    private static final int MANY_TASKS = 5000;

    @Override
    public void run(MarkdownReport report) {
        try (TestEnvironment environment = new TestEnvironment(installation)) {
            reportCreates(environment, report);
            reportPolls(environment, report);
        }
    }

    private static void reportCreates(TestEnvironment environment, MarkdownReport report) {
        LongSummaryStatistics steady = new LongSummaryStatistics();
        LongSummaryStatistics waiter = new LongSummaryStatistics();
        for (int seed = 1; seed <= SEEDS; seed++) {
            steady.accept(
                    rollOut(environment, seed, RolloutKind.CREATE, FEW_TASKS).total(Cost::ecsCalls));
            try (RolloutFixture rollout = RolloutFixture.of(environment, seed, RolloutKind.CREATE, FEW_TASKS)) {
                rollout.deployDirectly("{}");
                StableWaiter.await(environment, rollout.account()).ifPresent(failure -> {
                    throw new IllegalStateException("A healthy create failed: " + failure);
                });
                waiter.accept(1L + rollout.account().calls().size());
            }
        }
        report.table(
                List.of("Create of two tasks, %d seeds".formatted(SEEDS), "ECS calls"),
                List.of(
                        List.of("Steady", range(steady)),
                        List.of("CreateService and `ServicesStable`", range(waiter))));
        report.target(
                "a healthy create of two tasks takes at most " + MOST_CALLS + " ECS calls",
                steady.getMax() <= MOST_CALLS);
    }

    private static void reportPolls(TestEnvironment environment, MarkdownReport report) {
        List<List<String>> rows = new ArrayList<>();
        boolean same = true;
        for (RolloutKind kind : RolloutKind.values()) {
            MeasuredOperation few = rollOut(environment, 1, kind, FEW_TASKS);
            MeasuredOperation many = rollOut(environment, 1, kind, MANY_TASKS);
            rows.add(row(kind, FEW_TASKS, few));
            rows.add(row(kind, MANY_TASKS, many));
            same &= many.mostPerPoll(Cost::calls) <= few.mostPerPoll(Cost::calls);
        }
        report.table(
                List.of("Healthy rollout", "Time", "Polls", "Calls in the median poll", "Most calls in a poll"), rows);
        report.target("the busiest poll makes no more calls at 5,000 tasks than at 2", same);
    }

    private static MeasuredOperation rollOut(TestEnvironment environment, int seed, RolloutKind kind, int tasks) {
        try (RolloutFixture rollout = RolloutFixture.of(environment, seed, kind, tasks)) {
            MeasuredOperation run = MeasuredOperation.run(environment, rollout);
            if (!run.reply().isSuccess()) {
                throw new IllegalStateException(
                        "A healthy rollout failed: " + run.reply().message());
            }
            return run;
        }
    }

    private static List<String> row(RolloutKind kind, int tasks, MeasuredOperation run) {
        List<Long> calls = run.perPoll(Cost::calls);
        return List.of(
                "%,d tasks, %s".formatted(tasks, kind.word()),
                MarkdownReport.minutesAndSeconds(run.time()),
                String.valueOf(calls.size()),
                String.valueOf(calls.get(calls.size() / 2)),
                String.valueOf(run.mostPerPoll(Cost::calls)));
    }

    private static String range(LongSummaryStatistics calls) {
        return calls.getMin() == calls.getMax()
                ? String.valueOf(calls.getMax())
                : calls.getMin() + " to " + calls.getMax();
    }
}
