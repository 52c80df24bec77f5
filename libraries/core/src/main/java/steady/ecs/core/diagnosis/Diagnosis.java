package steady.ecs.core.diagnosis;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import lombok.With;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;

/**
 * A finding, with all that is known around it.
 *
 * @param failedTasks how many of the rollout's tasks have failed, for any cause
 * @param over the time since the first of those was launched
 * @param containers the containers of the task definition, or none if it could not be read
 * @param targetHealth the load balancer's reason for calling a task's target unhealthy
 */
public record Diagnosis(
        Finding finding,
        int failedTasks,
        Duration over,
        String taskDefinition,
        List<ContainerDefinition> containers,
        Optional<String> targetHealth,
        @With Optional<LogTail> logTail) {

    /** The last lines of a container's log, or the code of the error that reading it gave. */
    public record LogTail(List<String> lines, Optional<String> errorCode) {}

    /** Where the failed container's log is. Only a container that ran has written one. */
    public Optional<LogLocation> logs() {
        return finding.task()
                .filter(task -> finding.is(Cause.Kind.CRASH))
                .flatMap(task -> containers.stream()
                        .filter(container -> container.name().equals(task.container()))
                        .findFirst()
                        .flatMap(container -> LogLocation.of(container, task.id())));
    }

    /** The failed container's image or, failing that, the images of the task definition that ECS's words name. */
    public List<String> images() {
        return finding.task()
                .map(Finding.TaskRef::image)
                .map(List::of)
                .orElseGet(() ->
                        ofContainers(each -> Optional.ofNullable(each.image()).filter(finding.quote()::contains)));
    }

    public List<String> logGroups() {
        return ofContainers(each -> LogLocation.of(each, "").map(LogLocation::group));
    }

    private List<String> ofContainers(Function<ContainerDefinition, Optional<String>> value) {
        return containers.stream()
                .flatMap(container -> value.apply(container).stream())
                .distinct()
                .toList();
    }
}
