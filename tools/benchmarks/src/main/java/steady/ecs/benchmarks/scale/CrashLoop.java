package steady.ecs.benchmarks.scale;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.CloudFormationLimits;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.RolloutKind;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.benchmarks.scale.MeasuredOperation.Cost;
import steady.ecs.cli.support.Installation;
import steady.ecs.simulator.scenario.Fault;

/** How the cost of failing a rollout grows with the number of tasks, when every task crashes. */
public record CrashLoop(Installation installation) implements Benchmark {
    private static final int SMALL = 500;
    private static final int LARGE = 5000;

    /** This is a fifth of the calls that ECS allows in one burst. Describing all 5,000 tasks would take 100. */
    private static final int MOST_CALLS = 20;

    private static final double MEGABYTE = 1_000_000;

    @Override
    public void run(MarkdownReport report) {
        List<List<String>> rows = new ArrayList<>();
        List<MeasuredOperation> runs = new ArrayList<>();
        boolean linear = true;
        try (TestEnvironment environment = new TestEnvironment(installation)) {
            // Warm up first. Otherwise the small run would include class loading and compiling, and hide growth.
            crash(environment, RolloutKind.UPDATE, SMALL);
            for (RolloutKind kind : RolloutKind.values()) {
                MeasuredOperation small = crash(environment, kind, SMALL);
                MeasuredOperation large = crash(environment, kind, LARGE);
                runs.addAll(List.of(small, large));
                rows.addAll(List.of(row(kind, SMALL, small), row(kind, LARGE, large)));
                linear &= growsNoFaster(small, large, run -> run.time().toSeconds())
                        && growsNoFaster(small, large, run -> run.total(Cost::cpuNanos))
                        && growsNoFaster(small, large, run -> run.mostPerPoll(Cost::allocated));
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
        report.target("each fails with its exit code", runs.stream().allMatch(CrashLoop::namesTheExitCode));
        report.target(
                "no poll makes more than " + MOST_CALLS + " calls",
                runs.stream().allMatch(run -> run.mostPerPoll(Cost::calls) <= MOST_CALLS));
        report.target(
                "every context is under 8 KB",
                runs.stream()
                        .allMatch(run -> run.mostPerPoll(Cost::contextBytes) < CloudFormationLimits.CONTEXT_BYTES));
        report.target("time and memory grow no faster than the task count", linear);
    }

    private static MeasuredOperation crash(TestEnvironment environment, RolloutKind kind, int tasks) {
        try (RolloutFixture rollout = RolloutFixture.of(environment, 1, kind, tasks)) {
            rollout.account().inject(Fault.CRASH_LOOP, rollout.revision());
            return MeasuredOperation.run(environment, rollout);
        }
    }

    private static boolean namesTheExitCode(MeasuredOperation run) {
        return run.reply().isFailure() && run.reply().message().contains(Fault.CRASH_LOOP.expectedInMessage());
    }

    private static boolean growsNoFaster(
            MeasuredOperation small, MeasuredOperation large, Function<MeasuredOperation, Long> measure) {
        return measure.apply(large) <= measure.apply(small) * (LARGE / SMALL);
    }

    private static List<String> row(RolloutKind kind, int tasks, MeasuredOperation run) {
        return List.of(
                "%,d tasks, %s".formatted(tasks, kind.word()),
                MarkdownReport.minutesAndSeconds(run.time()),
                String.valueOf(run.mostPerPoll(Cost::calls)),
                "%,d bytes".formatted(run.mostPerPoll(Cost::contextBytes)),
                "%.1f s".formatted(run.total(Cost::cpuNanos) / 1e9),
                "%.0f MB".formatted(run.mostPerPoll(Cost::allocated) / MEGABYTE));
    }
}
