package steady.ecs.service.update;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lombok.Getter;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.provider.history.LastUpdate;
import steady.ecs.provider.history.PreviousSource;
import steady.ecs.provider.history.TemplateChange;
import steady.ecs.provider.history.UpdateHistory;
import steady.ecs.provider.properties.Changes;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.properties.PropertyNormaliser;
import steady.ecs.service.model.PreDeployProperty;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.model.ServiceProperties;

/** Works out what an update has to send, from its templates, the service's history and one view of the live service. */
public final class UpdatePlan {
    private final TemplateChange change;
    private final JsonNode template;
    private final JsonNode target;

    @Getter
    private final Service service;

    private final ObjectNode live;

    /** Whether the service has had no task yet, because its create ended while it waited for its pre-deploy task. */
    @Getter
    private final boolean startsFirstTasks;

    private final List<Property> wanted;

    /** The properties to send. */
    @Getter
    private final List<Property> changed;

    /** @param target the template, with the capacity that it leaves to the cluster filled in */
    public UpdatePlan(
            TemplateChange change, JsonNode template, JsonNode target, Service service, boolean startsFirstTasks) {
        this.change = change;
        this.startsFirstTasks = startsFirstTasks;
        this.template = template;
        this.target = startsFirstTasks ? ServiceProperties.withFirstCount(target) : target;
        this.service = service;
        this.live = ServiceModel.of(service);
        this.wanted = Stream.concat(
                        change.toApply(ServiceProperties.updatable(live), target).stream(),
                        Stream.of(ServiceProperties.DESIRED_COUNT).filter(count -> startsFirstTasks))
                .distinct()
                .toList();
        this.changed =
                wanted.stream().filter(property -> !needsNoWrite(property)).toList();
    }

    /** The same plan, from a newer view of the service. */
    public UpdatePlan given(Service current) {
        return new UpdatePlan(change, template, target, current, startsFirstTasks);
    }

    public ServiceUpdate update() {
        return new ServiceUpdate(changed, change.previous(), target, live);
    }

    public void validate() {
        new UpdateValidator(change.previous(), template, live).check(changed, isForced(), update().result());
        if (changed.contains(ServiceProperties.CONTROLLER)) {
            new ControllerChange(service, update().result()).check();
        }
    }

    /** A revision that ECS has already is no change. */
    public boolean runsPreDeployTask() {
        if (!ServiceProperties.PRE_DEPLOY_TASK.isDeclaredIn(template)) {
            return false;
        }

        boolean changesRevision = changed.contains(ServiceProperties.TASK_DEFINITION)
                && !ServiceProperties.TASK_DEFINITION.isSameIn(target, live);
        return startsFirstTasks || changesRevision || changesPreDeployDefinition();
    }

    /** It is no change to name the one that the task ran by default. A read lacks the property, so the history outranks it. */
    private boolean changesPreDeployDefinition() {
        Property own = ServiceProperties.PRE_DEPLOY_DEFINITION;
        boolean isEdited = Changes.isEdited(own, change.previous(), template)
                && !Arns.nameOf(new PreDeployProperty(change.previous()).taskDefinition())
                        .equals(Arns.nameOf(new PreDeployProperty(template).taskDefinition()));
        return (isEdited || change.isOwedFromEarlier(own)) && !change.history().wasAppliedAsIn(template, own);
    }

    /** A read lacks the nonce, so then the history says whether it is new. */
    public boolean isForced() {
        if (startsFirstTasks) {
            // ECS judges only a deployment, so the first tasks get one, as they do in a create.
            return true;
        }
        Property force = ServiceProperties.FORCE;
        UpdateHistory history = change.history();
        if (!force.isDeclaredIn(change.previous()) && history.wasAppliedAsIn(template, force)) {
            return false;
        }
        boolean neverSent =
                history.wasNeverApplied(force, change.previous(), template) && !history.wasLeftUnfinished(force);
        return ServiceProperties.forcesDeployment(neverSent ? Json.object() : change.previous(), template);
    }

    /**
     * Whether the plan rests on a value that a stale read could have got wrong: one that makes an edit needless, or a count
     * or task definition, other than the previous template's, that a rollback would return to.
     */
    public boolean restsOnTheRead() {
        JsonNode previous = change.previous();
        boolean skipsAnEdit = change.source() == PreviousSource.TEMPLATE
                && wanted.stream()
                        .anyMatch(property -> !changed.contains(property)
                                && Changes.isEdited(property, previous, target)
                                && change.history().mayHaveJustChanged(property));
        return skipsAnEdit
                || Stream.of(ServiceProperties.TASK_DEFINITION, ServiceProperties.DESIRED_COUNT)
                        .anyMatch(property -> changed.contains(property) && !property.isLive(previous, live));
    }

    /** Whether an earlier update may have left tasks that are not yet known to be healthy. */
    public boolean followsEarlierUpdate(boolean canBeTagged, boolean repeatsTheRequest) {
        if (change.history().isKept()) {
            // A create that failed and was kept leaves no record, but its deployment is the service's only one.
            boolean createIsUnfinished =
                    TaskGroup.allOf(service).size() == 1 && hasUnfinishedDeployment() && runsTheTemplate();
            return change.history().unfinished().isPresent() || createIsUnfinished;
        }
        // With no record, an unfinished deployment may be anyone's. A service that can be tagged has had no update
        // yet, so there the deployment must at least be of this template.
        boolean isUnfinished = hasUnfinishedDeployment() && (!canBeTagged || runsTheTemplate());
        boolean wasSentBefore = changed.stream()
                .filter(property -> property.equals(ServiceProperties.DESIRED_COUNT))
                .anyMatch(property -> property.isLive(target, live));
        return isUnfinished || wasSentBefore || change.followsFailedUpdate() || (repeatsTheRequest && !canBeTagged);
    }

    /** ECS launches no more tasks for a deployment that it has failed, so trying the template again takes a new one. */
    public boolean hasFailedDeploymentToRetry() {
        return runsTheTemplate()
                && !update().replacesTasks()
                && TaskGroup.primaryOf(service).filter(TaskGroup::isFailed).isPresent();
    }

    /** The record of this update. A value that ECS has already is not the update's to undo. */
    public LastUpdate record(boolean forced) {
        Stream<Property> changing = changed.stream()
                .filter(property ->
                        ServiceProperties.WRITE_ONLY.contains(property) || !property.isSameIn(target, live));
        return change.history()
                .start(
                        template,
                        Stream.concat(changing, forced ? Stream.of(ServiceProperties.FORCE) : Stream.empty())
                                .toList());
    }

    public Optional<String> describeDrift() {
        List<Property> readable = ServiceProperties.updatable(live).stream()
                .filter(property -> !ServiceProperties.WRITE_ONLY.contains(property))
                .toList();
        return change.describeDrift(readable, live);
    }

    private boolean hasUnfinishedDeployment() {
        return TaskGroup.primaryOf(service)
                .filter(primary -> primary.state() != null && !primary.isCompleted())
                .isPresent();
    }

    private boolean runsTheTemplate() {
        return ServiceProperties.TASK_DEFINITION.isLive(target, live);
    }

    private boolean needsNoWrite(Property property) {
        JsonNode previous = change.previous();
        boolean isNew = PropertyNormaliser.isBlank(Json.at(previous, property.path()));
        if (ServiceProperties.WRITE_ONLY.contains(property)) {
            boolean wasApplied = change.history().wasAppliedAsIn(template, property);
            return !change.isOwedFromEarlier(property) && isNew && (wasApplied || property.isSameIn(target, live));
        }
        if (property.equals(ServiceProperties.DESIRED_COUNT)
                && change.source() == PreviousSource.IDENTIFIER_ALONE
                && !startsFirstTasks
                && !change.isOwedFromEarlier(property)) {
            // Nothing says that the template changed the count, and an autoscaler may have.
            return true;
        }
        // CodeDeploy may have deployed a task definition already, and the template then only catches up with it.
        boolean isDeployedByOthers = ServiceProperties.REPLACING_TASKS.contains(property) && !endsUnderEcs();
        boolean isUsersEdit = Changes.isEdited(property, previous, target)
                && (change.source() == PreviousSource.TEMPLATE
                        || change.source() == PreviousSource.READ_BY_CLOUD_CONTROL);
        if (isUsersEdit && !isDeployedByOthers) {
            return isNew && property.isSameIn(target, live);
        }
        return property.isLive(target, live);
    }

    private boolean endsUnderEcs() {
        return ServiceProperties.controllerOf(wanted.contains(ServiceProperties.CONTROLLER) ? target : live)
                .equals("ECS");
    }
}
