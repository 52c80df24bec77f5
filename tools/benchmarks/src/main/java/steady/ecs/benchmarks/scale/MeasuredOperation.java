package steady.ecs.benchmarks.scale;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;
import steady.ecs.benchmarks.lab.CloudFormationLimits;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Provider;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.history.Call;

/** A finished create or update of a service, with the cost of each of its invocations. */
record MeasuredOperation(Reply reply, Duration time, List<Cost> invocations) {
    /** The handlers run on the calling thread. The simulator answers on its own threads, which are not measured. */
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

    /**
     * @param isPoll whether the rollout had begun before this invocation
     * @param allocated bytes that the handler allocated, which bounds the memory that it needs
     */
    record Cost(boolean isPoll, int calls, long ecsCalls, int contextBytes, long cpuNanos, long allocated) {}

    static MeasuredOperation run(TestEnvironment environment, RolloutFixture rollout) {
        ResourceType type = environment.type(ResourceKind.SERVICE);
        Account account = rollout.account();
        int rolloutsBefore = account.rollouts().size();
        List<Cost> costs = new ArrayList<>();
        Provider measuring = request -> {
            account.clearCalls();
            boolean isPoll = account.rollouts().size() > rolloutsBefore;
            long cpuBefore = THREADS.getCurrentThreadCpuTime();
            long allocatedBefore = THREADS.getCurrentThreadAllocatedBytes();
            byte[] reply = type.provider().invoke(request);
            long allocated = THREADS.getCurrentThreadAllocatedBytes() - allocatedBefore;
            long cpuNanos = THREADS.getCurrentThreadCpuTime() - cpuBefore;
            List<Call> calls = account.calls();
            long ecsCalls =
                    calls.stream().filter(call -> call.service().equals("ecs")).count();
            int contextBytes = CloudFormationLimits.contextBytesOf(Reply.parse(reply));
            costs.add(new Cost(isPoll, calls.size(), ecsCalls, contextBytes, cpuNanos, allocated));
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
                .filter(Cost::isPoll)
                .map(measure::applyAsLong)
                .sorted()
                .toList();
    }

    long mostPerPoll(ToLongFunction<Cost> measure) {
        return Collections.max(perPoll(measure));
    }
}
