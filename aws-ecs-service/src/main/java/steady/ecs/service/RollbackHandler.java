package steady.ecs.service;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.aws.AwsError;
import steady.ecs.provider.aws.Consistency;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.service.gate.DeploymentStages;
import steady.ecs.service.gate.Rollout;
import steady.ecs.service.gate.TaskGroup;
import steady.ecs.service.watch.Deployments;
import steady.ecs.service.watch.ServiceRef;
import steady.ecs.service.watch.WatchFacts;
import steady.ecs.service.watch.WatchStep;

/** Rolls back a failed or cancelled update. It undoes only what is still ours, and never fails early. */
final class RollbackHandler {
    /** How long ECS may take to put the earlier deployment back in front, hooks included. */
    private static final Duration TURNAROUND = Duration.ofMinutes(15);

    private enum Stopping {
        UNDER_WAY,
        UNSURE,
        IMPOSSIBLE
    }

    static final class Facts {
        CallbackTimer secondLook = new CallbackTimer();
        CallbackTimer turning = new CallbackTimer();

        /** The deployment that ECS has been asked to roll back, or is rolling back by itself. */
        String stopped;

        Undo undo;
        List<String> changed;
        UpdateSender.Baseline baseline;
        WatchFacts watch;
    }

    private final Invocation invocation;
    private final AwsCalls aws;

    RollbackHandler(Invocation invocation) {
        this.invocation = invocation;
        this.aws = invocation.aws();
    }

    Reply handle() {
        return new Steps<>(invocation, Facts.class, UpdateHandler.TIMEOUT)
                .step("STOP", this::stopOurRollout)
                .step("TURN", this::awaitTurnaround)
                .step("UNDO", this::undo)
                .step("WATCH", facts -> new WatchStep(invocation, ref()).poll(facts.watch))
                .run();
    }

    /** Stopping returns to the old tasks, where a new rollout would replace them with copies of themselves. */
    private Outcome stopOurRollout(Facts facts) {
        RollbackPlan leftovers = leftovers(facts);
        Optional<TaskGroup> ours = leftovers.rolloutInFlight();
        Stopping stopping = ours.map(this::stop).orElse(Stopping.IMPOSSIBLE);
        if (stopping == Stopping.UNDER_WAY) {
            facts.stopped = ours.orElseThrow().id();
            return Outcome.resumeAt("TURN", "Stopping deployment " + facts.stopped);
        }
        boolean mayBeStale = stopping == Stopping.UNSURE || leftovers.mayBeUnseen();
        return mayBeStale && !facts.secondLook.hasPassed(Consistency.SECOND_LOOK, aws)
                ? Outcome.again("Checking what the failed update changed")
                : plan(leftovers, facts);
    }

    private Stopping stop(TaskGroup deployment) {
        Deployments deployments = new Deployments(aws, ref());
        try {
            Optional<String> arn = deployments.arnOf(deployment.id());
            if (arn.isEmpty()) {
                return Stopping.UNSURE;
            }
            if (deployments
                    .describe(arn.get())
                    .filter(DeploymentStages::isRollingBack)
                    .isPresent()) {
                return Stopping.UNDER_WAY;
            }
            if (deployment.isFailed()) {
                return Stopping.IMPOSSIBLE;
            }
            deployments.rollBack(arn.get());
            return Stopping.UNDER_WAY;
        } catch (AwsError error) {
            invocation.log("Could not stop the deployment: " + error.getMessage());
            // A conflict means that the deployment has moved on since we read it, perhaps by our own earlier call.
            return error.isTransient() || error.is("ConflictException") ? Stopping.UNSURE : Stopping.IMPOSSIBLE;
        }
    }

    private Outcome awaitTurnaround(Facts facts) {
        RollbackPlan leftovers = leftovers(facts);
        Duration waited = facts.turning.tick(aws);
        List<TaskGroup> deployments = TaskGroup.allOf(leftovers.service());
        Optional<TaskGroup> stopped = deployments.stream()
                .filter(each -> each.id().equals(facts.stopped))
                .findFirst();
        // A read from before the failed update lacks its deployment too, and must not pass for the turnaround.
        boolean turned = stopped.map(deployment -> !deployment.primary())
                .orElse(deployments.stream().anyMatch(TaskGroup::isRollingBack)
                        || waited.compareTo(Consistency.SECOND_LOOK) >= 0);
        return turned || waited.compareTo(TURNAROUND) >= 0
                ? plan(leftovers, facts)
                : Outcome.again("Waiting for ECS to return to the earlier deployment");
    }

    /** Plans from the read that has just been judged fresh, since the next one may be older. */
    private Outcome plan(RollbackPlan leftovers, Facts facts) {
        facts.changed = leftovers.stillOurs().stream().map(Property::path).toList();
        facts.baseline = UpdateSender.Baseline.of(leftovers.service(), aws.now());
        return facts.changed.isEmpty()
                ? finish(leftovers.service(), facts)
                : Outcome.resumeAt("UNDO", "Restoring " + String.join(", ", facts.changed));
    }

    private Outcome undo(Facts facts) {
        RollbackPlan leftovers = leftovers(facts);
        ServiceUpdate update = leftovers.undo(Steps.require(facts.changed, "the changes"));
        UpdateSender writer = new UpdateSender(aws, ref(), Steps.require(facts.baseline, "the baseline"));
        if (update.isEmpty()) {
            return finish(leftovers.service(), facts);
        }
        if (writer.isOvertaken(update, leftovers.service())) {
            return plan(leftovers, facts);
        }
        Service after = writer.send(update, leftovers.service(), update.needsForce());
        restoreTags(leftovers.service());
        return update.replacesTasks() || writer.raisedCount(after) || isReturning(after, facts)
                ? watch(writer.rolloutOf(after), facts)
                : Outcome.done();
    }

    /** Nothing is left to send. A return that ECS is making is followed; a stranger's deployment is not ours to judge. */
    private Outcome finish(Service service, Facts facts) {
        restoreTags(service);
        return isReturning(service, facts)
                ? watch(new UpdateSender(aws, ref(), facts.baseline).rolloutOf(service), facts)
                : Outcome.done();
    }

    private static boolean isReturning(Service service, Facts facts) {
        return TaskGroup.primaryOf(service)
                .filter(primary -> facts.stopped != null || primary.isRollingBack())
                .isPresent();
    }

    private Outcome watch(Rollout rollout, Facts facts) {
        facts.watch = WatchFacts.of(rollout);
        return Outcome.resumeAt("WATCH", "Returning to the earlier configuration");
    }

    private void restoreTags(Service service) {
        ServiceTags.update(invocation, service).ifPresent(tags -> tags.noteOnce(SteadyTags.stamp(invocation)));
    }

    private RollbackPlan leftovers(Facts facts) {
        Service service = ServiceLocator.require(invocation, ref());
        facts.undo = Undo.of(service, invocation.previous()).orElse(facts.undo);
        return new RollbackPlan(invocation, service, Optional.ofNullable(facts.undo));
    }

    private ServiceRef ref() {
        return ServiceLocator.locate(invocation);
    }
}
