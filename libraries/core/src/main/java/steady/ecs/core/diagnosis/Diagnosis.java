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
 * @param logRequested whether LogLines is set
 * @param check what a live check found that explains the finding
 */
public record Diagnosis(
        Finding finding,
        int failedTasks,
        Duration over,
        String taskDefinition,
        List<ContainerDefinition> containers,
        Optional<String> targetHealth,
        @With Optional<LogTail> logTail,
        @With boolean logRequested,
        @With Optional<CheckFinding> check) {

    /** A diagnosis for which no log has been asked, and no check run. */
    public Diagnosis(
            Finding finding,
            int failedTasks,
            Duration over,
            String taskDefinition,
            List<ContainerDefinition> containers,
            Optional<String> targetHealth) {
        this(
                finding,
                failedTasks,
                over,
                taskDefinition,
                containers,
                targetHealth,
                Optional.empty(),
                false,
                Optional.empty());
    }

    /** The last lines of a container's log, or the code of the error that reading it gave. */
    public record LogTail(List<String> lines, Optional<String> errorCode) {
        /**
         * A command that cannot be run often shows only in the log. A program may also log that it could not find or run
         * another, so those two causes count only if the container wrote nothing else.
         */
        Optional<Cause> cause() {
            return lines.stream()
                    .map(Cause::of)
                    .filter(cause -> cause == Cause.EXECUTABLE_FORMAT
                            || (lines.size() == 1
                                    && (cause == Cause.ENTRY_POINT_NOT_EXECUTABLE
                                            || cause == Cause.ENTRY_POINT_NOT_FOUND)))
                    .findFirst();
        }
    }

    /** The cause's fix, with its placeholders. For a container that exited, its log can give a better one. */
    public String fix() {
        Cause cause = finding.cause();
        boolean logLinesIsSet = logRequested || logTail.isPresent();
        return logTail.filter(tail -> cause == Cause.EXITED || cause == Cause.DEPENDENCY_UNMET)
                .flatMap(LogTail::cause)
                .map(Cause::fix)
                .orElseGet(() -> cause == Cause.EXITED && logLinesIsSet ? fixWithLogLinesSet() : cause.fix());
    }

    private String fixWithLogLinesSet() {
        boolean cannotBeQuoted =
                !containers.isEmpty() && logs().map(LogLocation::stream).isEmpty();
        return "Look at the container's log."
                + (cannotBeQuoted ? " Only that of the awslogs driver with a stream prefix is quoted here." : "");
    }

    /** The container whose reason this is, if the cause's headline has no place for it. */
    public Optional<String> containerNotInHeadline() {
        // A load balancer fails the whole task. The container is recorded only to find its log.
        return finding.task()
                .filter(task -> !finding.cause().namesContainer() && finding.cause() != Cause.TARGET_UNHEALTHY)
                .map(Finding.TaskRef::container);
    }

    /** Where the failed container's log is. Only a container that ran has written one. */
    public Optional<LogLocation> logs() {
        return finding.task()
                .filter(task -> finding.is(Cause.Kind.CRASH)
                        || finding.is(Cause.Kind.PRE_DEPLOY)
                        || finding.cause() == Cause.DEPENDENCY_UNMET)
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
