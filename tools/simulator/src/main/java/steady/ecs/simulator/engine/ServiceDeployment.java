package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import steady.ecs.simulator.support.Json;

/** A service deployment: the record of one rollout, from its first stage to success or the end of its rollback. */
final class ServiceDeployment {
    enum Status {
        PENDING,
        IN_PROGRESS,
        ROLLBACK_REQUESTED,
        ROLLBACK_IN_PROGRESS,
        SUCCESSFUL,
        STOPPED,
        ROLLBACK_SUCCESSFUL,
        ROLLBACK_FAILED
    }

    enum Stage {
        RECONCILE_SERVICE,
        PRE_SCALE_UP,
        SCALE_UP,
        POST_SCALE_UP,
        TEST_TRAFFIC_SHIFT,
        POST_TEST_TRAFFIC_SHIFT,
        PRE_PRODUCTION_TRAFFIC_SHIFT,
        PRODUCTION_TRAFFIC_SHIFT,
        POST_PRODUCTION_TRAFFIC_SHIFT,
        BAKE_TIME,
        CLEAN_UP
    }

    record Rollback(String reason, long startedAt, Optional<Deployment> to) {}

    /** ECS shows a service deployment only this many milliseconds after the call that started it. */
    static final long LAG = 2000;

    final String arn;
    final Deployment target;
    final List<Deployment> sources;
    final JsonNode configuration;
    final long createdAt;
    final Deque<Stage> stagesLeft = new ArrayDeque<>();
    final List<LifecycleHook> hooks = new ArrayList<>();
    final List<String> triggeredAlarms = new ArrayList<>();

    Status status = Status.PENDING;
    Optional<String> statusReason = Optional.empty();
    Optional<Rollback> rollback = Optional.empty();
    Stage stage = Stage.RECONCILE_SERVICE;
    long stageStartedAt;
    long stageEndsAt;
    boolean alarmsIgnored;
    boolean breakerTripped;
    long firstServedAt;
    long completedAt;
    long failedAt;
    long finishedAt;

    ServiceDeployment(String arn, Deployment target) {
        this.arn = arn;
        this.target = target;
        this.sources = target.service.older();
        this.configuration = target.settings.configuration();
        this.createdAt = target.createdAt;
    }

    Service service() {
        return target.service;
    }

    boolean isOpen() {
        return finishedAt == 0;
    }

    boolean isMovingForward() {
        return status == Status.PENDING || status == Status.IN_PROGRESS;
    }

    boolean isVisible(long now) {
        return now >= createdAt + LAG;
    }

    long updatedAt() {
        return Math.max(Math.max(createdAt, stageStartedAt), Math.max(failedAt, finishedAt));
    }

    /** Whether both revisions run side by side while traffic shifts. */
    boolean isStaged() {
        return !target.settings.isRolling();
    }

    boolean holdsLaunches() {
        return isMovingForward() && stage.compareTo(Stage.SCALE_UP) < 0;
    }

    boolean holdsOldTasks() {
        return holdsLaunches() || (isMovingForward() && isStaged() && stage != Stage.CLEAN_UP);
    }

    boolean watchesAlarms() {
        return configuration.path("alarms").path("enable").asBoolean();
    }

    List<String> alarmNames() {
        return watchesAlarms() ? Json.texts(configuration.path("alarms").path("alarmNames")) : List.of();
    }

    /** The breaker follows the service's present settings, which an update can change midway. */
    JsonNode breaker() {
        return (isOpen() ? service().settings.configuration() : configuration).path("deploymentCircuitBreaker");
    }

    int breakerThreshold() {
        JsonNode threshold = breaker().path("thresholdConfiguration");
        int value = threshold.path("value").asInt();
        int share = (int) Math.ceil(service().desired * (double) value / 100);
        return switch (Json.string(threshold, "type")) {
            case "COUNT" -> value;
            case "UNBOUNDED_PERCENT" -> Math.max(1, share);
            default -> Math.min(200, Math.max(3, share));
        };
    }

    void finish(Status last, long now) {
        status = last;
        finishedAt = now;
    }
}
