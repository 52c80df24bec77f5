package steady.ecs.benchmarks.scale;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;
import steady.ecs.benchmarks.lab.JvmUsage;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Provider;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.history.Call;

/** An operation run to its end, with what each of its invocations cost. */
record MeasuredOperation(Reply reply, Duration time, List<Cost> invocations) {
    /**
     * @param polls whether it followed a rollout that had begun before it
     * @param allocated bytes that the handler allocated, which bounds the memory that it needs
     */
    record Cost(boolean polls, int calls, int ecsCalls, int contextBytes, Duration cpu, long allocated) {}

    static MeasuredOperation run(TestEnvironment environment, RolloutFixture rollout) {
        ResourceType type = environment.type(ResourceKind.SERVICE);
        Account account = rollout.account();
        int rolloutsBefore = account.rollouts().size();
        List<Cost> costs = new ArrayList<>();
        Provider measuring = request -> {
            account.clearCalls();
            boolean polls = account.rollouts().size() > rolloutsBefore;
            Duration cpuBefore = JvmUsage.threadCpuTime();
            long allocatedBefore = JvmUsage.bytesAllocatedByThread();
            byte[] reply = type.provider().invoke(request);
            long allocated = JvmUsage.bytesAllocatedByThread() - allocatedBefore;
            Duration cpu = JvmUsage.threadCpuTime().minus(cpuBefore);
            List<Call> calls = account.calls();
            int ecsCalls = (int)
                    calls.stream().filter(call -> call.service().equals("ecs")).count();
            costs.add(new Cost(polls, calls.size(), ecsCalls, contextBytes(Reply.parse(reply)), cpu, allocated));
            return reply;
        };
        Instant start = account.now();
        Reply reply = new Operation(new ResourceType(type.schema(), measuring), rollout.request(), account).run();
        return new MeasuredOperation(reply, Duration.between(start, account.now()), List.copyOf(costs));
    }

    long total(ToLongFunction<Cost> measure) {
        return invocations.stream().mapToLong(measure).sum();
    }

    /** The measure of each poll, in rising order. */
    List<Long> perPoll(ToLongFunction<Cost> measure) {
        return invocations.stream()
                .filter(Cost::polls)
                .map(measure::applyAsLong)
                .sorted()
                .toList();
    }

    long mostPerPoll(ToLongFunction<Cost> measure) {
        return Collections.max(perPoll(measure));
    }

    private static int contextBytes(Reply reply) {
        return reply.context() == null ? 0 : reply.context().toString().getBytes(StandardCharsets.UTF_8).length;
    }
}
