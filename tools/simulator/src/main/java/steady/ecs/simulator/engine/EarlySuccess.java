package steady.ecs.simulator.engine;

import java.util.Optional;
import steady.ecs.simulator.support.Json;

/**
 * A deployment's early success criteria.
 *
 * @param defersCleanup whether the deployment completes before the old tasks are removed
 */
record EarlySuccess(int healthyPercent, boolean defersCleanup) {
    /** Empty unless they are enabled. */
    static Optional<EarlySuccess> of(Deployment deployment) {
        return Optional.of(deployment.settings.configuration().path("earlySuccessCriteria"))
                .filter(criteria -> criteria.path("enable").asBoolean())
                .map(criteria -> new EarlySuccess(
                        criteria.path("healthyPercent").asInt(),
                        Json.string(criteria, "sourceServiceRevisionCleanup").equals("DEFERRED")));
    }

    boolean isMetBy(Deployment deployment) {
        return deployment.healthy * 100L >= (long) deployment.service.desired * healthyPercent;
    }

    /** Whether all old tasks may stop, although this deployment may be short of its count. */
    boolean allowsCleanup(Deployment deployment) {
        return isMetBy(deployment) && (!defersCleanup || deployment.state == Deployment.State.COMPLETED);
    }
}
