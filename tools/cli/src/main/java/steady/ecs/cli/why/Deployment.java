package steady.ecs.cli.why;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import lombok.With;
import software.amazon.awssdk.services.ecs.model.ServiceRevision;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.TaskGroup;

/**
 * A deployment as far as ECS still knows it.
 *
 * @param id such as ecs-svc/123; empty for a deleted service, of which only tasks and events are left
 * @param taskDefinition null if nothing shows it
 * @param revision present if the service deployment API has it
 */
record Deployment(
        Optional<String> id,
        String taskDefinition,
        Instant beganAt,
        @With Optional<ServiceRevision> revision) {
    static Deployment of(TaskGroup group) {
        return new Deployment(Optional.of(group.id()), group.taskDefinition(), group.createdAt(), Optional.empty());
    }

    String describe() {
        return id.orElse("The last one")
                + (taskDefinition == null ? "" : ", of task definition " + Arns.nameOf(taskDefinition))
                + (beganAt == null ? "" : ", begun at " + beganAt.truncatedTo(ChronoUnit.SECONDS));
    }
}
