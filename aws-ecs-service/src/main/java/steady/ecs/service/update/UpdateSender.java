package steady.ecs.service.update;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.UpdateServiceRequest;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.model.Times;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.model.ServiceProperties;
import steady.ecs.service.stored.Baseline;

/**
 * Sends an update so that it starts one rollout at most, however often its invocation is delivered. UpdateService has
 * no client token, so an earlier invocation records a baseline. A deployment since then that has our values is taken to be
 * ours.
 */
public record UpdateSender(AwsCalls aws, ServiceRef ref, Baseline baseline) {

    /** Returns the service as the update left it. */
    public Service send(ServiceUpdate update, Service seen, boolean force) {
        // Forcing twice would deploy twice, and a read may be stale.
        Service current = force && !isApplied(update, seen) ? currentService(aws, ref) : seen;
        boolean applied = isApplied(update, current);
        // No read shows a write-only value, so the new deployment could be anyone's. Sending it again unforced is
        // harmless.
        if (applied && !update.hasWriteOnly()) {
            return current;
        }
        return aws.write(update.toRequest(ref, force && !applied), EcsClient::updateService)
                .service();
    }

    /**
     * The service as it was read, unless its primary deployment is an earlier one than the baseline's. Then either the read
     * is stale or ECS has rolled back, so ECS is asked for the true state.
     */
    public Service confirmDeploymentOf(Service seen) {
        return earlierPrimaryOf(seen).isPresent() ? currentService(aws, ref) : seen;
    }

    /** Like {@link #currentService}, but empty if ECS has no such active service. */
    public static Optional<Service> currentServiceIfActive(AwsCalls aws, ServiceRef ref) {
        try {
            return Optional.of(currentService(aws, ref)).filter(Services::isActive);
        } catch (AwsError error) {
            if (meansNoActiveService(error)) {
                return Optional.empty();
            }
            throw error;
        }
    }

    public static boolean meansNoActiveService(AwsError error) {
        return List.of("ServiceNotFoundException", "ServiceNotActiveException", "ClusterNotFoundException")
                .contains(error.code());
    }

    /** An empty update changes nothing and, unlike a read, its reply is never stale. */
    public static Service currentService(AwsCalls aws, ServiceRef ref) {
        UpdateServiceRequest empty = UpdateServiceRequest.builder()
                .cluster(ref.cluster())
                .service(ref.name())
                .build();
        return aws.write(empty, EcsClient::updateService).service();
    }

    public Rollout rolloutOf(Service after) {
        return Rollout.of(after, baseline.at(), baseline.desiredCount(), baseline.deploymentId());
    }

    /**
     * The rollout that an earlier update left. ECS may have rolled it back since the baseline was read. The deployment that
     * it returned to then counts only if it is the template's.
     */
    public Rollout unfinishedRolloutIn(Service after, JsonNode template) {
        Optional<TaskGroup> returnedTo = earlierPrimaryOf(after);
        if (returnedTo.isEmpty()) {
            return rolloutOf(after);
        }
        Rollout returned = Rollout.of(
                after, baseline.at(), baseline.desiredCount(), returnedTo.get().id());
        JsonNode live = ServiceModel.of(after);
        boolean isTheTemplates = ServiceProperties.REPLACING_TASKS.stream()
                .filter(property -> property.isDeclaredIn(template) && !ServiceProperties.WRITE_ONLY.contains(property))
                .allMatch(property -> property.isLive(template, live));
        return isTheTemplates
                ? returned
                : returned.withDeploymentId(baseline.deploymentId())
                        .withTaskDefinition(template.path("TaskDefinition").asText(returned.taskDefinition()))
                        .withDeploymentWasComplete(false)
                        .withResumedAt(null);
    }

    /** Whether the update has left tasks to follow. A deployment that is under way for another reason is not its own. */
    public boolean startedRollout(ServiceUpdate update, boolean forced, Service after) {
        // If someone has deployed these values already, ECS starts no deployment, so theirs is watched to its end.
        boolean deploys = forced || update.replacesTasks() || update.changes(ServiceProperties.CONTROLLER);
        return TaskGroup.primaryOf(after)
                .filter(primary -> raisedCount(after)
                        || (deploys && (!primary.id().equals(baseline.deploymentId()) || !primary.isCompleted())))
                .isPresent();
    }

    public boolean raisedCount(Service after) {
        return Services.orZero(after.desiredCount()) > baseline.desiredCount();
    }

    /** Whether there has been a deployment since the baseline that lacks our values. */
    public boolean someoneElseDeployed(ServiceUpdate update, Service service) {
        return hasNewDeployment(service) && !update.isLiveIn(ServiceModel.of(service));
    }

    private Optional<TaskGroup> earlierPrimaryOf(Service service) {
        return TaskGroup.primaryOf(service)
                .filter(primary -> !primary.id().equals(baseline.deploymentId()))
                .filter(primary -> Times.isAfter(baseline.at(), primary.createdAt()));
    }

    private boolean isApplied(ServiceUpdate update, Service service) {
        return hasNewDeployment(service) && update.isLiveIn(ServiceModel.of(service));
    }

    private boolean hasNewDeployment(Service service) {
        return TaskGroup.primaryOf(service)
                .filter(primary -> !primary.id().equals(baseline.deploymentId()) && primary.isNewerThan(baseline.at()))
                .isPresent();
    }
}
