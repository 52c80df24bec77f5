package steady.ecs.core.diagnosis;

import java.time.Instant;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.model.PreDeployTasks;
import steady.ecs.core.model.Tasks;

/** What has become of a pre-deploy task. */
public sealed interface PreDeployResult {
    record Unfinished() implements PreDeployResult {}

    record Succeeded() implements PreDeployResult {}

    /** The command is known not to have begun, so another task may be launched. */
    record NeverBegan(Finding finding) implements PreDeployResult {}

    /** The command has begun, or may have, or someone did not want it to. */
    record Failed(Finding finding) implements PreDeployResult {}

    /** Why the task failed, if it has. */
    default Optional<Finding> failure() {
        if (this instanceof NeverBegan never) {
            return Optional.of(never.finding());
        }
        return this instanceof Failed failed ? Optional.of(failed.finding()) : Optional.empty();
    }

    /** For a caller that did not launch the task, and goes by its marks. */
    static PreDeployResult of(Task task, Optional<TaskDefinition> definition, Instant now) {
        return of(task, PreDeployTasks.containerOf(task).orElse(""), definition, now);
    }

    /** Takes the name of the container whose exit code decides. */
    static PreDeployResult of(Task task, String container, Optional<TaskDefinition> definition, Instant now) {
        return Tasks.hasStopped(task)
                ? new StoppedPreDeployTask(task, container, definition, now).result()
                : new Unfinished();
    }
}
