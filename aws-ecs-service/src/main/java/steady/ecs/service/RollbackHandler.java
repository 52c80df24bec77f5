package steady.ecs.service;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.rollout.DeploymentStages;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.OptionalWork;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.StackState;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.history.UpdateHistory;
import steady.ecs.provider.properties.Property;
import steady.ecs.service.model.ServiceProperties;
import steady.ecs.service.predeploy.RemainingPreDeployTasks;
import steady.ecs.service.stored.Baseline;
import steady.ecs.service.stored.FailedWrite;
import steady.ecs.service.stored.PreDeploySearch;
import steady.ecs.service.stored.RollbackFacts;
import steady.ecs.service.stored.Undo;
import steady.ecs.service.stored.WatchFacts;
import steady.ecs.service.update.ControllerChange;
import steady.ecs.service.update.DeploymentStopper;
import steady.ecs.service.update.DeploymentStopper.Stopping;
import steady.ecs.service.update.RollbackPlan;
import steady.ecs.service.update.ServiceUpdate;
import steady.ecs.service.update.UpdateSender;

/** Rolls back a failed or cancelled update. It undoes only what that update wrote and is still ours, and never fails early. */
final class RollbackHandler extends ServiceHandler {
    /** How long ECS may take to make the earlier deployment PRIMARY again, hooks included. */
    private static final Duration LONGEST_RETURN = Duration.ofMinutes(15);

    /** How long the earlier controller waits for a deployment that the rollback did not have to watch to its end. */
    private static final Duration LONGEST_DEPLOYMENT = Duration.ofHours(2);

    private static final String CONTROLLER = ServiceProperties.CONTROLLER.path();

    RollbackHandler(Invocation invocation) {
        super(invocation);
    }

    Reply handle() {
        return new Steps<>(invocation, RollbackFacts.class, UpdateHandler.TIMEOUT)
                .step("CONFIRM", this::learnWhatWasWritten)
                .step("STOP", this::stopOurRollout)
                .step("TURN", this::awaitReturn)
                .step("UNDO", this::undo)
                .step("WATCH", facts -> watch(facts.watch).thenGoTo("CONTROLLER"))
                .step("CONTROLLER", this::restoreController)
                .step("PRE_DEPLOY", this::awaitPreDeployTask)
                .step("RECORD", this::record)
                .run();
    }

    /** The tags say what the failed update wrote, but only on a read that is newer than that update. */
    private Outcome learnWhatWasWritten(RollbackFacts facts) {
        if (!facts.reads.isTried()) {
            tagsOf(serviceToChange()).ifPresent(facts.reads::mark);
        }
        Service service = serviceToChange();
        if (facts.reads.isBehind(service.tags(), invocation.tags(), aws)) {
            return Outcome.again("Checking what the failed update changed");
        }
        UpdateHistory history = historyOf(service);
        facts.history = history.tagsOfRollback(previous, model, sourceOf(model));
        if (facts.reads.isMarked() && history.isKept()) {
            facts.write = FailedWrite.of(history, previous);
            facts.undo = Undo.of(service)
                    .filter(undo -> undo.isFor(previous) || facts.write.byEarlierTemplate())
                    .orElse(null);
        }
        if (ServiceProperties.PRE_DEPLOY_TASK.isDeclaredIn(previous)) {
            facts.preDeployTasks = new PreDeploySearch();
            boolean tagsWouldTell = facts.reads.isMarked() && hasRoomForEveryTag(service);
            facts.preDeployTasks.mayBeHidden = !tagsWouldTell && changedATaskDefinition();
            new RemainingPreDeployTasks(aws, ref(), facts.preDeployTasks).note(service);
        }
        return Outcome.goTo("STOP");
    }

    private boolean changedATaskDefinition() {
        return !ServiceProperties.TASK_DEFINITION.isSameIn(previous, model)
                || !ServiceProperties.PRE_DEPLOY_DEFINITION.isSameIn(previous, model);
    }

    private Outcome stopOurRollout(RollbackFacts facts) {
        RollbackPlan plan = readPlan(facts);
        if (plan.readMayBeStale()) {
            plan = currentPlan(plan, facts);
        }
        if (facts.write == null
                && facts.undo == null
                && plan.showsNoWrite(new StackState(invocation, facts.lookUp)::timeBeforeFailedUpdate)) {
            facts.write = FailedWrite.NONE;
            plan = planFor(plan.service(), facts);
        }
        Optional<TaskGroup> ours = plan.deploymentToStop();
        Stopping stopping = ours.map(new DeploymentStopper(aws, ref())::stop).orElse(Stopping.IMPOSSIBLE);
        if (stopping == Stopping.UNDER_WAY) {
            facts.stopped = ours.orElseThrow().id();
            return Outcome.resumeAt("TURN", "Stopping deployment " + facts.stopped);
        }
        return stopping == Stopping.UNSURE && !facts.secondLook.hasPassed(Consistency.SECOND_LOOK, aws)
                ? Outcome.again("Checking what the failed update changed")
                : planUndo(plan, facts);
    }

    private Outcome awaitReturn(RollbackFacts facts) {
        RollbackPlan plan = readPlan(facts);
        if (stoppedIn(plan, facts).isEmpty()) {
            // A read from before the failed update lacks its deployment too.
            plan = currentPlan(plan, facts);
        }
        boolean returned = stoppedIn(plan, facts).filter(TaskGroup::primary).isEmpty();
        return returned || facts.turning.hasPassed(LONGEST_RETURN, aws)
                ? planUndo(plan, facts)
                : Outcome.again("Waiting for ECS to return to the earlier deployment");
    }

    private static Optional<TaskGroup> stoppedIn(RollbackPlan plan, RollbackFacts facts) {
        return TaskGroup.allOf(plan.service()).stream()
                .filter(each -> each.id().equals(facts.stopped))
                .findFirst();
    }

    /** Uses the view that was just found to be current, since another read could be stale. */
    private Outcome planUndo(RollbackPlan plan, RollbackFacts facts) {
        facts.changed = plan.stillOurs().stream().map(Property::path).toList();
        facts.baseline = Baseline.of(plan.service(), ecs.now());
        return left(facts).isEmpty()
                ? finish(plan.service(), facts)
                : Outcome.resumeAt("UNDO", "Restoring " + String.join(", ", left(facts)));
    }

    /** Only the ECS controller takes every property. So it is restored before the rest, and any other after the rest. */
    private Outcome undo(RollbackFacts facts) {
        RollbackPlan plan = readPlan(facts);
        if (left(facts).contains(CONTROLLER) && plan.restoresEcsController()) {
            return Outcome.goTo("CONTROLLER");
        }
        ServiceUpdate update = plan.undo(
                left(facts).stream().filter(path -> !path.equals(CONTROLLER)).toList());
        UpdateSender sender = senderAfter(facts.baseline);
        if (update.isEmpty()) {
            return finish(plan.service(), facts);
        }
        if (sender.someoneElseDeployed(update, plan.service())) {
            return planUndo(plan, facts);
        }
        Service after;
        try {
            after = sender.send(update, plan.service(), update.needsForce());
        } catch (AwsError error) {
            return tryAnotherRevision(error, update, facts);
        }
        updateTags(plan.service(), invocation.tags());
        boolean keepsFailedRevision = facts.settled.contains(ServiceProperties.TASK_DEFINITION.path());
        return !keepsFailedRevision
                        && (update.replacesTasks() || sender.raisedCount(after) || isReturning(after, facts))
                ? startWatching(sender.rolloutOf(after), facts)
                : Outcome.goTo("CONTROLLER");
    }

    /** A service keeps running a deregistered revision, but cannot be updated to one. */
    private Outcome tryAnotherRevision(AwsError error, ServiceUpdate update, RollbackFacts facts) {
        Property revision = ServiceProperties.TASK_DEFINITION;
        if (!update.changes(revision)
                || !(error.says("TaskDefinition is inactive") || error.says("TaskDefinition not found"))) {
            throw error;
        }
        if (facts.undo != null && !facts.undo.taskDefinition().isEmpty()) {
            String refused = facts.undo.taskDefinition();
            facts.undo = facts.undo.withoutTaskDefinition();
            return Outcome.again("ECS will not return to " + refused + ", which is deregistered. Trying the earlier"
                    + " template's task definition");
        }
        settle(revision.path(), facts);
        return Outcome.again(
                "The service stays on " + Arns.nameOf(revision.valueIn(previous).asText())
                        + ", since the earlier task definition is deregistered and ECS will not return to it");
    }

    /** Nothing is left to send. A rollback that ECS is making is watched, but someone else's deployment is not. */
    private Outcome finish(Service service, RollbackFacts facts) {
        updateTags(service, invocation.tags());
        return isReturning(service, facts)
                ? startWatching(senderAfter(facts.baseline).rolloutOf(service), facts)
                : Outcome.goTo("CONTROLLER");
    }

    private static boolean isReturning(Service service, RollbackFacts facts) {
        boolean wroteNothing = facts.write != null && facts.write.paths().isEmpty();
        return TaskGroup.primaryOf(service)
                .filter(primary ->
                        facts.stopped != null || (!wroteNothing && DeploymentStages.isRollbackTarget(primary)))
                .isPresent();
    }

    private Outcome startWatching(Rollout rollout, RollbackFacts facts) {
        facts.watch = WatchFacts.atStartOf(rollout);
        return Outcome.resumeAt("WATCH", "Returning to the earlier configuration");
    }

    /** ECS changes a controller only while no deployment is under way. If it refuses, the stack must still be usable. */
    private Outcome restoreController(RollbackFacts facts) {
        if (!left(facts).contains(CONTROLLER)) {
            return Outcome.goTo("PRE_DEPLOY");
        }
        RollbackPlan plan = planFor(UpdateSender.currentService(aws, ref()), facts);
        boolean isDeploying = !plan.restoresEcsController() && ControllerChange.isDeploying(plan.service());
        if (isDeploying && !facts.controller.hasPassed(LONGEST_DEPLOYMENT, aws)) {
            return Outcome.again("Waiting for the deployment to end, to restore the deployment controller");
        }
        try {
            senderAfter(facts.baseline).send(plan.undo(List.of(CONTROLLER)), plan.service(), false);
        } catch (AwsError error) {
            if (!error.is("InvalidParameterException") && !error.is("ClientException")) {
                throw error;
            }
            aws.log("The service keeps its deployment controller: " + error.getMessage());
        }
        settle(CONTROLLER, facts);
        return Outcome.goTo(plan.restoresEcsController() ? "UNDO" : "PRE_DEPLOY");
    }

    /**
     * Half a migration is worse than a whole one, so it may finish, and the stack keeps its roles and network until then.
     * If there was a rollout to undo, the task had ended before that began.
     */
    private Outcome awaitPreDeployTask(RollbackFacts facts) {
        PreDeploySearch search = facts.preDeployTasks;
        if (search == null || facts.watch != null) {
            return Outcome.goTo("RECORD");
        }
        Optional<String> waitingFor = new OptionalWork(aws, search.optionalWork)
                .find(() -> new RemainingPreDeployTasks(aws, ref(), search).awaitEnd());
        search.optionalWork = new CallbackTimer();
        return waitingFor.map(Outcome::again).orElse(Outcome.goTo("RECORD"));
    }

    private Outcome record(RollbackFacts facts) {
        new OptionalWork(aws, facts.recording)
                .run(() -> ecs.service(ref())
                        .flatMap(this::tagsOf)
                        .ifPresent(tags -> tags.recordOperation(facts.history)));
        return Outcome.done();
    }

    /** The paths that are yet to be restored. */
    private static List<String> left(RollbackFacts facts) {
        return Steps.require(facts.changed, "the changes").stream()
                .filter(path -> !facts.settled.contains(path))
                .toList();
    }

    private static void settle(String path, RollbackFacts facts) {
        facts.settled = Stream.concat(facts.settled.stream(), Stream.of(path)).toList();
    }

    private RollbackPlan readPlan(RollbackFacts facts) {
        Service service = serviceToChange();
        if (facts.write == null && facts.undo == null) {
            // An earlier release wrote this tag and no steady:update.
            facts.undo = Undo.of(service).filter(undo -> undo.isFor(previous)).orElse(null);
        }
        return planFor(service, facts);
    }

    /** The plan from the reply to an empty update. If that is denied, the failed update was too, and the read is right. */
    private RollbackPlan currentPlan(RollbackPlan fromRead, RollbackFacts facts) {
        try {
            Service current = UpdateSender.currentService(aws, ref());
            return planFor(current.toBuilder().tags(fromRead.service().tags()).build(), facts);
        } catch (AwsError error) {
            if (!error.isDenied() || !facts.denied.hasPassed(Consistency.SECOND_LOOK, aws)) {
                throw error;
            }
            return fromRead;
        }
    }

    private RollbackPlan planFor(Service service, RollbackFacts facts) {
        return new RollbackPlan(
                previous, model, service, Optional.ofNullable(facts.undo), Optional.ofNullable(facts.write));
    }
}
