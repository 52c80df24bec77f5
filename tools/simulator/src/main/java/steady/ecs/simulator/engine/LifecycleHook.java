package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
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
        this.expiresAt = now + timeout.path("timeoutInMinutes").asInt(1440) * 60_000L;
        this.timeoutAction = timeout.path("action").asText("ROLLBACK");
        this.status = isPause ? Status.AWAITING_ACTION : Status.IN_PROGRESS;
    }

    boolean isWaiting() {
        return status == Status.AWAITING_ACTION || status == Status.IN_PROGRESS;
    }

    boolean failsTheRollout() {
        return status == Status.FAILED || (status == Status.TIMED_OUT && timeoutAction.equals("ROLLBACK"));
    }

    String failurePhrase() {
        String name = targetArn.map(arn -> "target " + arn).orElse(id);
        String ending = status == Status.FAILED ? " returned FAILED status." : " timed out.";
        return "because " + stage + " lifecycle hook(s) failed. Lifecycle hook " + name + ending;
    }

    /** Ends the hook, unless it has ended already. */
    void end(Status last) {
        if (isWaiting()) {
            status = last;
        }
    }
}
