package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Optional;
import steady.ecs.simulator.support.Json;

/** One run of a lifecycle hook. */
public final class LifecycleHook {
    public enum Status {
        AWAITING_ACTION,
        IN_PROGRESS,
        SUCCEEDED,
        FAILED,
        TIMED_OUT
    }

    final String id;
    final ServiceDeployment.Stage stage;
    final Optional<String> targetArn;
    final boolean isPause;
    final long expiresAt;
    final String timeoutAction;
    Status status;

    LifecycleHook(String id, ServiceDeployment.Stage stage, JsonNode settings, long now) {
        JsonNode timeout = settings.path("timeoutConfiguration");
        this.id = id;
        this.stage = stage;
        this.targetArn = Json.text(settings, "hookTargetArn");
        this.isPause = Json.string(settings, "targetType").equals("PAUSE");
        this.expiresAt = now
                + Duration.ofMinutes(timeout.path("timeoutInMinutes").asInt(1440))
                        .toMillis();
        this.timeoutAction = timeout.path("action").asText("ROLLBACK");
        this.status = isPause ? Status.AWAITING_ACTION : Status.IN_PROGRESS;
    }

    boolean isWaiting() {
        return status == Status.AWAITING_ACTION || status == Status.IN_PROGRESS;
    }

    boolean failsTheRollout() {
        return status == Status.FAILED || (status == Status.TIMED_OUT && timeoutAction.equals("ROLLBACK"));
    }

    /** Ends the hook, unless it has ended already. */
    void end(Status last) {
        if (isWaiting()) {
            status = last;
        }
    }
}
