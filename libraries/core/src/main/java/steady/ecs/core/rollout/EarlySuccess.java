package steady.ecs.core.rollout;

import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.DeploymentConfiguration;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceRevisionCleanup;

/**
 * A service's EarlySuccessCriteria, by which its owner says when a deployment is done.
 *
 * @param defersCleanup whether the old tasks may outlast the deployment
 */
record EarlySuccess(int healthyPercent, boolean defersCleanup) {
    private static final EarlySuccess DISABLED = new EarlySuccess(100, false);

    static EarlySuccess of(Service service) {
        return Optional.ofNullable(service.deploymentConfiguration())
                .map(DeploymentConfiguration::earlySuccessCriteria)
                .filter(criteria -> Boolean.TRUE.equals(criteria.enable()))
                .map(criteria -> new EarlySuccess(
                        Objects.requireNonNullElse(criteria.healthyPercent(), 100),
                        criteria.sourceServiceRevisionCleanup() == ServiceRevisionCleanup.DEFERRED))
                .orElse(DISABLED);
    }

    /** The share is rounded up. It is at least one task, since nothing else shows that the revision runs. */
    int healthyTasksOf(int count) {
        return Math.min(count, Math.max(1, (count * healthyPercent + 99) / 100));
    }
}
