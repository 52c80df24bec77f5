package steady.ecs.service.gate;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.DeploymentConfiguration;
import software.amazon.awssdk.services.ecs.model.DeploymentLifecycleHookDetail;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceDeployment;
import steady.ecs.provider.aws.Arns;

/** What the service deployment API adds: stages, bake times, hooks and alarms. */
public final class DeploymentStages {
    private static final Set<String> ROLLING_BACK =
            Set.of("STOP_REQUESTED", "ROLLBACK_REQUESTED", "ROLLBACK_IN_PROGRESS", "ROLLBACK_SUCCESSFUL");
    private static final Set<String> ABANDONED = Set.of("STOPPED", "ROLLBACK_FAILED");

    /** The stages in which tasks start or stop. In all others ECS waits on purpose. */
    private static final Set<String> WORKING = Set.of("SCALE_UP", "CLEAN_UP");

    private DeploymentStages() {}

    /** Whether the service's deployments have stages, hooks or alarms to follow. */
    public static boolean applyTo(Service service) {
        DeploymentConfiguration settings = service.deploymentConfiguration();
        return settings != null
                && ((settings.strategyAsString() != null && !"ROLLING".equals(settings.strategyAsString()))
                        || !settings.lifecycleHooks().isEmpty()
                        || (settings.alarms() != null
                                && Boolean.TRUE.equals(settings.alarms().enable())));
    }

    /** Whether ECS is taking the service back to its earlier deployment, or has. */
    public static boolean isRollingBack(ServiceDeployment record) {
        return ROLLING_BACK.contains(String.valueOf(record.statusAsString()));
    }

    static boolean hasFailed(ServiceDeployment record) {
        return isRollingBack(record) || ABANDONED.contains(String.valueOf(record.statusAsString()));
    }

    static boolean isOpen(ServiceDeployment record) {
        return List.of("PENDING", "IN_PROGRESS").contains(String.valueOf(record.statusAsString()));
    }

    /** What ECS is waiting for on purpose, if it is. */
    static Optional<String> hold(RolloutView evidence) {
        Optional<ServiceDeployment> record = evidence.snapshot().record();
        Optional<String> hook = record.stream()
                .flatMap(known -> hooks(known, "AWAITING_ACTION", "IN_PROGRESS"))
                .findFirst();
        if (hook.isPresent()) {
            return Optional.of("waiting for " + hook.get() + at(record.get()));
        }
        Optional<String> stage = record.filter(DeploymentStages::isOpen).map(ServiceDeployment::lifecycleStageAsString);
        if (stage.isPresent()) {
            return stage.filter(name -> !WORKING.contains(name)).map(name -> "stage " + name);
        }
        // Without a stage to go by, a service that has any is taken to be in one unless its tasks are on the move.
        boolean idle = evidence.isFull()
                || (record.isEmpty() && hasHooks(evidence) && evidence.pending() == 0 && !evidence.hasPlacementEvent());
        boolean open = evidence.target().filter(TaskGroup::isCompleted).isEmpty();
        return applyTo(evidence.service()) && idle && open && !evidence.isDraining()
                ? Optional.of("ECS has yet to complete the deployment")
                : Optional.empty();
    }

    /** Why ECS ended a deployment, naming the alarm, hook and stage. */
    static Finding failure(ServiceDeployment record, RolloutView evidence) {
        List<String> reasons = Stream.of(
                        record.rollback() == null ? null : record.rollback().reason(), record.statusReason())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        List<String> alarms =
                record.alarms() == null ? List.of() : record.alarms().triggeredAlarmNames();
        List<String> hooks = hooks(record, "FAILED", "TIMED_OUT").toList();
        Cause cause = Cause.of(reasons, Cause::of);
        String culprit = "";
        if (!alarms.isEmpty()) {
            cause = Cause.ALARM_TRIGGERED;
            culprit = "alarm " + String.join(", ", alarms) + at(record) + ": ";
        } else if (!hooks.isEmpty() && cause != Cause.CIRCUIT_BREAKER) {
            cause = Cause.HOOK_FAILED;
            culprit = String.join(", ", hooks) + at(record) + ": ";
        }
        String why = reasons.isEmpty() ? record.statusAsString().toLowerCase(Locale.ROOT) : String.join(" ", reasons);
        return Finding.ofEvent(
                cause.kind() == Cause.Kind.ECS_VERDICT ? cause : Cause.ROLLED_BACK, culprit + why, evidence.now());
    }

    private static boolean hasHooks(RolloutView evidence) {
        DeploymentConfiguration settings = evidence.service().deploymentConfiguration();
        return settings != null && !settings.lifecycleHooks().isEmpty();
    }

    private static Stream<String> hooks(ServiceDeployment record, String... statuses) {
        return record.lifecycleHookDetails().stream()
                .filter(hook -> List.of(statuses).contains(String.valueOf(hook.statusAsString())))
                .map(DeploymentStages::nameOf);
    }

    private static String nameOf(DeploymentLifecycleHookDetail hook) {
        return hook.targetArn() == null
                ? "pause hook " + hook.hookId()
                : "hook " + Arns.nameOf(hook.targetArn()).replaceFirst("^arn:.*:function:", "");
    }

    private static String at(ServiceDeployment record) {
        return record.lifecycleStageAsString() == null ? "" : " at stage " + record.lifecycleStageAsString();
    }
}
