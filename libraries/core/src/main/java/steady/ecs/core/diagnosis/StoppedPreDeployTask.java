package steady.ecs.core.diagnosis;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import software.amazon.awssdk.services.ecs.model.TaskStopCode;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.PreDeployTasks;
import steady.ecs.core.model.Text;

/** Judges a pre-deploy task that has stopped. Where ECS leaves a doubt, its command has begun and has not succeeded. */
final class StoppedPreDeployTask {
    private final Task task;
    private final Finding.TaskRef ref;
    private final Optional<Container> container;

    /** Why the task stopped, as for any other. */
    private final Finding stop;

    StoppedPreDeployTask(Task task, String containerName, Optional<TaskDefinition> definition, Instant now) {
        this.task = task;
        this.ref = new Finding.TaskRef(Arns.nameOf(task.taskArn()), containerName, null);
        this.container = task.containers().stream()
                .filter(each -> containerName.equals(each.name()))
                .findFirst();
        this.stop = new StopClassifier(definition)
                .classify(task)
                .map(StoppedTask::finding)
                .orElseGet(() -> Finding.ofTask(Cause.UNKNOWN, stoppedReason(), now, ref));
    }

    PreDeployResult result() {
        if (stoppedReason().equals(PreDeployTasks.TIMEOUT_REASON)) {
            String state = task.startedAt() == null ? "not started" : "still running";
            return failed(
                    Cause.PRE_DEPLOY_TIMED_OUT, state + " after " + Text.duration(PreDeployTasks.timeoutOf(task)));
        }
        // A program that is sent SIGTERM can exit with 0 although its work is half done.
        if (stop.is(Cause.Kind.BENIGN)) {
            Finding interruption = finding(Cause.PRE_DEPLOY_INTERRUPTED, stoppedReason());
            return stop.cause() == Cause.SPOT_INTERRUPTION && neverBegan()
                    ? new PreDeployResult.NeverBegan(interruption)
                    : new PreDeployResult.Failed(interruption);
        }
        return neverBegan()
                ? new PreDeployResult.NeverBegan(stop)
                : exitCode().map(this::afterExit).orElseGet(this::withoutExitCode);
    }

    private PreDeployResult afterExit(int code) {
        boolean failedToStart = task.stopCode() == TaskStopCode.TASK_FAILED_TO_START;
        if (code == 0 && !failedToStart) {
            return new PreDeployResult.Succeeded();
        }
        boolean wasSignalled = code == ContainerWait.SIGTERM || code == ContainerWait.SIGKILL;
        if (!wasSignalled && !failedToStart && stop.cause() != Cause.OUT_OF_MEMORY) {
            // ECS then stops the other containers, so their exit codes say nothing.
            return failed(Cause.EXITED, "exit code " + code);
        }
        return stop.cause() == Cause.COMPLETED
                ? failed(Cause.PRE_DEPLOY_INTERRUPTED, "another essential container exited first")
                : new PreDeployResult.Failed(stop);
    }

    private PreDeployResult withoutExitCode() {
        return stop.cause() == Cause.UNKNOWN || stop.cause() == Cause.EXITED || stop.cause() == Cause.COMPLETED
                ? failed(Cause.PRE_DEPLOY_OUTCOME_UNKNOWN, "ECS gave no exit code, and says: " + stoppedReason())
                : new PreDeployResult.Failed(stop);
    }

    /** A container can run while its task is PENDING. One that could not be started has a runtime id too, and a reason. */
    private boolean neverBegan() {
        Cause cause = stop.cause();
        boolean hasReasonNotToStart = cause.kind() == Cause.Kind.PERMANENT || cause.kind() == Cause.Kind.MAY_HEAL;
        return task.startedAt() == null
                && exitCode().isEmpty()
                && (task.stopCode() != null || cause != Cause.UNKNOWN)
                && container
                        .map(each -> each.runtimeId() == null || (each.reason() != null && hasReasonNotToStart))
                        .orElse(true);
    }

    private Optional<Integer> exitCode() {
        return container.filter(each -> !TaskContainers.gaveUpWaiting(each)).map(Container::exitCode);
    }

    private String stoppedReason() {
        return Objects.requireNonNullElse(task.stoppedReason(), "no reason");
    }

    private PreDeployResult failed(Cause cause, String quote) {
        return new PreDeployResult.Failed(finding(cause, quote));
    }

    private Finding finding(Cause cause, String quote) {
        return Finding.ofTask(cause, quote, stop.at(), ref);
    }
}
