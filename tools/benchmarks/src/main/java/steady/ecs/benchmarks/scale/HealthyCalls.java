package steady.ecs.benchmarks.scale;

import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.Lab;
import steady.ecs.benchmarks.lab.Report;
import steady.ecs.benchmarks.lab.Shop;
import steady.ecs.benchmarks.lab.StableWaiter;
import steady.ecs.benchmarks.lab.Times;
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
    public void run(Report report) {
        try (Lab lab = new Lab(installation)) {
            reportCreates(lab, report);
            reportPolls(lab, report);
        }
    }

    private static void reportCreates(Lab lab, Report report) {
        IntSummaryStatistics steady = new IntSummaryStatistics();
        IntSummaryStatistics waiter = new IntSummaryStatistics();
        for (int seed = 1; seed <= SEEDS; seed++) {
            steady.accept(
                    (int) rollOut(lab, seed, Shop.Change.CREATE, FEW_TASKS).total(Metered.Cost::ecsCalls));
            try (Shop shop = new Shop(lab.newSite(seed), Shop.Change.CREATE, FEW_TASKS)) {
                shop.deployDirectly("{}");
                StableWaiter.await(lab, shop).ifPresent(complaint -> {
                    throw new IllegalStateException("A healthy create failed: " + complaint);
                });
                waiter.accept(1 + shop.account().calls().size());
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

    private static void reportPolls(Lab lab, Report report) {
        List<List<String>> rows = new ArrayList<>();
        boolean same = true;
        for (Shop.Change change : Shop.Change.values()) {
            Metered few = rollOut(lab, 1, change, FEW_TASKS);
            Metered many = rollOut(lab, 1, change, MANY_TASKS);
            rows.add(row(change, FEW_TASKS, few));
            rows.add(row(change, MANY_TASKS, many));
            same &= many.mostPerPoll(Metered.Cost::calls) <= few.mostPerPoll(Metered.Cost::calls);
        }
        report.table(
                List.of("Healthy rollout", "Time", "Polls", "Calls in the median poll", "Most calls in a poll"), rows);
        report.target("the dearest poll makes no more calls at 5,000 tasks than at 2", same);
    }

    private static Metered rollOut(Lab lab, int seed, Shop.Change change, int tasks) {
        try (Shop shop = new Shop(lab.newSite(seed), change, tasks)) {
            Metered run = Metered.run(lab, shop);
            if (!run.reply().isSuccess()) {
                throw new IllegalStateException(
                        "A healthy rollout failed: " + run.reply().message());
            }
            return run;
        }
    }

    private static List<String> row(Shop.Change change, int tasks, Metered run) {
        List<Long> calls = run.perPoll(Metered.Cost::calls);
        return List.of(
                "%,d tasks, %s".formatted(tasks, change.word()),
                Times.minutesAndSeconds(run.time()),
                String.valueOf(calls.size()),
                String.valueOf(calls.get(calls.size() / 2)),
                String.valueOf(run.mostPerPoll(Metered.Cost::calls)));
    }

    private static String range(IntSummaryStatistics calls) {
        return calls.getMin() == calls.getMax()
                ? String.valueOf(calls.getMax())
                : calls.getMin() + " to " + calls.getMax();
    }
}
