package steady.ecs.benchmarks.scale;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.Durations;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.Installation;
import steady.ecs.simulator.scenario.Fault;

/** Whether a large service whose every task crashes costs more to judge than its size warrants. */
public record CrashLoop(Installation installation) implements Benchmark {
    private static final int SMALL = 500;
    private static final int LARGE = 5000;

    /** A fifth of what ECS allows in one burst. Describing every one of 5,000 tasks would take 100. */
    private static final int MOST_CALLS = 20;

    private static final int CONTEXT_LIMIT = 8 * 1024;
    private static final double MEGABYTE = 1_000_000;

    @Override
    public String name() {
        return "crash-loop";
    }

    @Override
    public String description() {
        return "A crash loop of 500 tasks and of 5,000. The verdict's time is simulated, and the handler's CPU time real.";
    }

    @Override
    public void run(MarkdownReport report) {
        List<List<String>> rows = new ArrayList<>();
        List<MeasuredOperation> runs = new ArrayList<>();
        boolean linear = true;
        try (TestEnvironment environment = new TestEnvironment(installation)) {
            // Otherwise the smaller loop would pay for loading and compiling, and flatter the growth.
            crash(environment, RolloutFixture.Change.UPDATE, SMALL);
            for (RolloutFixture.Change change : RolloutFixture.Change.values()) {
                MeasuredOperation small = crash(environment, change, SMALL);
                MeasuredOperation large = crash(environment, change, LARGE);
                runs.addAll(List.of(small, large));
                rows.addAll(List.of(row(change, SMALL, small), row(change, LARGE, large)));
                linear &= growsNoFaster(small, large, run -> run.time().toSeconds())
                        && growsNoFaster(
                                small,
                                large,
                                run -> run.total(cost -> cost.cpu().toNanos()))
                        && growsNoFaster(small, large, run -> run.mostPerPoll(MeasuredOperation.Cost::allocated));
            }
        }
        report.table(
                List.of(
                        "Crash loop",
                        "Verdict after",
                        "Most calls in a poll",
                        "Largest context",
                        "Handler's CPU time",
                        "Most allocated in a poll"),
                rows);
        report.target("each fails with its exit code", runs.stream().allMatch(CrashLoop::namesTheExit));
        report.target(
                "no poll makes more than " + MOST_CALLS + " calls",
                runs.stream().allMatch(run -> run.mostPerPoll(MeasuredOperation.Cost::calls) <= MOST_CALLS));
        report.target(
                "every context is under 8 KB",
                runs.stream().allMatch(run -> run.mostPerPoll(MeasuredOperation.Cost::contextBytes) < CONTEXT_LIMIT));
        report.target("time and memory grow no faster than the task count", linear);
    }

    private static MeasuredOperation crash(TestEnvironment environment, RolloutFixture.Change change, int tasks) {
        try (RolloutFixture rollout = new RolloutFixture(environment.newAccount(1), change, tasks)) {
            rollout.account().inject(Fault.CRASH_LOOP, rollout.revision());
            return MeasuredOperation.run(environment, rollout);
        }
    }

    private static boolean namesTheExit(MeasuredOperation run) {
        return run.reply().isFailure() && run.reply().message().contains(Fault.CRASH_LOOP.expectedInMessage());
    }

    private static boolean growsNoFaster(
            MeasuredOperation small, MeasuredOperation large, Function<MeasuredOperation, Long> measure) {
        return measure.apply(large) <= measure.apply(small) * (LARGE / SMALL);
    }

    private static List<String> row(RolloutFixture.Change change, int tasks, MeasuredOperation run) {
        return List.of(
                "%,d tasks, %s".formatted(tasks, change.word()),
                Durations.minutesAndSeconds(run.time()),
                String.valueOf(run.mostPerPoll(MeasuredOperation.Cost::calls)),
                "%,d bytes".formatted(run.mostPerPoll(MeasuredOperation.Cost::contextBytes)),
                "%.1f s".formatted(run.total(cost -> cost.cpu().toMillis()) / 1000.0),
                "%.0f MB".formatted(run.mostPerPoll(MeasuredOperation.Cost::allocated) / MEGABYTE));
    }
}
