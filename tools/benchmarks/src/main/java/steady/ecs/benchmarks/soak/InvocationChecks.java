package steady.ecs.benchmarks.soak;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.benchmarks.lab.CloudFormationLimits;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.support.Json;

/** Checks each invocation, second deliveries included, for its time, its context, its model and leaked credentials. */
@RequiredArgsConstructor
final class InvocationChecks {
    private final LifeCycleContext context;
    private final List<String> logged = new ArrayList<>();

    /** The message is checked when the invocation ends, because the handler would catch an exception thrown here. */
    void log(String message) {
        logged.add(message);
        context.trace().log(message);
    }

    /**
     * An invocation's time is its real time plus the full simulated time of every hung call. This overstates it: a
     * simulated hang takes no real time, so it never triggers the handlers' own cut-off.
     */
    byte[] invoke(ResourceType type, byte[] request) {
        Action action = Action.valueOf(Json.string(Json.parse(new String(request, StandardCharsets.UTF_8)), "action"));
        Instant virtualStart = context.account().now();
        long realStart = System.nanoTime();
        byte[] bytes = type.provider().invoke(request);
        Duration time =
                Duration.between(virtualStart, context.account().now()).plusNanos(System.nanoTime() - realStart);

        Reply reply = Reply.parse(bytes);
        int size = CloudFormationLimits.contextBytesOf(reply);
        boolean identified =
                reply.model() != null && type.identifierOf(reply.model()).isPresent();
        context.statistics().noteInvocation(time, size);
        context.trace().reply(reply, identified);
        Duration limit = CloudFormationLimits.invocationTime(action);
        Invariant.IN_TIME.require(time.compareTo(limit) < 0, () -> "an invocation took " + time.toSeconds() + " s");
        Invariant.SMALL_CONTEXT.require(
                size < CloudFormationLimits.CONTEXT_BYTES, () -> "a context has " + size + " bytes");
        if (action == Action.CREATE && reply.isInProgress()) {
            requireIdentifiers(type, reply, identified);
        }
        requireNoCredential("a reply", new String(bytes, StandardCharsets.UTF_8));
        logged.forEach(message -> requireNoCredential("the log", message));
        logged.clear();
        return bytes;
    }

    /** The read-only properties are those that {@code Fn::GetAtt} returns. */
    private static void requireIdentifiers(ResourceType type, Reply reply, boolean identified) {
        Stream<String> attributes = Json.texts(type.schema().path("readOnlyProperties")).stream()
                .map(pointer -> pointer.substring("/properties/".length()));
        Invariant.IDENTIFIED_AT_ONCE.require(
                identified && attributes.allMatch(reply.model()::hasNonNull),
                () -> "an identifier is missing from " + Trace.describe(reply));
    }

    private void requireNoCredential(String where, String text) {
        Credentials keys = context.fixture().credentials();
        Stream<String> secrets = Stream.of(keys.accessKeyId(), keys.secretAccessKey(), keys.sessionToken());
        Invariant.NO_CREDENTIAL.require(secrets.noneMatch(text::contains), () -> where + " has a credential");
    }
}
