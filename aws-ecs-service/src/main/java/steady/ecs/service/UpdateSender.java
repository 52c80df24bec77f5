package steady.ecs.service;

import java.time.Instant;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.UpdateServiceRequest;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.service.gate.Rollout;
import steady.ecs.service.gate.TaskGroup;
import steady.ecs.service.watch.ServiceRef;

/**
 * Sends an update so that it starts one rollout at most, however often its invocation is delivered. UpdateService has
 * no client token, so an earlier invocation records the baseline, and a deployment since then that has our values is ours.
 */
record UpdateSender(AwsCalls aws, ServiceRef ref, Baseline baseline) {
    /** The service before the update. */
    record Baseline(String deploymentId, int desiredCount, Instant at) {
        static Baseline of(Service service, Instant now) {
            return new Baseline(
                    TaskGroup.primaryOf(service).map(TaskGroup::id).orElse(null),
                    TaskGroup.count(service.desiredCount()),
                    now);
        }
    }

    /** Returns the service as the update left it. */
    Service send(ServiceUpdate update, Service seen, boolean force) {
        if (isApplied(update, seen)) {
            return seen;
        }
        if (force) {
            // Forcing twice would deploy twice, and a read may be stale.
            Service current = trueState(aws, ref);
            if (isApplied(update, current)) {
                return current;
            }
        }
        return call(update.toRequest(ref, force));
    }

    /** An empty update changes nothing and, unlike a read, answers with the true state. */
    static Service trueState(AwsCalls aws, ServiceRef ref) {
        UpdateServiceRequest empty = UpdateServiceRequest.builder()
                .cluster(ref.cluster())
                .service(ref.name())
                .build();
        return aws.write(empty, EcsClient::updateService).service();
    }

    Rollout rolloutOf(Service after) {
        return Rollout.of(after, baseline.at(), baseline.desiredCount(), baseline.deploymentId());
    }

    /** Whether there are tasks to follow: a deployment under way, or a higher count. */
    boolean startedRollout(Service after) {
        return TaskGroup.primaryOf(after)
                .filter(primary -> !primary.id().equals(baseline.deploymentId())
                        || "IN_PROGRESS".equals(primary.state())
                        || raisedCount(after))
                .isPresent();
    }

    boolean raisedCount(Service after) {
        return TaskGroup.count(after.desiredCount()) > baseline.desiredCount();
    }

    /** Whether someone else has deployed since the baseline. */
    boolean isOvertaken(ServiceUpdate update, Service service) {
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

    private Service call(UpdateServiceRequest request) {
        return aws.write(request, EcsClient::updateService).service();
    }
}
