package steady.ecs.service;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.DeleteServiceRequest;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceEvent;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.aws.AwsError;
import steady.ecs.provider.aws.Consistency;
import steady.ecs.provider.aws.Page;
import steady.ecs.provider.aws.Tasks;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.handler.Text;
import steady.ecs.service.watch.ServiceRef;

/** Deletes a service, and ends only when every one of its tasks has stopped. */
final class DeleteHandler {
    static final Duration TIMEOUT = Duration.ofHours(2);

    /** ECS tells every task to stop at once, so one that is still wanted after this long has been missed. */
    private static final Duration STRAGGLING = Duration.ofMinutes(2);

    static final class Facts {
        /** When this delete began. A service created after that is not the one that it is for. */
        Instant beganAt;

        /** When the service was known to launch no more. A later task under its name is a successor's. */
        Instant launchesEndedAt;

        CallbackTimer secondLook = new CallbackTimer();
        CallbackTimer draining = new CallbackTimer();
        CallbackTimer unseen = new CallbackTimer();

        /** Whether there was a service, or a task of one, to delete. */
        boolean found;

        /** Whether ECS has accepted our DeleteService. */
        boolean requested;

        RemainingTasks.Place place = new RemainingTasks.Place();
        int cleanPasses;
    }

    private final Invocation invocation;
    private final AwsCalls aws;

    DeleteHandler(Invocation invocation) {
        this.invocation = invocation;
        this.aws = invocation.aws();
    }

    Reply handle() {
        return new Steps<>(invocation, Facts.class, TIMEOUT)
                .step("DELETE", this::delete)
                .step("DRAIN", this::awaitInactive)
                .step("SWEEP", this::awaitTasks)
                .run();
    }

    private Outcome delete(Facts facts) {
        Optional<Service> service = ref().describe(aws);
        if (facts.beganAt == null) {
            facts.beganAt = aws.now().plusSeconds(1);
        }
        Optional<Service> ours = service.filter(found -> isOurs(found, facts));
        if (ours.filter(ServiceRef::isActive).isPresent()) {
            return deleteActive(ours.get(), facts);
        }
        noteLaunchesEnded(facts);
        // The service may be too new for reads to show, as when its create was cancelled.
        facts.found |= ours.filter(ServiceRef::isDraining).isPresent();
        if (!facts.secondLook.hasPassed(Consistency.SECOND_LOOK, aws)) {
            return Outcome.again(
                    facts.found ? "The service is already draining" : "Making sure that the service is gone");
        }
        return Outcome.goTo("DRAIN");
    }

    /** Reads can hide a service for longer than the second look. An active one after our own call is only stale. */
    private boolean isUndeleted(Optional<Service> service, Facts facts) {
        return !facts.requested
                && service.filter(found -> isOurs(found, facts) && ServiceRef.isActive(found))
                        .isPresent();
    }

    private Outcome deleteActive(Service service, Facts facts) {
        facts.found = true;
        facts.launchesEndedAt = null;
        noteDrain(service);
        return requestDeletion(facts);
    }

    private Outcome requestDeletion(Facts facts) {
        DeleteServiceRequest request = DeleteServiceRequest.builder()
                .cluster(ref().cluster())
                .service(ref().name())
                .force(true)
                .build();
        try {
            aws.write(request, EcsClient::deleteService);
        } catch (AwsError error) {
            if (!List.of("ServiceNotFoundException", "ServiceNotActiveException", "ClusterNotFoundException")
                            .contains(error.code())
                    || facts.unseen.hasPassed(Consistency.AFTER_WRITE, aws)) {
                throw error;
            }
            return Outcome.again("Waiting for ECS to agree on the service's state");
        }
        facts.requested = true;
        noteLaunchesEnded(facts);
        return Outcome.resumeAt("DRAIN", "Draining the service");
    }

    private Outcome awaitInactive(Facts facts) {
        Optional<Service> service =
                ref().describe(aws).filter(found -> isOurs(found, facts) && !"INACTIVE".equals(found.status()));
        if (isUndeleted(service, facts)) {
            return deleteActive(service.orElseThrow(), facts);
        }
        noteLaunchesEnded(facts);
        if (service.isEmpty()) {
            // Until lists have caught up with the delete, a task on its way out may be in none of them.
            Duration left = Duration.between(aws.now(), facts.launchesEndedAt.plus(Consistency.SECOND_LOOK));
            return left.compareTo(Duration.ZERO) > 0
                    ? new Outcome.Wait(null, "Waiting for the service's tasks to stop", left)
                    : Outcome.goTo("SWEEP");
        }
        List<Task> left = facts.draining.hasPassed(STRAGGLING, aws) && ServiceRef.isDraining(service.get())
                ? aws.optional(() -> new RemainingTasks(aws, ref(), facts.launchesEndedAt)
                                .next(new RemainingTasks.Place())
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

    /** Lists can be stale or shift between pages, so it takes two clean passes to be sure. */
    private Outcome awaitTasks(Facts facts) {
        Optional<Service> service = ref().describe(aws);
        if (isUndeleted(service, facts)) {
            return deleteActive(service.orElseThrow(), facts);
        }
        noteLaunchesEnded(facts);
        service.filter(found -> !isOurs(found, facts))
                .map(Service::createdAt)
                .filter(facts.launchesEndedAt::isAfter)
                .ifPresent(successorSince -> facts.launchesEndedAt = successorSince);
        RemainingTasks.Stretch stretch = new RemainingTasks(aws, ref(), facts.launchesEndedAt).next(facts.place);
        if (!stretch.left().isEmpty()) {
            facts.found = true;
            facts.cleanPasses = 0;
            stop(stretch.left(), service.filter(found -> isOurs(found, facts)));
            return Outcome.again(waitingFor(stretch.left()));
        }
        if (stretch.finished() && !facts.found) {
            throw ServiceLocator.notFound(ref());
        }
        if (stretch.finished() && ++facts.cleanPasses >= 2) {
            return Outcome.done();
        }
        return Outcome.resumeAt("SWEEP", "Making sure that every task has stopped");
    }

    private void stop(List<Task> tasks, Optional<Service> service) {
        List<Task> stragglers =
                tasks.stream().filter(task -> !Tasks.isToldToStop(task)).toList();
        service.flatMap(present -> ServiceTags.of(invocation, present))
                .ifPresent(tags -> tags.notePhase("terminate", Tasks.idsOf(stragglers)));
        new Tasks(aws, ref().cluster()).stopForDeletion(stragglers);
    }

    private void noteDrain(Service service) {
        Tasks tasks = new Tasks(aws, ref().cluster());
        ServiceTags.of(invocation, service)
                .ifPresent(tags -> aws.optional(
                                () -> tasks.list(null, Page.SIZE, filter -> filter.serviceName(service.serviceName())))
                        .ifPresent(page -> tags.notePhase(
                                "drain", page.arns().stream().map(Arns::nameOf).toList())));
    }

    /** ECS's clock has whole seconds, so the moment is rounded up. */
    private void noteLaunchesEnded(Facts facts) {
        if (facts.launchesEndedAt == null) {
            facts.launchesEndedAt = aws.now().plusSeconds(1);
        }
    }

    private boolean isOurs(Service service, Facts facts) {
        return service.createdAt() == null || service.createdAt().isBefore(Steps.require(facts.beganAt, "its start"));
    }

    private ServiceRef ref() {
        return ServiceLocator.locate(invocation);
    }
}
