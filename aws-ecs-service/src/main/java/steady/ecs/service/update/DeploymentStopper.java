package steady.ecs.service.update;

import java.util.Optional;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.StopServiceDeploymentRequest;
import software.amazon.awssdk.services.ecs.model.StopServiceDeploymentStopType;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.rollout.DeploymentStages;

/** Asks ECS to roll a deployment back. That keeps the old tasks, where sending the old template would replace them all. */
public record DeploymentStopper(AwsCalls aws, ServiceRef ref) {
    /** Whether ECS is now rolling the deployment back. */
    public enum Stopping {
        UNDER_WAY,
        UNSURE,
        IMPOSSIBLE
    }

    public Stopping stop(TaskGroup deployment) {
        EcsReader ecs = aws.ecs();
        try {
            Optional<String> arn = ecs.serviceDeploymentArn(ref, deployment.id(), deployment.createdAt());
            if (arn.isEmpty()) {
                return Stopping.UNSURE;
            }
            if (arn.flatMap(ecs::serviceDeployment)
                    .filter(DeploymentStages::isRollingBack)
                    .isPresent()) {
                return Stopping.UNDER_WAY;
            }
            if (deployment.isFailed()) {
                return Stopping.IMPOSSIBLE;
            }
            var request = StopServiceDeploymentRequest.builder().serviceDeploymentArn(arn.get());
            request.stopType(StopServiceDeploymentStopType.ROLLBACK);
            aws.write(request.build(), EcsClient::stopServiceDeployment);
            return Stopping.UNDER_WAY;
        } catch (AwsError error) {
            aws.log("Could not stop the deployment: " + error.getMessage());
            // A conflict means that the deployment has moved on since we read it, perhaps by our own earlier call.
            return error.mayPass() || error.is("ConflictException") ? Stopping.UNSURE : Stopping.IMPOSSIBLE;
        }
    }
}
