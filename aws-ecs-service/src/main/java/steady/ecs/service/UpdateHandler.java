package steady.ecs.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.OptionalWork;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.history.LastUpdate;
import steady.ecs.provider.history.PreviousSource;
import steady.ecs.provider.history.UpdateHistory;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.ResourceTags;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.model.ServiceProperties;
import steady.ecs.service.predeploy.RemainingPreDeployTasks;
import steady.ecs.service.stored.Baseline;
import steady.ecs.service.stored.UpdateFacts;
import steady.ecs.service.stored.WatchFacts;
import steady.ecs.service.update.LaunchTypeChange;
import steady.ecs.service.update.ServiceUpdate;
import steady.ecs.service.update.UpdateSender;

/** Sends what the template changed, and follows the rollout if that starts one or an earlier update left one. */
final class UpdateHandler extends ServiceHandler {
    static final Duration TIMEOUT = Duration.ofHours(36);

    UpdateHandler(Invocation invocation) {
        super(invocation);
    }

    Reply handle() {
        PlanStep planning = new PlanStep(invocation);
        return new Steps<>(invocation, UpdateFacts.class, TIMEOUT)
                .step("PLAN", planning::check)
                .step("CONFIRM", planning::planFromAFreshRead)
                .step("EARLIER_TASK", this::awaitEarlierPreDeployTask)
                .step("PRE_DEPLOY", facts -> runPreDeployTask(facts, planning))
                .step("WRITE", this::write)
                .step("REVERT", this::revert)
                .step("SHOW", this::awaitRead)
                .step("WATCH", facts -> watch(facts.watch).thenGoTo("RECORD"))
                .step("RECORD", this::record)
                .run();
    }

    /** Two migrations must not run at once, and a cancelled update that was not rolled back may have left one. */
    private Outcome awaitEarlierPreDeployTask(UpdateFacts facts) {
        Optional<String> waitingFor = new RemainingPreDeployTasks(
                        aws, ref(), Steps.require(facts.earlierTasks, "the earlier tasks"))
                .awaitEnd();
        if (waitingFor.isPresent()) {
            return Outcome.again(waitingFor.get());
        }
        facts.preDeploy = PreDeployStep.begin(invocation);
        return Outcome.resumeAt("PRE_DEPLOY", "Running the pre-deploy task");
    }

    private Outcome runPreDeployTask(UpdateFacts facts, PlanStep planning) {
        PreDeployStep step = new PreDeployStep(
                invocation, facts.preDeploy, service -> updateOf(service, facts).result());
        Outcome outcome = step.run();
        return outcome instanceof Outcome.Done
                ? planning.resumeAfterPreDeployTask(step.currentService(), facts)
                : outcome;
    }

    private Outcome write(UpdateFacts facts) {
        UpdateSender sender = senderAfter(facts.baseline);
        Service service = serviceToChange();
        JsonNode before = previousTemplate(service);
        // Tags go first, so that new tasks inherit them, and so that a rollback knows of any write.
        Optional<ResourceTags> tags = updateTags(service, invocation.tags().withPreviousProperties(before));
        if (!recordStart(tags, service, facts)) {
            return Outcome.again("Recording the update in the service's tags");
        }
        ServiceUpdate update = updateOf(service, facts);
        boolean forced = Objects.requireNonNullElse(facts.forced, ServiceProperties.forcesDeployment(previous, model));
        LaunchTypeChange launch = new LaunchTypeChange(before, model, ServiceModel.of(service));
        Service after;
        try {
            after = update.isEmpty() && !forced
                    ? sender.confirmDeploymentOf(service)
                    : sender.send(update, service, forced || update.needsForce());
        } catch (AwsError error) {
            if (!launch.isUnproven() || !error.says("No launch type to fall back to")) {
                throw error;
            }
            facts.launchTypeRefusal = launch.refusal().getMessage();
            return Outcome.goTo("RECORD");
        }
        if (launch.isRefutedBy(ServiceModel.of(after))) {
            facts.launchTypeRefusal = launch.refusal().getMessage();
            facts.baseline = Baseline.of(after, ecs.now());
            return Outcome.resumeAt("REVERT", "Putting the earlier settings back, since LaunchType cannot change");
        }
        if (facts.watchesEarlierUpdate || sender.startedRollout(update, forced, after)) {
            if (forced || update.hasWriteOnly()) {
                recordDeployment(tags, after, facts);
            }
            facts.watch = WatchFacts.atStartOf(
                    facts.watchesEarlierUpdate ? sender.unfinishedRolloutIn(after, model) : sender.rolloutOf(after));
            return Outcome.resumeAt("WATCH", "ECS has accepted the update");
        }
        // The end is recorded in a later invocation. Otherwise a second delivery of this one could
        // write state=started over state=finished.
        return Outcome.resumeAt(
                update.isLiveIn(ServiceModel.of(after)) ? "SHOW" : "RECORD", "ECS has accepted the update");
    }

    /** A rollback takes an older record to mean that nothing was written, so a refusal to replace it is tried again. */
    private boolean recordStart(Optional<ResourceTags> tags, Service service, UpdateFacts facts) {
        if (facts.lastUpdate == null) {
            // An earlier release planned this update.
            facts.lastUpdate = historyOf(service).start(model, changedIn(service, facts));
        }
        Map<String, String> notes =
                new LinkedHashMap<>(Steps.require(facts.undo, "the undo").toTag());
        notes.putAll(facts.lastUpdate.toTag());
        tags.ifPresent(present -> present.writeOptional(notes));
        return !facts.reads.isMarked()
                || tags.filter(present -> present.hasOtherValueFor(facts.lastUpdate.toTag()))
                        .isEmpty()
                || facts.recordingStart.hasPassed(Consistency.SECOND_LOOK, aws);
    }

    /** No property shows a forced deployment or a write-only change, so a rollback knows that deployment only by its id. */
    private void recordDeployment(Optional<ResourceTags> tags, Service after, UpdateFacts facts) {
        TaskGroup.primaryOf(after)
                .filter(primary -> !primary.id().equals(facts.baseline.deploymentId()))
                .ifPresent(primary -> facts.lastUpdate = facts.lastUpdate.withDeployment(primary.id()));
        tags.ifPresent(present -> aws.optional(() -> present.writeOptional(facts.lastUpdate.toTag())));
    }

    /** CloudFormation answers NotUpdatable with a replacement, and never rolls this service back. So the update does. */
    private Outcome revert(UpdateFacts facts) {
        UpdateSender sender = senderAfter(facts.baseline);
        Service service = UpdateSender.currentService(aws, ref());
        ObjectNode restored = previous.deepCopy();
        facts.undo.applyTo(restored, model);
        ServiceUpdate back = new ServiceUpdate(changedIn(service, facts), model, restored, ServiceModel.of(service));
        facts.watch = WatchFacts.atStartOf(sender.rolloutOf(sender.send(back, service, back.needsForce())));
        return Outcome.resumeAt("WATCH", "Returning to the earlier configuration");
    }

    /** A read that follows a successful update must show it. An autoscaler may have moved the count again by then. */
    private Outcome awaitRead(UpdateFacts facts) {
        Service service = serviceToChange();
        boolean shown = updateOf(service, facts).isLiveIn(ServiceModel.of(service))
                || Services.orZero(service.desiredCount()) != facts.baseline.desiredCount();
        return shown || facts.unseen.hasPassed(Consistency.AFTER_WRITE, aws)
                ? Outcome.goTo("RECORD")
                : Outcome.again("Waiting for ECS to show the update");
    }

    private Outcome record(UpdateFacts facts) {
        new OptionalWork(aws, facts.recordingEnd)
                .run(() -> ecs.service(ref()).ifPresent(service -> recordEnd(service, facts)));
        if (facts.launchTypeRefusal != null) {
            throw HandlerFailure.notUpdatable(facts.launchTypeRefusal);
        }
        return Outcome.done();
    }

    private void recordEnd(Service service, UpdateFacts facts) {
        UpdateHistory history = historyOf(service);
        PreviousSource source = sourceOf(previous);
        if (facts.launchTypeRefusal != null) {
            updateTags(service, invocation.tags().reversed())
                    .ifPresent(tags -> tags.recordOperation(history.tagsOfRollback(model, previous, source)));
            return;
        }
        LastUpdate update =
                Objects.requireNonNullElseGet(facts.lastUpdate, () -> history.start(model, changedIn(service, facts)));
        tagsOf(service).ifPresent(tags -> tags.recordOperation(history.tagsOnSuccess(update, model, retained())));
    }

    /**
     * The properties that stay in steady:template although the desired ones lack them. A read never has write-only
     * properties, so their absence is no removal when the desired ones come from a read. That happens in a patch through
     * Cloud Control, and in a rollback to a read that could not be told from an update.
     */
    private List<Property> retained() {
        boolean comesFromARead = sourceOf(previous) == PreviousSource.READ_BY_CLOUD_CONTROL
                || sourceOf(model) == PreviousSource.READ_IN_STACK;
        return comesFromARead ? List.of(ServiceProperties.FORCE, ServiceProperties.PRE_DEPLOY_DEFINITION) : List.of();
    }

    private ServiceUpdate updateOf(Service service, UpdateFacts facts) {
        ObjectNode live = ServiceModel.of(service);
        JsonNode before = previousTemplate(service);
        JsonNode target = new LaunchTypeChange(before, model, live).resolve(ecs, ref());
        return new ServiceUpdate(
                changedIn(service, facts),
                before,
                facts.startsFirstTasks ? ServiceProperties.withFirstCount(target) : target,
                live);
    }

    private static List<Property> changedIn(Service service, UpdateFacts facts) {
        return ServiceProperties.withPaths(Steps.require(facts.changed, "the changes"), ServiceModel.of(service));
    }
}
