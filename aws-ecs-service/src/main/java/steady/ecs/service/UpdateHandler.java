package steady.ecs.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.properties.Changes;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.ResourceTags;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.provider.tags.UserTags;
import steady.ecs.service.gate.TaskGroup;
import steady.ecs.service.preflight.Preflight;
import steady.ecs.service.watch.ServiceRef;
import steady.ecs.service.watch.WatchFacts;
import steady.ecs.service.watch.WatchStep;

/** Sends what the template changed, and follows the rollout if that starts one. */
final class UpdateHandler {
    static final Duration TIMEOUT = Duration.ofHours(36);

    static final class Facts {
        /** The paths of the changed properties. Once we have written, the live state can no longer tell. */
        List<String> changed;

        UpdateSender.Baseline baseline;
        Undo undo;
        WatchFacts watch;
    }

    private final Invocation invocation;
    private final AwsCalls aws;
    private final ObjectNode model;
    private final ObjectNode previous;

    UpdateHandler(Invocation invocation) {
        this.invocation = invocation;
        this.aws = invocation.aws();
        this.model = invocation.model();
        this.previous = invocation.previous();
    }

    Reply handle() {
        return new Steps<>(invocation, Facts.class, TIMEOUT)
                .step("PLAN", this::plan)
                .step("WRITE", this::write)
                .step("WATCH", facts -> new WatchStep(invocation, ServiceLocator.locate(invocation)).poll(facts.watch))
                .run();
    }

    private Outcome plan(Facts facts) {
        ServiceRef ref = ServiceLocator.locate(invocation);
        Service service = ServiceLocator.require(invocation, ref);
        ObjectNode live = ServiceModel.of(service);
        UserTags.desired(invocation);
        LaunchTypeChange launch = new LaunchTypeChange(previous, model, live);
        launch.check();
        JsonNode desired = launch.resolve(aws, ref);
        List<Property> changed = changes(desired, live);
        new UpdateValidator(previous, model, live).check(changed, isForced());
        ServiceUpdate update = new ServiceUpdate(changed, previous, desired, live);
        if (update.isEmpty() && !isForced()) {
            ServiceTags.update(invocation, service).ifPresent(tags -> tags.noteOnce(SteadyTags.stamp(invocation)));
            return Outcome.done();
        }
        if (update.replacesTasks() || isForced()) {
            ObjectNode result = update.result();
            int toRoll = toRoll(service, result.path("DesiredCount").asInt());
            new Preflight(invocation, result).beforeUpdate(update.changes(ServiceProperties.TASK_DEFINITION), toRoll);
        }
        Service before = replacesDrift(update, live) ? UpdateSender.trueState(aws, ref) : service;
        facts.changed = changed.stream().map(Property::path).toList();
        facts.baseline = UpdateSender.Baseline.of(before, aws.now());
        facts.undo = Undo.before(model, ServiceModel.of(before));
        return Outcome.resumeAt(
                "WRITE", "Updating " + (changed.isEmpty() ? "the tasks" : String.join(", ", facts.changed)));
    }

    /** Only healthy old tasks, which hold the minimum up, can leave a rollout no room. */
    private static int toRoll(Service service, int count) {
        int running = TaskGroup.count(service.runningCount());
        boolean completed =
                TaskGroup.primaryOf(service).filter(TaskGroup::isCompleted).isPresent();
        return running > 0 && (completed || running >= count) ? count : 0;
    }

    /**
     * Whether the update replaces a count or task definition that is not the previous template's. Someone may have
     * changed it, or the read may be from before the last update, and a rollback must not return to that.
     */
    private boolean replacesDrift(ServiceUpdate update, JsonNode live) {
        return Stream.of(ServiceProperties.TASK_DEFINITION, ServiceProperties.DESIRED_COUNT)
                .anyMatch(property -> update.changes(property) && !property.isLive(previous, live));
    }

    private Outcome write(Facts facts) {
        List<String> paths = Steps.require(facts.changed, "the changes");
        ServiceRef ref = ServiceLocator.locate(invocation);
        UpdateSender writer = new UpdateSender(aws, ref, Steps.require(facts.baseline, "the baseline"));
        Service service = ServiceLocator.require(invocation, ref);
        ObjectNode live = ServiceModel.of(service);
        LaunchTypeChange launch = new LaunchTypeChange(previous, model, live);
        List<Property> changed = ServiceProperties.updatable(live).stream()
                .filter(property -> paths.contains(property.path()))
                .toList();
        ServiceUpdate update = new ServiceUpdate(changed, previous, launch.resolve(aws, ref), live);

        // Tags go first, so that new tasks inherit them, and so that no write is without its undo.
        Optional<ResourceTags> tags = ServiceTags.update(invocation, service);
        tags.ifPresent(
                present -> present.note(Steps.require(facts.undo, "the undo").toTag()));
        Service after = writer.send(update, service, isForced() || update.needsForce());
        tags.ifPresent(present -> present.noteOnce(SteadyTags.stamp(invocation)));
        launch.confirm(ServiceModel.of(after));
        // Someone may have deployed these values already, and then ECS starts nothing, however that deployment went.
        boolean unproven = update.replacesTasks()
                && TaskGroup.primaryOf(after)
                        .filter(primary -> !primary.isCompleted())
                        .isPresent();
        if (!writer.startedRollout(after) && !unproven) {
            return Outcome.done();
        }
        facts.watch = WatchFacts.of(writer.rolloutOf(after));
        return Outcome.resumeAt("WATCH", "ECS has accepted the update");
    }

    /** CodeDeploy may have deployed a new task definition already, and then the template is only catching up. */
    private List<Property> changes(JsonNode desired, JsonNode live) {
        boolean byEcs = ServiceProperties.controllerOf(live).equals("ECS");
        return Changes.between(ServiceProperties.updatable(live), previous, desired, live).stream()
                .filter(property ->
                        byEcs || !ServiceProperties.DEPLOYING.contains(property) || !property.isLive(desired, live))
                .toList();
    }

    private boolean isForced() {
        return isForced(previous, model);
    }

    /** A new nonce deploys, and so does turning the switch on. */
    static boolean isForced(JsonNode previous, JsonNode desired) {
        JsonNode force = desired.path("ForceNewDeployment");
        return force.path("EnableForceNewDeployment").asBoolean() && !force.equals(previous.path("ForceNewDeployment"));
    }
}
