package steady.ecs.provider.handler;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import software.amazon.cloudformation.Action;
import software.amazon.cloudformation.proxy.HandlerErrorCode;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.model.Text;
import steady.ecs.provider.Digests;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.properties.Json;

/**
 * Runs a create, update or delete as named steps, resuming where the callback context says. An AWS error repeats its
 * step by callback for as long as the error table allows, and any invocation may be delivered twice, so every step
 * must survive being run again.
 *
 * @param <F> the facts that the steps keep between invocations
 */
@RequiredArgsConstructor
public final class Steps<F> {
    /** CloudFormation's own time-out gives no reason, so an operation fails with one this long before it. */
    private static final Duration MARGIN = Duration.ofMinutes(5);

    private static final int LOGGED_DIGEST_LENGTH = 8;

    private final Invocation invocation;
    private final Class<F> factsType;

    /** The handler's timeoutInMinutes in the schema. */
    private final Duration timeout;

    private final Map<String, Function<F, Outcome>> steps = new LinkedHashMap<>();

    public Steps<F> step(String phase, Function<F, Outcome> step) {
        steps.put(phase, step);
        return this;
    }

    public Reply run() {
        Checkpoint checkpoint = invocation.isFirst() ? start() : restore();
        F facts = bind(checkpoint.facts, factsType);
        while (true) {
            Outcome outcome;
            try {
                outcome = steps.get(checkpoint.phase).apply(facts);
            } catch (AwsError error) {
                return retry(checkpoint, facts, error);
            }
            if (outcome instanceof Outcome.Go go) {
                checkpoint.phase = go.phase();
            } else if (outcome instanceof Outcome.Wait wait) {
                return pause(checkpoint, facts, wait);
            } else {
                return new Reply.Success(invocation.action() == Action.DELETE ? null : invocation.model());
            }
        }
    }

    /** Returns a fact that an earlier step stored, or fails the operation if the callback context lacks it. */
    public static <T> T require(T fact, String name) {
        if (fact == null) {
            throw unreadable("it lacks " + name);
        }
        return fact;
    }

    private Checkpoint start() {
        Checkpoint checkpoint = new Checkpoint();
        checkpoint.version = Checkpoint.VERSION;
        checkpoint.phase = steps.keySet().iterator().next();
        checkpoint.facts = Json.object();
        return checkpoint;
    }

    private Checkpoint restore() {
        Checkpoint checkpoint = bind(invocation.context(), Checkpoint.class);
        if (checkpoint.version != Checkpoint.VERSION) {
            throw unreadable("its format is " + checkpoint.version + " and this release reads " + Checkpoint.VERSION);
        }
        if (!steps.containsKey(checkpoint.phase)) {
            throw unreadable("this release has no phase " + checkpoint.phase);
        }
        require(checkpoint.elapsed, "elapsed");
        require(checkpoint.retries, "retries");
        return checkpoint;
    }

    private Reply pause(Checkpoint checkpoint, F facts, Outcome.Wait wait) {
        checkpoint.retries.clear();
        if (wait.phase() == null) {
            return callBack(checkpoint, facts, wait.message(), delays -> delays.beforePoll(wait.due()));
        }
        checkpoint.phase = wait.phase();
        return callBack(checkpoint, facts, wait.message(), Delays::beforeNextStep);
    }

    private Reply retry(Checkpoint checkpoint, F facts, AwsError error) {
        ErrorTable.Rule rule = ErrorTable.ruleFor(error);
        CallbackTimer retried = checkpoint.retries.computeIfAbsent(rule.name(), name -> new CallbackTimer());
        Duration limit = ErrorTable.isRefusedCaller(error) ? patienceWithRefusal(error, rule) : rule.retryFor();
        // An IN_PROGRESS reply hands over the identifier, which must wait until the name has been checked.
        if (!invocation.isIdentified() || retried.hasPassed(limit, invocation.aws())) {
            throw error;
        }
        return callBack(checkpoint, facts, "Retrying: " + error.getMessage(), Delays::beforeRetry);
    }

    /**
     * Failing for a refused caller can leave work half done, or a stack that cannot be updated. But a refusal at the
     * start, or a change that is denied twice, is most likely the role's policy, which the user should hear of soon.
     */
    private Duration patienceWithRefusal(AwsError error, ErrorTable.Rule rule) {
        if (invocation.isRollback() || invocation.action() == Action.DELETE) {
            return rule.retryFor();
        }
        if (error.isDenied() && !error.operation().matches("(Describe|List).*")) {
            boolean hasChangedNothing = invocation.isFirst() && invocation.action() == Action.CREATE;
            return Duration.ofSeconds(hasChangedNothing ? 0 : Delays.SHORTEST_SECONDS);
        }
        return invocation.isFirst() ? Duration.ZERO : rule.retryFor();
    }

    private Reply callBack(Checkpoint checkpoint, F facts, String message, Function<Delays, Integer> delay) {
        Duration elapsed = checkpoint.elapsed.tick(invocation.aws());
        if (elapsed.compareTo(timeout.minus(MARGIN)) >= 0) {
            throw HandlerFailure.notStabilized("Not finished after " + Text.duration(elapsed)
                    + ", close to CloudFormation's time limit: " + message);
        }
        // CloudFormation is reported not to show these messages, so the log is where users find them.
        String digest = Digests.of(message).substring(0, LOGGED_DIGEST_LENGTH);
        if (!digest.equals(checkpoint.logged)) {
            invocation.aws().log(message);
        }
        checkpoint.logged = digest;
        checkpoint.rollback = invocation.inferredRollback();
        checkpoint.facts = Json.treeOf(facts);
        int seconds = delay.apply(new Delays(invocation.requestDigest() + elapsed));
        return new Reply.InProgress(Json.treeOf(checkpoint), seconds, message);
    }

    private static <T> T bind(Object tree, Class<T> type) {
        try {
            return require(Json.bind(tree, type), "its facts");
        } catch (IllegalArgumentException e) {
            throw unreadable("a field has the wrong type");
        }
    }

    private static HandlerFailure unreadable(String why) {
        return new HandlerFailure(
                HandlerErrorCode.InternalFailure,
                "Cannot resume from the callback context: " + why + ". Another release of this type may have written"
                        + " it. Try the stack operation again.");
    }
}
