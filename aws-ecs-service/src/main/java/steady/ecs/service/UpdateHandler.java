package steady.ecs.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.properties.Changes;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.ResourceTags;
import steady.ecs.provider.tags.UserTags;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.model.ServiceProperties;
import steady.ecs.service.stored.Baseline;
import steady.ecs.service.stored.Undo;
import steady.ecs.service.stored.UpdateFacts;
import steady.ecs.service.stored.WatchFacts;
import steady.ecs.service.update.LaunchTypeChange;
import steady.ecs.service.update.ServiceUpdate;
import steady.ecs.service.update.UpdateSender;
import steady.ecs.service.update.UpdateValidator;

/** Sends what the template changed, and follows the rollout if that starts one. */
final class UpdateHandler extends ServiceHandler {
    static final Duration TIMEOUT = Duration.ofHours(36);

    UpdateHandler(Invocation invocation) {
        super(invocation);
    }

    Reply handle() {
        return new Steps<>(invocation, UpdateFacts.class, TIMEOUT)
                .step("PLAN", this::plan)
                .step("WRITE", this::write)
                .step("WATCH", facts -> new WatchStep(invocation, ref()).run(facts.watch))
                .run();
    }

    private Outcome plan(UpdateFacts facts) {
        ServiceRef ref = ref();
        Service service = requireActive(ref);
        ObjectNode live = ServiceModel.of(service);
        // This refuses invalid tags before anything is written.
        UserTags.desired(invocation.tags());
        LaunchTypeChange launch = new LaunchTypeChange(previous, model, live);
        launch.check();
        JsonNode desired = launch.resolve(ecs, ref);
        List<Property> changed = changes(desired, live);
        new UpdateValidator(previous, model, live).check(changed, isForced());
        ServiceUpdate update = new ServiceUpdate(changed, previous, desired, live);
        if (update.isEmpty() && !isForced()) {
            updateTags(service).ifPresent(ResourceTags::recordOperation);
            return Outcome.done();
        }
        if (update.replacesTasks() || isForced()) {
            new PreflightStep(invocation, TIMEOUT)
                    .beforeUpdate(service, update.result(), update.changes(ServiceProperties.TASK_DEFINITION));
        }
        Service before = replacesDrift(update, live) ? UpdateSender.currentService(aws, ref) : service;
        facts.changed = changed.stream().map(Property::path).toList();
        facts.baseline = Baseline.of(before, ecs.now());
        facts.undo = Undo.before(model, ServiceModel.of(before));
        return Outcome.resumeAt(
                "WRITE", "Updating " + (changed.isEmpty() ? "the tasks" : String.join(", ", facts.changed)));
    }

    /**
     * Whether the update replaces a count or task definition that is not the previous template's. Someone may have
     * changed it, or the read may be from before the last update, and a rollback must not return to that.
     */
    private boolean replacesDrift(ServiceUpdate update, JsonNode live) {
        return Stream.of(ServiceProperties.TASK_DEFINITION, ServiceProperties.DESIRED_COUNT)
                .anyMatch(property -> update.changes(property) && !property.isLive(previous, live));
    }

    private Outcome write(UpdateFacts facts) {
        List<String> paths = Steps.require(facts.changed, "the changes");
        ServiceRef ref = ref();
        UpdateSender sender = new UpdateSender(aws, ref, Steps.require(facts.baseline, "the baseline"));
        Service service = requireActive(ref);
        ObjectNode live = ServiceModel.of(service);
        LaunchTypeChange launch = new LaunchTypeChange(previous, model, live);
        List<Property> changed = ServiceProperties.withPaths(paths, live);
        ServiceUpdate update = new ServiceUpdate(changed, previous, launch.resolve(ecs, ref), live);

        // Tags go first, so that new tasks inherit them, and so that steady:undo is there before the write.
        Optional<ResourceTags> tags = updateTags(service);
        tags.ifPresent(present ->
                present.writeOptional(Steps.require(facts.undo, "the undo").toTag()));
        Service after = sender.send(update, service, isForced() || update.needsForce());
        tags.ifPresent(ResourceTags::recordOperation);
        launch.confirm(ServiceModel.of(after));
        // If someone has deployed these values already, ECS starts no deployment, so theirs is watched to its end.
        boolean isUnfinished = update.replacesTasks()
                && TaskGroup.primaryOf(after)
                        .filter(primary -> !primary.isCompleted())
                        .isPresent();
        if (!sender.startedRollout(after) && !isUnfinished) {
            return Outcome.done();
        }
        facts.watch = WatchFacts.atStartOf(sender.rolloutOf(after));
        return Outcome.resumeAt("WATCH", "ECS has accepted the update");
    }

    /** CodeDeploy may have deployed a new task definition already, and then the same change in the template needs no write. */
    private List<Property> changes(JsonNode desired, JsonNode live) {
        boolean byEcs = ServiceProperties.controllerOf(live).equals("ECS");
        return Changes.between(ServiceProperties.updatable(live), previous, desired, live).stream()
                .filter(property -> byEcs
                        || !ServiceProperties.REPLACING_TASKS.contains(property)
                        || !property.isLive(desired, live))
                .toList();
    }

    private boolean isForced() {
        return ServiceProperties.forcesDeployment(previous, model);
    }
}
