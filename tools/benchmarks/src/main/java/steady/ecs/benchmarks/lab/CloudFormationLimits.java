package steady.ecs.benchmarks.lab;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Reply;

/** The limits within which the benchmarks require a handler to work. */
public final class CloudFormationLimits {
    public static final int CONTEXT_BYTES = 8 * 1024;

    /** CloudFormation's number is unpublished. With this one, random API faults alone rarely end an operation. */
    public static final int RETRIES = 12;

    public static Duration invocationTime(Action action) {
        return Duration.ofSeconds(action == Action.READ || action == Action.LIST ? 30 : 60);
    }

    public static int contextBytesOf(Reply reply) {
        return reply.context() == null ? 0 : reply.context().toString().getBytes(StandardCharsets.UTF_8).length;
    }
}
