package steady.ecs.benchmarks.scale;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;

/** The handlers' time-outs go by real time, so here sockets really stay silent. */
public record HungCalls(Installation installation) implements Benchmark {
    private static final List<String> LOOK_UPS = List.of(
            "ListTasks",
            "DescribeTasks",
            "DescribeTaskDefinition",
            "ListServiceDeployments",
            "DescribeServiceDeployments");
    private static final int ALWAYS = 1000;

    private record Timing(String invocation, long hungCalls, Duration time, Duration limit, Reply reply) {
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
    public String name() {
        return "hung-calls";
    }

    @Override
    public String description() {
        return "Invocations whose calls get no answer, against CloudFormation's time limits. Real time.";
    }

    @Override
    public void run(MarkdownReport report) {
        try (TestEnvironment environment = new TestEnvironment(installation);
                RolloutFixture rollout =
                        new RolloutFixture(environment.newAccount(1), RolloutFixture.Change.UPDATE, 2)) {
            List<Timing> timings = List.of(poll(environment, rollout), read(environment, rollout));
            report.table(
                    List.of("Invocation", "Hung calls", "Time", "Limit", "Reply"),
                    timings.stream().map(Timing::row).toList());
            report.target(
                    "each invocation meets hung calls and answers in time",
                    timings.stream()
                            .allMatch(timing ->
                                    timing.hungCalls() > 0 && timing.time().compareTo(timing.limit()) < 0));
        }
    }

    /** A poll makes the most look-ups once tasks have crashed and nothing has moved for a while. */
    private static Timing poll(TestEnvironment environment, RolloutFixture rollout) {
        rollout.account().inject(Fault.CRASH_LOOP, rollout.revision());
        Operation update = new Operation(environment.type(ResourceKind.SERVICE), rollout.request(), rollout.account());
        Instant severalCrashesLater = rollout.account().now().plusSeconds(150);
        while (update.due().isBefore(severalCrashesLater)) {
            update.step();
        }
        LOOK_UPS.forEach(operation -> rollout.account().injectNext(operation, ALWAYS, ApiFaults.Kind.HELD_SOCKET));
        return time("A poll of a crash loop, with every look-up but the first hung", 60, rollout, update::step);
    }

    private static Timing read(TestEnvironment environment, RolloutFixture rollout) {
        Request read = rollout.fixture()
                .sign(Request.read(
                        ResourceKind.SERVICE.typeName(), rollout.request().properties()));
        rollout.account().injectNext("DescribeServices", ALWAYS, ApiFaults.Kind.HELD_SOCKET);
        return time(
                "A read, with every call hung",
                30,
                rollout,
                () -> environment.type(ResourceKind.SERVICE).invoke(read));
    }

    private static Timing time(String label, int limitSeconds, RolloutFixture rollout, Supplier<Reply> invocation) {
        rollout.account().clearCalls();
        long start = System.nanoTime();
        Reply reply = invocation.get();
        Duration time = Duration.ofNanos(System.nanoTime() - start);
        long hung = rollout.account().calls().stream()
                .filter(call -> call.outcome().equals(Call.HUNG))
                .count();
        return new Timing(label, hung, time, Duration.ofSeconds(limitSeconds), reply);
    }
}
