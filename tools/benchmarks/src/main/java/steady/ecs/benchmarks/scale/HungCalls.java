package steady.ecs.benchmarks.scale;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.CloudFormationLimits;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.RolloutKind;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;

/** How long an invocation takes when its calls hang. The handlers' time-outs use real time, so this does too. */
public record HungCalls(Installation installation) implements Benchmark {
    private static final List<String> LOOK_UPS = List.of(
            "ListTasks",
            "DescribeTasks",
            "DescribeTaskDefinition",
            "ListServiceDeployments",
            "DescribeServiceDeployments");
    private static final int ALWAYS = 1000;

    private record Timing(String invocation, long hungCalls, Duration time, Duration limit, Reply reply) {
        boolean metHungCallsAndAnsweredInTime() {
            return hungCalls > 0 && time.compareTo(limit) < 0;
        }

        List<String> row() {
            return List.of(
                    invocation,
                    String.valueOf(hungCalls),
                    time.toSeconds() + " s",
                    limit.toSeconds() + " s",
                    reply.isFailure() ? reply.errorCode() : reply.status().name());
        }
    }

    @Override
    public void run(MarkdownReport report) {
        try (TestEnvironment environment = new TestEnvironment(installation);
                RolloutFixture rollout = RolloutFixture.of(environment, 1, RolloutKind.UPDATE, 2)) {
            ResourceType type = environment.type(ResourceKind.SERVICE);
            List<Timing> timings = List.of(poll(type, rollout), read(type, rollout));
            report.table(
                    List.of("Invocation", "Hung calls", "Time", "Limit", "Reply"),
                    timings.stream().map(Timing::row).toList());
            report.target(
                    "each invocation meets hung calls and answers in time",
                    timings.stream().allMatch(Timing::metHungCallsAndAnsweredInTime));
        }
    }

    /** A poll makes the most look-ups once tasks have crashed and the rollout has made no progress for a while. */
    private static Timing poll(ResourceType type, RolloutFixture rollout) {
        rollout.account().inject(Fault.CRASH_LOOP, rollout.revision());
        Operation update = new Operation(type, rollout.request(), rollout.account());
        Instant severalCrashesLater = rollout.account().now().plusSeconds(150);
        while (update.due().isBefore(severalCrashesLater)) {
            update.step();
        }
        LOOK_UPS.forEach(operation -> rollout.account().injectNext(operation, ALWAYS, ApiFaults.Kind.HELD_SOCKET));
        return time(
                "A poll of a crash loop, with every look-up but the first hung", Action.UPDATE, rollout, update::step);
    }

    private static Timing read(ResourceType type, RolloutFixture rollout) {
        Request read = rollout.fixture()
                .sign(Request.read(type.name(), rollout.request().properties()));
        rollout.account().injectNext("DescribeServices", ALWAYS, ApiFaults.Kind.HELD_SOCKET);
        return time("A read, with every call hung", Action.READ, rollout, () -> type.invoke(read));
    }

    private static Timing time(String label, Action action, RolloutFixture rollout, Supplier<Reply> invocation) {
        rollout.account().clearCalls();
        long start = System.nanoTime();
        Reply reply = invocation.get();
        Duration time = Duration.ofNanos(System.nanoTime() - start);
        long hung = rollout.account().calls().stream()
                .filter(call -> call.outcome().equals(Call.HUNG))
                .count();
        return new Timing(label, hung, time, CloudFormationLimits.invocationTime(action), reply);
    }
}
