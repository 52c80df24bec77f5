package steady.ecs.core.rollout;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.DeploymentConfiguration;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceDeployment;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.TaskGroup;

/** Reads stages, bake times, hooks, alarms and rollbacks, most of which only the service deployment API shows. */
public final class DeploymentStages {
    private static final Set<String> OPEN = Set.of("PENDING", "IN_PROGRESS");
    private static final Set<String> ROLLING_BACK =
            Set.of("STOP_REQUESTED", "ROLLBACK_REQUESTED", "ROLLBACK_IN_PROGRESS", "ROLLBACK_SUCCESSFUL");
    private static final Set<String> ABANDONED = Set.of("STOPPED", "ROLLBACK_FAILED");

    /** Tasks start or stop in these stages. In every other stage ECS pauses on purpose. */
    private static final Set<String> STAGES_THAT_MOVE_TASKS = Set.of("SCALE_UP", "CLEAN_UP");

    /** Whether the service's deployments have stages, hooks or alarms to follow. */
    public static boolean applyTo(Service service) {
        DeploymentConfiguration settings = service.deploymentConfiguration();
        return settings != null
                && (!"ROLLING".equals(Objects.requireNonNullElse(settings.strategyAsString(), "ROLLING"))
                        || hasHooks(service)
                        || (settings.alarms() != null
                                && Boolean.TRUE.equals(settings.alarms().enable())));
    }

    /** Whether ECS is taking the service back from this deployment to an earlier one, or has done so. */
    public static boolean isRollingBack(ServiceDeployment deployment) {
        return ROLLING_BACK.contains(String.valueOf(deployment.statusAsString()));
    }

    /** Whether ECS is returning to this deployment from a later one. */
    public static boolean isRollbackTarget(TaskGroup group) {
        return !group.isFailed() && !group.isCompleted() && Cause.of(group.reason()) == Cause.ROLLED_BACK;
    }

    static boolean hasFailed(ServiceDeployment deployment) {
        return isRollingBack(deployment) || ABANDONED.contains(String.valueOf(deployment.statusAsString()));
    }

    static boolean isOpen(ServiceDeployment deployment) {
        return OPEN.contains(String.valueOf(deployment.statusAsString()));
    }

    /** What ECS is waiting for on purpose, if it is. */
    static Optional<Status.Pause> pause(RolloutView view) {
        Optional<ServiceDeployment> deployment = view.snapshot().serviceDeployment();
        Optional<String> stage = deployment.map(ServiceDeployment::lifecycleStageAsString);
        Optional<String> hook = deployment.stream()
                .flatMap(known -> hooks(known, "AWAITING_ACTION", "IN_PROGRESS"))
                .findFirst();
        Optional<Status.Pause> pause = Optional.of(new Status.Pause(hook, stage));
        if (hook.isPresent()) {
            return pause;
        }
        if (stage.isPresent() && isOpen(deployment.orElseThrow())) {
            return STAGES_THAT_MOVE_TASKS.contains(stage.get()) ? Optional.empty() : pause;
        }
        return seemsPaused(view) ? Optional.of(new Status.Pause(Optional.empty(), Optional.empty())) : Optional.empty();
    }

    /** Why ECS ended a deployment, with the alarm or hook and the stage. */
    public static Finding failure(ServiceDeployment deployment, Instant now) {
        String rollbackReason =
                deployment.rollback() == null ? null : deployment.rollback().reason();
        List<String> reasons = Stream.of(rollbackReason, deployment.statusReason())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        String why =
                reasons.isEmpty() ? deployment.statusAsString().toLowerCase(Locale.ROOT) : String.join(" ", reasons);
        String stage = StatusText.atStage(Optional.ofNullable(deployment.lifecycleStageAsString()));
        List<String> alarms =
                deployment.alarms() == null ? List.of() : deployment.alarms().triggeredAlarmNames();
        List<String> hooks = hooks(deployment, "FAILED", "TIMED_OUT").toList();
        Cause cause = Cause.ofAny(reasons);
        if (!alarms.isEmpty()) {
            return Finding.ofEvent(
                    Cause.ALARM_TRIGGERED, "alarm " + String.join(", ", alarms) + stage + ": " + why, now);
        }
        if (!hooks.isEmpty() && cause != Cause.CIRCUIT_BREAKER) {
            return Finding.ofEvent(Cause.HOOK_FAILED, String.join(", ", hooks) + stage + ": " + why, now);
        }
        return Finding.ofEvent(cause.kind() == Cause.Kind.ECS_VERDICT ? cause : Cause.ROLLED_BACK, why, now);
    }

    /** When the stage is unknown, a deployment that has stages is taken to be paused unless tasks are starting or stopping. */
    private static boolean seemsPaused(RolloutView view) {
        boolean mayAwaitAHook = view.snapshot().serviceDeployment().isEmpty()
                && hasHooks(view.service())
                && view.pending() == 0
                && view.events().latest(Cause.Kind.PLACEMENT).isEmpty();
        return applyTo(view.service())
                && (view.hasEnoughRunning() || mayAwaitAHook)
                && !view.ecsHasCompleted()
                && !view.isDraining();
    }

    private static boolean hasHooks(Service service) {
        return service.deploymentConfiguration() != null
                && !service.deploymentConfiguration().lifecycleHooks().isEmpty();
    }

    private static Stream<String> hooks(ServiceDeployment deployment, String... statuses) {
        return deployment.lifecycleHookDetails().stream()
                .filter(hook -> List.of(statuses).contains(String.valueOf(hook.statusAsString())))
                .map(hook -> hook.targetArn() == null
                        ? "pause hook " + hook.hookId()
                        : "hook " + Arns.nameOf(hook.targetArn()).replaceFirst("^arn:.*:function:", ""));
    }
}
