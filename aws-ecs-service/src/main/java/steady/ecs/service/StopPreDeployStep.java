package steady.ecs.service;

import java.time.Duration;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.Tasks;
import steady.ecs.core.model.Text;
import steady.ecs.core.model.Times;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.StackState;
import steady.ecs.provider.history.PreviousSource;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.provider.tags.UserTags;
import steady.ecs.service.model.PreDeployProperty;
import steady.ecs.service.predeploy.RemainingPreDeployTasks;
import steady.ecs.service.stored.DeleteFacts;
import steady.ecs.service.stored.PreDeploySearch;

/** The part of a delete that stops the service's pre-deploy task. ECS does not, since the task is not the service's. */
final class StopPreDeployStep extends ServiceHandler {
    /** How long a create is taken to go on launching pre-deploy tasks, where no tag says. */
    private static final Duration LAUNCHES_WITHIN = Duration.ofHours(1);

    private final DeleteFacts facts;

    /** One for the whole invocation, since it remembers what the invocation began with. */
    private RemainingPreDeployTasks remaining;

    StopPreDeployStep(Invocation invocation, DeleteFacts facts) {
        super(invocation);
        this.facts = facts;
    }

    /** Takes a read of the service, once that is known to be this stack's. Any one read may be stale. */
    void note(Service service) {
        // If another delivery has deleted the service, a stale read may show an earlier one of the same name.
        boolean mayBeAnEarlierService = isDeclared() && wasDeletedUnseen(service);
        boolean tagsWouldTell = !mayBeAnEarlierService
                && invocation.tags().steadyTagsEnabled()
                && UserTags.toMap(service.tags()).containsKey(SteadyTags.REQUEST)
                && hasRoomForEveryTag(service);
        // The list is read even if no tag names a task, since this read may be older than that tag.
        if (facts.preDeployTasks == null) {
            boolean followsFailedUpdate =
                    !tagsWouldTell && mayBeDeclared() && new StackState(invocation, facts.lookUp).lastUpdateFailed();
            facts.preDeployTasks = new PreDeploySearch();
            facts.preDeployTasks.mayBeHidden = followsFailedUpdate;
        }
        facts.preDeployTasks.mayBeHidden |=
                mayBeAnEarlierService || (!tagsWouldTell && mayBeAnUnfinishedCreate(service));
        remaining().note(service);
    }

    /** Stops what is running, and says in words what there is still to wait for. */
    Optional<String> stop() {
        if (facts.preDeployTasks == null) {
            return Optional.empty();
        }
        RemainingPreDeployTasks.Found found = remaining().find(facts.launchesEndedAt);
        if (found.left().isEmpty()) {
            return found.isComplete()
                    ? Optional.empty()
                    : Optional.of("Making sure that no pre-deploy task is running");
        }
        facts.found = true;
        remaining().stop(found.left(), Invocation.DELETE_REASON);
        return Optional.of("Waiting for the pre-deploy task " + Text.some(Tasks.idsOf(found.left())) + " to stop");
    }

    private RemainingPreDeployTasks remaining() {
        if (remaining == null) {
            remaining = new RemainingPreDeployTasks(aws, ref(), facts.preDeployTasks);
        }
        return remaining;
    }

    /** A delete may be given only the identifier, and then cannot tell whether the template had a PreDeployTask. */
    private boolean mayBeDeclared() {
        return isDeclared() || sourceOf(model) == PreviousSource.IDENTIFIER_ALONE;
    }

    private boolean mayBeAnUnfinishedCreate(Service service) {
        return mayBeDeclared()
                && (Services.isActive(service) || wasDeletedUnseen(service))
                && Services.orZero(service.desiredCount()) == 0
                && Times.isAfter(service.createdAt(), ecs.now().minus(LAUNCHES_WITHIN));
    }

    /** Whether the service was deleted already when this delete first saw it. */
    private boolean wasDeletedUnseen(Service service) {
        return !Services.isActive(service) && !facts.found;
    }

    private boolean isDeclared() {
        return new PreDeployProperty(model).isDeclared();
    }
}
