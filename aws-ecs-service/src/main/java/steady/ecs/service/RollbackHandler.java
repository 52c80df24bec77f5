package steady.ecs.service;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.StopServiceDeploymentRequest;
import software.amazon.awssdk.services.ecs.model.StopServiceDeploymentStopType;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.rollout.DeploymentStages;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.ResourceTags;
import steady.ecs.service.stored.Baseline;
import steady.ecs.service.stored.RollbackFacts;
import steady.ecs.service.stored.Undo;
import steady.ecs.service.stored.WatchFacts;
import steady.ecs.service.update.RollbackPlan;
import steady.ecs.service.update.ServiceUpdate;
import steady.ecs.service.update.UpdateSender;

/** Rolls back a failed or cancelled update. It undoes only what is still ours, and never fails early. */
final class RollbackHandler extends ServiceHandler {
    /** How long ECS may take to make the earlier deployment PRIMARY again, hooks included. */
    private static final Duration LONGEST_RETURN = Duration.ofMinutes(15);

    private enum Stopping {
        UNDER_WAY,
        UNSURE,
        IMPOSSIBLE
    }

    RollbackHandler(Invocation invocation) {
        super(invocation);
    }

    Reply handle() {
        return new Steps<>(invocation, RollbackFacts.class, UpdateHandler.TIMEOUT)
                .step("STOP", this::stopOurRollout)
                .step("TURN", this::awaitReturn)
                .step("UNDO", this::undo)
                .step("WATCH", facts -> new WatchStep(invocation, ref()).run(facts.watch))
                .run();
    }

    /** Stopping the deployment keeps the old tasks. Sending the old template instead would replace them all. */
    private Outcome stopOurRollout(RollbackFacts facts) {
        RollbackPlan plan = readPlan(facts);
        Optional<TaskGroup> ours = plan.deploymentToStop();
        Stopping stopping = ours.map(this::stop).orElse(Stopping.IMPOSSIBLE);
        if (stopping == Stopping.UNDER_WAY) {
            facts.stopped = ours.orElseThrow().id();
            return Outcome.resumeAt("TURN", "Stopping deployment " + facts.stopped);
        }
        boolean mayBeStale = stopping == Stopping.UNSURE || plan.readMayBeStale();
        return mayBeStale && !facts.secondLook.hasPassed(Consistency.SECOND_LOOK, aws)
                ? Outcome.again("Checking what the failed update changed")
                : planUndo(plan, facts);
    }

    private Stopping stop(TaskGroup deployment) {
        ServiceRef ref = ref();
        try {
            Optional<String> arn = ecs.serviceDeploymentArn(ref, deployment.id());
            if (arn.isEmpty()) {
                return Stopping.UNSURE;
            }
            if (arn.flatMap(ecs::serviceDeployment)
                    .filter(DeploymentStages::isRollingBack)
                    .isPresent()) {
                return Stopping.UNDER_WAY;
            }
            if (deployment.isFailed()) {
                return Stopping.IMPOSSIBLE;
            }
            var request = StopServiceDeploymentRequest.builder().serviceDeploymentArn(arn.get());
            request.stopType(StopServiceDeploymentStopType.ROLLBACK);
            aws.write(request.build(), EcsClient::stopServiceDeployment);
            return Stopping.UNDER_WAY;
        } catch (AwsError error) {
            aws.log("Could not stop the deployment: " + error.getMessage());
            // A conflict means that the deployment has moved on since we read it, perhaps by our own earlier call.
            return error.isTransient() || error.is("ConflictException") ? Stopping.UNSURE : Stopping.IMPOSSIBLE;
        }
    }

    private Outcome awaitReturn(RollbackFacts facts) {
        RollbackPlan plan = readPlan(facts);
        Duration waited = facts.turning.tick(aws);
        List<TaskGroup> deployments = TaskGroup.allOf(plan.service());
        Optional<TaskGroup> stopped = deployments.stream()
                .filter(each -> each.id().equals(facts.stopped))
                .findFirst();
        // A read from before the failed update lacks its deployment too, so its absence alone proves nothing at first.
        boolean returned = stopped.map(deployment -> !deployment.primary())
                .orElse(deployments.stream().anyMatch(DeploymentStages::isRollbackTarget)
                        || waited.compareTo(Consistency.SECOND_LOOK) >= 0);
        return returned || waited.compareTo(LONGEST_RETURN) >= 0
                ? planUndo(plan, facts)
                : Outcome.again("Waiting for ECS to return to the earlier deployment");
    }

    /** Uses the read that was just found to be current, since another read could be stale. */
    private Outcome planUndo(RollbackPlan plan, RollbackFacts facts) {
        facts.changed = plan.stillOurs().stream().map(Property::path).toList();
        facts.baseline = Baseline.of(plan.service(), ecs.now());
        return facts.changed.isEmpty()
                ? finish(plan.service(), facts)
                : Outcome.resumeAt("UNDO", "Restoring " + String.join(", ", facts.changed));
    }

    private Outcome undo(RollbackFacts facts) {
        RollbackPlan plan = readPlan(facts);
        ServiceUpdate update = plan.undo(Steps.require(facts.changed, "the changes"));
        UpdateSender sender = new UpdateSender(aws, ref(), Steps.require(facts.baseline, "the baseline"));
        if (update.isEmpty()) {
            return finish(plan.service(), facts);
        }
        if (sender.someoneElseDeployed(update, plan.service())) {
            return planUndo(plan, facts);
        }
        Service after = sender.send(update, plan.service(), update.needsForce());
        restoreTags(plan.service());
        return update.replacesTasks() || sender.raisedCount(after) || isReturning(after, facts)
                ? watch(sender.rolloutOf(after), facts)
                : Outcome.done();
    }

    /** Nothing is left to send. A rollback that ECS is making is watched, but someone else's deployment is not. */
    private Outcome finish(Service service, RollbackFacts facts) {
        restoreTags(service);
        return isReturning(service, facts)
                ? watch(new UpdateSender(aws, ref(), facts.baseline).rolloutOf(service), facts)
                : Outcome.done();
    }

    private static boolean isReturning(Service service, RollbackFacts facts) {
        return TaskGroup.primaryOf(service)
                .filter(primary -> facts.stopped != null || DeploymentStages.isRollbackTarget(primary))
                .isPresent();
    }

    private Outcome watch(Rollout rollout, RollbackFacts facts) {
        facts.watch = WatchFacts.atStartOf(rollout);
        return Outcome.resumeAt("WATCH", "Returning to the earlier configuration");
    }

    private void restoreTags(Service service) {
        updateTags(service).ifPresent(ResourceTags::recordOperation);
    }

    private RollbackPlan readPlan(RollbackFacts facts) {
        Service service = requireActive(ref());
        facts.undo = Undo.of(service, previous).orElse(facts.undo);
        return new RollbackPlan(previous, model, service, Optional.ofNullable(facts.undo));
    }
}
