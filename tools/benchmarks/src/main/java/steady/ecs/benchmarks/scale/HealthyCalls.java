package steady.ecs.benchmarks.scale;

import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.Durations;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.StableWaiter;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.Installation;

/** What a rollout that goes well costs in calls. */
public record HealthyCalls(Installation installation) implements Benchmark {
    private static final int SEEDS = 20;
    private static final int MOST_CALLS = 25;
    private static final int FEW_TASKS = 2;
    private static final int MANY_TASKS = 5000;

    @Override
    public String name() {
        return "calls";
    }

    @Override
    public String description() {
        return "Calls for a healthy rollout, beside the SDK's ServicesStable waiter, in simulated time.";
    }

    @Override
    public void run(MarkdownReport report) {
        try (TestEnvironment environment = new TestEnvironment(installation)) {
            reportCreates(environment, report);
            reportPolls(environment, report);
        }
    }

    private static void reportCreates(TestEnvironment environment, MarkdownReport report) {
        IntSummaryStatistics steady = new IntSummaryStatistics();
        IntSummaryStatistics waiter = new IntSummaryStatistics();
        for (int seed = 1; seed <= SEEDS; seed++) {
            steady.accept((int) rollOut(environment, seed, RolloutFixture.Change.CREATE, FEW_TASKS)
                    .total(MeasuredOperation.Cost::ecsCalls));
            try (RolloutFixture rollout =
                    new RolloutFixture(environment.newAccount(seed), RolloutFixture.Change.CREATE, FEW_TASKS)) {
                rollout.deployDirectly("{}");
                StableWaiter.await(environment, rollout).ifPresent(failure -> {
                    throw new IllegalStateException("A healthy create failed: " + failure);
                });
                waiter.accept(1 + rollout.account().calls().size());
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
        for (RolloutFixture.Change change : RolloutFixture.Change.values()) {
            MeasuredOperation few = rollOut(environment, 1, change, FEW_TASKS);
            MeasuredOperation many = rollOut(environment, 1, change, MANY_TASKS);
            rows.add(row(change, FEW_TASKS, few));
            rows.add(row(change, MANY_TASKS, many));
            same &= many.mostPerPoll(MeasuredOperation.Cost::calls) <= few.mostPerPoll(MeasuredOperation.Cost::calls);
        }
        report.table(
                List.of("Healthy rollout", "Time", "Polls", "Calls in the median poll", "Most calls in a poll"), rows);
        report.target("the dearest poll makes no more calls at 5,000 tasks than at 2", same);
    }

    private static MeasuredOperation rollOut(
            TestEnvironment environment, int seed, RolloutFixture.Change change, int tasks) {
        try (RolloutFixture rollout = new RolloutFixture(environment.newAccount(seed), change, tasks)) {
            MeasuredOperation run = MeasuredOperation.run(environment, rollout);
            if (!run.reply().isSuccess()) {
                throw new IllegalStateException(
                        "A healthy rollout failed: " + run.reply().message());
            }
            return run;
        }
    }

    private static List<String> row(RolloutFixture.Change change, int tasks, MeasuredOperation run) {
        List<Long> calls = run.perPoll(MeasuredOperation.Cost::calls);
        return List.of(
                "%,d tasks, %s".formatted(tasks, change.word()),
                Durations.minutesAndSeconds(run.time()),
                String.valueOf(calls.size()),
                String.valueOf(calls.get(calls.size() / 2)),
                String.valueOf(run.mostPerPoll(MeasuredOperation.Cost::calls)));
    }

    private static String range(IntSummaryStatistics calls) {
        return calls.getMin() == calls.getMax()
                ? String.valueOf(calls.getMax())
                : calls.getMin() + " to " + calls.getMax();
    }
}
