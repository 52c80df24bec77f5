package steady.ecs.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.DeleteServiceRequest;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceEvent;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.Page;
import steady.ecs.core.aws.TaskFilter;
import steady.ecs.core.aws.TaskStopper;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.Tasks;
import steady.ecs.core.model.Text;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.OwnershipCheck;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.history.PreviousSource;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.model.ServiceProperties;
import steady.ecs.service.stored.DeleteFacts;
import steady.ecs.service.update.UpdateSender;

/** Deletes a service, and ends only when every one of its tasks has stopped. */
final class DeleteHandler extends ServiceHandler {
    static final Duration TIMEOUT = Duration.ofHours(2);

    /** ECS tells every task to stop at once, so one that has not been told after this long was missed. */
    private static final Duration STOP_EXPECTED_WITHIN = Duration.ofMinutes(2);

    /** What has become of the service that this delete is for, by an answer that cannot be stale. */
    private enum TrueState {
        ACTIVE,
        /** Someone else's service may have the name by now. */
        DELETED,
        MISSING
    }

    private StopPreDeployStep preDeployTasks;

    DeleteHandler(Invocation invocation) {
        super(invocation);
    }

    Reply handle() {
        return new Steps<>(invocation, DeleteFacts.class, TIMEOUT)
                .step("DELETE", this::delete)
                .step("DRAIN", this::awaitInactive)
                .step("SWEEP", this::awaitTasks)
                .run();
    }

    private Outcome delete(DeleteFacts facts) {
        Optional<Service> service = ecs.service(ref());
        if (facts.beganAt == null) {
            facts.beganAt = ecs.now().plusSeconds(1);
        }
        Optional<Service> ours = service.filter(found -> isOurs(found, facts));
        if (ours.filter(Services::isActive).isPresent()) {
            return deleteActive(ours.get(), facts);
        }
        if (service.filter(Services::isActive).isEmpty()) {
            // The service may be too new for reads to show, as when its create was cancelled. Another delivery of this
            // invocation may also have deleted it by now, and its tasks are then as hidden as it is.
            TrueState state = trueState(facts);
            if (state == TrueState.DELETED) {
                recordLaunchesEnded(facts);
            }
            boolean isHidden = state == TrueState.ACTIVE || (state == TrueState.DELETED && service.isEmpty());
            if (isHidden && !facts.hidden.hasPassed(Consistency.AFTER_WRITE, aws)) {
                return Outcome.again("Waiting for ECS to show the service");
            }
            if (state == TrueState.ACTIVE) {
                return requestDeletion(facts);
            }
        }
        ours.ifPresent(found -> requireOwnership(found, facts));
        ours.ifPresent(found -> preDeployTasks(facts).note(found));
        recordLaunchesEnded(facts);
        facts.found |= ours.filter(Services::isDraining).isPresent();
        if (!facts.secondLook.hasPassed(Consistency.SECOND_LOOK, aws)) {
            return Outcome.again(
                    facts.found ? "The service is already draining" : "Making sure that the service is gone");
        }
        return Outcome.goTo("DRAIN");
    }

    /** An empty update answers from ECS's true state. DeleteService would too, but whose service it is must be read first. */
    private TrueState trueState(DeleteFacts facts) {
        try {
            Service current = UpdateSender.currentService(aws, ref());
            return Services.isActive(current) && isOurs(current, facts) ? TrueState.ACTIVE : TrueState.DELETED;
        } catch (AwsError error) {
            if (!UpdateSender.meansNoActiveService(error)) {
                throw error;
            }
            return error.is("ServiceNotActiveException") ? TrueState.DELETED : TrueState.MISSING;
        }
    }

    private void requireOwnership(Service service, DeleteFacts facts) {
        if (!facts.isOurs && !facts.requested) {
            new OwnershipCheck(invocation, facts.lookUp)
                    .require(new OwnershipCheck.Found(
                            model.path("ServiceArn").asText(),
                            service.serviceArn(),
                            service.tags(),
                            sourceOf(model) != PreviousSource.IDENTIFIER_ALONE,
                            () -> isAsDeclared(service)));
        }
        facts.isOurs = true;
    }

    private boolean isAsDeclared(Service service) {
        ObjectNode live = ServiceModel.of(service);
        return Stream.of(ServiceProperties.TASK_DEFINITION, ServiceProperties.NETWORK, ServiceProperties.LOAD_BALANCERS)
                .filter(property -> property.isDeclaredIn(model))
                .allMatch(property -> property.isLive(model, live));
    }

    /** Stale reads can hide a service for longer than the first step waits. After our own delete, ACTIVE is a stale status. */
    private boolean isUndeleted(Optional<Service> service, DeleteFacts facts) {
        return !facts.requested
                && service.filter(found -> isOurs(found, facts) && Services.isActive(found))
                        .isPresent();
    }

    private Outcome deleteActive(Service service, DeleteFacts facts) {
        requireOwnership(service, facts);
        preDeployTasks(facts).note(service);
        if (facts.launchesEndedAt != null && trueState(facts) == TrueState.DELETED) {
            // The read is stale, and DeleteService would reach whichever service has the name now.
            facts.found = true;
            return Outcome.again("Waiting for ECS to show that the service is deleted");
        }
        facts.launchesEndedAt = null;
        recordDrainingTasks(service);
        return requestDeletion(facts);
    }

    private Outcome requestDeletion(DeleteFacts facts) {
        facts.found = true;
        DeleteServiceRequest request = DeleteServiceRequest.builder()
                .cluster(ref().cluster())
                .service(ref().name())
                .force(true)
                .build();
        try {
            aws.write(request, EcsClient::deleteService);
        } catch (AwsError error) {
            if (!UpdateSender.meansNoActiveService(error) || facts.unseen.hasPassed(Consistency.AFTER_WRITE, aws)) {
                throw error;
            }
            return Outcome.again("Waiting for ECS to agree on the service's state");
        }
        facts.requested = true;
        recordLaunchesEnded(facts);
        return Outcome.resumeAt("DRAIN", "Draining the service");
    }

    private Outcome awaitInactive(DeleteFacts facts) {
        Optional<Service> service =
                ecs.service(ref()).filter(found -> isOurs(found, facts) && !"INACTIVE".equals(found.status()));
        if (isUndeleted(service, facts)) {
            return deleteActive(service.orElseThrow(), facts);
        }
        recordLaunchesEnded(facts);
        service.ifPresent(preDeployTasks(facts)::note);
        // The last step waits for it. It is stopped now, since the service may drain for an hour.
        preDeployTasks(facts).stop();
        if (service.isEmpty()) {
            // Just after the delete, a stopping task may be in neither the RUNNING list nor the STOPPED one.
            Duration left = Duration.between(ecs.now(), facts.launchesEndedAt.plus(Consistency.SECOND_LOOK));
            return left.compareTo(Duration.ZERO) > 0
                    ? Outcome.again("Waiting for the service's tasks to stop", left)
                    : Outcome.goTo("SWEEP");
        }
        List<Task> left = facts.draining.hasPassed(STOP_EXPECTED_WITHIN, aws) && Services.isDraining(service.get())
                ? aws.optional(() -> new RemainingTasks(ecs, ref(), facts.launchesEndedAt)
                                .next(new DeleteFacts.ListPosition())
                                .left())
                        .orElse(List.of())
                : List.of();
        stop(left, service);
        String event = service.get().events().stream()
                .findFirst()
                .map(ServiceEvent::message)
                .map(message -> "; last event: " + message)
                .orElse("");
        return Outcome.again("The service is draining" + (left.isEmpty() ? "" : ". " + waitingFor(left)) + event);
    }

    private static String waitingFor(List<Task> left) {
        return "Waiting for " + Text.count(left.size(), "task") + " to stop: " + Text.some(Tasks.idsOf(left));
    }

    /** Lists can be stale or shift between pages, so two passes in a row must find no task. */
    private Outcome awaitTasks(DeleteFacts facts) {
        Optional<Service> service = ecs.service(ref());
        if (isUndeleted(service, facts)) {
            return deleteActive(service.orElseThrow(), facts);
        }
        recordLaunchesEnded(facts);
        service.filter(found -> !isOurs(found, facts))
                .map(Service::createdAt)
                .filter(facts.launchesEndedAt::isAfter)
                .ifPresent(created -> facts.launchesEndedAt = created);
        Optional<String> waitingFor = preDeployTasks(facts).stop();
        if (waitingFor.isPresent()) {
            return Outcome.again(waitingFor.get());
        }
        RemainingTasks.Found remaining = new RemainingTasks(ecs, ref(), facts.launchesEndedAt).next(facts.place);
        if (!remaining.left().isEmpty()) {
            facts.found = true;
            facts.cleanPasses = 0;
            stop(remaining.left(), service.filter(found -> isOurs(found, facts)));
            return Outcome.again(waitingFor(remaining.left()));
        }
        if (remaining.passEnded() && !facts.found) {
            throw ServiceModel.notFound(ref());
        }
        if (remaining.passEnded() && ++facts.cleanPasses >= 2) {
            return Outcome.done();
        }
        return Outcome.resumeAt("SWEEP", "Making sure that every task has stopped");
    }

    private StopPreDeployStep preDeployTasks(DeleteFacts facts) {
        if (preDeployTasks == null) {
            preDeployTasks = new StopPreDeployStep(invocation, facts);
        }
        return preDeployTasks;
    }

    private void stop(List<Task> tasks, Optional<Service> service) {
        List<Task> missed =
                tasks.stream().filter(task -> !Tasks.isToldToStop(task)).toList();
        service.flatMap(this::tagsOf).ifPresent(tags -> tags.recordDeleteProgress("terminate", Tasks.idsOf(missed)));
        new TaskStopper(aws, ref().cluster(), Invocation.DELETE_REASON).stop(missed);
    }

    private void recordDrainingTasks(Service service) {
        String cluster = ref().cluster();
        TaskFilter filter = TaskFilter.ofService(service.serviceName(), null);
        tagsOf(service)
                .ifPresent(tags -> aws.optional(() -> ecs.taskArns(cluster, filter, null, Page.SIZE))
                        .ifPresent(page -> tags.recordDeleteProgress(
                                "drain", page.arns().stream().map(Arns::nameOf).toList())));
    }

    /** ECS's clock has whole seconds, so the moment is rounded up. */
    private void recordLaunchesEnded(DeleteFacts facts) {
        if (facts.launchesEndedAt == null) {
            facts.launchesEndedAt = ecs.now().plusSeconds(1);
        }
    }

    private boolean isOurs(Service service, DeleteFacts facts) {
        return service.createdAt() == null || service.createdAt().isBefore(Steps.require(facts.beganAt, "its start"));
    }
}
