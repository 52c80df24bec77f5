package steady.ecs.service.update;

import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.UpdateServiceRequest;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.stored.Baseline;

/**
 * Sends an update so that it starts one rollout at most, however often its invocation is delivered. UpdateService has
 * no client token, so an earlier invocation records a baseline. A deployment since then that has our values is taken to be
 * ours.
 */
public record UpdateSender(AwsCalls aws, ServiceRef ref, Baseline baseline) {

    /** Returns the service as the update left it. */
    public Service send(ServiceUpdate update, Service seen, boolean force) {
        // If no read shows our values, a deployment since the baseline could be anyone's. Resending them is harmless.
        if (isApplied(update, seen) && (force || !update.isWriteOnly())) {
            return seen;
        }
        if (force) {
            // Forcing twice would deploy twice, and a read may be stale.
            Service current = currentService(aws, ref);
            if (isApplied(update, current)) {
                return current;
            }
        }
        return aws.write(update.toRequest(ref, force), EcsClient::updateService).service();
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

    /** Whether there are tasks to follow: a deployment under way, or a higher count. */
    public boolean startedRollout(Service after) {
        return TaskGroup.primaryOf(after)
                .filter(primary -> !primary.id().equals(baseline.deploymentId())
                        || "IN_PROGRESS".equals(primary.state())
                        || raisedCount(after))
                .isPresent();
    }

    public boolean raisedCount(Service after) {
        return Services.orZero(after.desiredCount()) > baseline.desiredCount();
    }

    /** Whether there has been a deployment since the baseline that lacks our values. */
    public boolean someoneElseDeployed(ServiceUpdate update, Service service) {
        return hasNewDeployment(service) && !update.isLiveIn(ServiceModel.of(service));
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
