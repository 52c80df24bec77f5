package steady.ecs.core.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.check.live.LiveChecks;
import steady.ecs.core.diagnosis.CheckFinding;
import steady.ecs.core.diagnosis.Diagnosis;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.model.Times;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.Gate;
import steady.ecs.core.rollout.Snapshot;
import steady.ecs.core.rollout.StackActivity;
import steady.ecs.core.rollout.Verdict;

/**
 * The two look-ups that can settle whether a fault will heal: the live checks, and the rest of the stack. Neither is made
 * until a task has failed or a rollout is about to, and one that fails leaves the gate's verdict as it was.
 *
 * @param stack empty if the service is in no stack that can be seen. It may fail with an {@link AwsError}
 */
public record LookUps(AwsCalls aws, Supplier<Optional<StackActivity>> stack) {
    /** How long to leave the checks when they, or the stack, have settled nothing. */
    private static final Duration AFTER_NO_ANSWER = Duration.ofMinutes(2);

    /** Less than the time after which a stack counts as quiet, so that this moment is not missed. */
    private static final Duration WHILE_BUSY = Duration.ofSeconds(30);

    private static final int MOST_OTHER_SERVICES = 100;

    /**
     * What the look-ups add to a poll.
     *
     * @param stack present if the stack was read
     * @param stackIsWorthAnotherRead whether it could not be read, but is throttled or was busy at the last read
     */
    record Found(
            Snapshot snapshot, Optional<StackActivity> stack, boolean stackIsWorthAnotherRead, Instant nextCheckAt) {}

    /** Empty if the gate's judgement needs no look-up. */
    Optional<Found> after(
            Gate.Judgement judgement, Snapshot snapshot, Instant nextCheckAt, ConvergenceSettings settings) {
        Optional<Verdict.Failed> failed = Optional.of(judgement.verdict())
                .filter(Verdict.Failed.class::isInstance)
                .map(Verdict.Failed.class::cast);
        boolean checkIsDue = judgement.verdict() instanceof Verdict.Waiting
                && settings.failFast()
                && !Times.isAfter(nextCheckAt, snapshot.now());
        Optional<Finding> toCheck = failed.flatMap(Verdict.Failed::diagnosis)
                .map(Diagnosis::finding)
                .or(() -> judgement.state().causeThatNoTaskGotPast().filter(cause -> checkIsDue))
                .filter(failure -> LiveChecks.canExplain(failure.cause()));
        boolean stackMayMendIt = failed.filter(Verdict.Failed::mayHeal).isPresent();
        if (toCheck.isEmpty() && !stackMayMendIt) {
            return Optional.empty();
        }

        // A verdict is about to rest on the stack, so that is read before the checks can use up the time.
        StackRead read = stackMayMendIt ? readStack() : StackRead.NONE;
        Optional<CheckFinding> check = toCheck.flatMap(failure -> new LiveChecks(aws)
                .explain(failure, snapshot, judgement.state().rollout().deploymentId()));
        check.ifPresent(found -> aws.log("A live check found: " + found.problem() + " " + found.fix()));
        boolean isProved = check.filter(CheckFinding::isProved).isPresent();
        if (isProved && failed.isEmpty()) {
            read = readStack();
        }

        Instant now = snapshot.now();
        Optional<StackActivity> activity = read.activity().filter(any -> isProved);
        Optional<Instant> quietAt =
                activity.filter(this::hasOnlyFailingServices).map(StackActivity::quietAt);
        return Optional.of(new Found(
                snapshot.withCheck(check)
                        .withStackIsQuiet(
                                quietAt.filter(time -> !time.isAfter(now)).isPresent()),
                read.activity(),
                stackMayMendIt
                        && read.activity().isEmpty()
                        && (read.wasThrottled() || judgement.state().extension().beingMade() != null),
                quietAt.filter(now::isBefore).orElse(now.plus(activity.isPresent() ? WHILE_BUSY : AFTER_NO_ANSWER))));
    }

    private record StackRead(Optional<StackActivity> activity, boolean wasThrottled) {
        static final StackRead NONE = new StackRead(Optional.empty(), false);
    }

    private StackRead readStack() {
        try {
            return new StackRead(stack.get(), false);
        } catch (AwsError error) {
            aws.log("Going on without it: " + error.getMessage());
            return new StackRead(Optional.empty(), error.isThrottled());
        }
    }

    /**
     * Whether nothing is in progress but services whose tasks fail too. A sound one may yet be followed by the resource
     * that is missing, but two that fail must not wait for each other.
     */
    private boolean hasOnlyFailingServices(StackActivity activity) {
        List<ServiceRef> others = activity.otherServices().stream()
                .flatMap(arn -> ServiceRef.ofArn(arn).stream())
                .limit(MOST_OTHER_SERVICES)
                .toList();
        return activity.beingMade().isEmpty()
                && others.size() == activity.otherServices().size()
                && ServiceRef.inBatches(others).stream().allMatch(this::allAreFailing);
    }

    private boolean allAreFailing(List<ServiceRef> batch) {
        return aws.optional(() -> aws.ecs().services(batch)).orElse(List.of()).stream()
                        .flatMap(service -> TaskGroup.primaryOf(service).stream())
                        .filter(deployment -> deployment.failedTasks() > 0)
                        .count()
                == batch.size();
    }
}
