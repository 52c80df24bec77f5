package steady.ecs.core.diagnosis;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Tasks;
import steady.ecs.core.model.Text;

/** Works out why a task stopped, from its stop code, its stopped reason and the states of its containers. */
@RequiredArgsConstructor
public final class StopClassifier {
    /** These stop codes decide the cause, whatever text comes with them. */
    private static final Map<String, Cause> BY_STOP_CODE = Map.of(
            "UserInitiated", Cause.USER_STOPPED,
            "SpotInterruption", Cause.SPOT_INTERRUPTION,
            "TerminationNotice", Cause.SPOT_INTERRUPTION,
            "InfrastructureHealth", Cause.HOST_LOST);

    private static final String FAILED_TO_START = "Task failed to start";
    private static final int IMAGE_LIMIT = 250;

    /** Says which containers are essential, and which depend on which. */
    private final Optional<TaskDefinition> definition;

    /** Many tasks stop with the same text, so each text is matched against the table only once. */
    private final Map<String, Cause> causes = new HashMap<>();

    /** Empty for a task that has not been told to stop, or that lacks the times of its launch and its stop. */
    public Optional<StoppedTask> classify(Task task) {
        Optional<Instant> at = stoppingTime(task);
        if (!Tasks.isToldToStop(task) || at.isEmpty() || task.createdAt() == null) {
            return Optional.empty();
        }
        TaskContainers containers = new TaskContainers(task, definition);
        Optional<String> stoppedReason =
                Optional.ofNullable(task.stoppedReason()).filter(text -> !text.contains(TaskContainers.GUARD_DUTY));
        Cause ofTask = stoppedReason
                .map(this::causeIn)
                .orElse("EssentialContainerExited".equals(task.stopCodeAsString()) ? Cause.EXITED : Cause.UNKNOWN);
        FailedContainer failed = new FailedContainer(containers, task.startedAt() != null, ofTask, this::causeIn);
        List<String> texts =
                Stream.concat(failed.reason().stream(), stoppedReason.stream()).toList();
        Cause cause = BY_STOP_CODE.getOrDefault(String.valueOf(task.stopCodeAsString()), causeOf(ofTask, failed));
        var ref = new Finding.TaskRef(
                Arns.nameOf(task.taskArn()), failed.nameFor(cause).orElse(null), imageOf(containers, texts, failed));
        Finding finding = Finding.ofTask(cause, quote(cause, texts, failed), at.get(), ref);
        Duration run = task.startedAt() == null ? null : Duration.between(task.startedAt(), at.get());
        return Optional.of(new StoppedTask(finding, task.createdAt(), run, task.availabilityZone()));
    }

    private Cause causeIn(String text) {
        return causes.computeIfAbsent(text, Cause::of);
    }

    private static Optional<Instant> stoppingTime(Task task) {
        return Stream.of(task.stoppingAt(), task.executionStoppedAt(), task.stoppedAt())
                .filter(Objects::nonNull)
                .findFirst();
    }

    private Cause causeOf(Cause ofTask, FailedContainer failed) {
        Cause cause = failed.reason()
                .map(this::causeIn)
                .filter(ofContainer -> ofContainer.compareTo(ofTask) < 0)
                .orElse(ofTask);
        return switch (cause.kind()) {
            // ECS stops the tasks of a deployment that it has failed. Such a stop is an effect of the failure.
            case ECS_VERDICT -> Cause.SCALE_IN;
            // These rows are about events. A task that stops with their words has still failed.
            case MISCONFIGURED, NOTICE -> Cause.UNKNOWN;
            default -> failed.refine(cause);
        };
    }

    private String quote(Cause cause, List<String> texts, FailedContainer failed) {
        Optional<String> exit = failed.exitCode().map(code -> "exit code " + code);
        Stream<String> unexplained = texts.stream().distinct().filter(text -> causeIn(text) == Cause.UNKNOWN);
        Stream<String> parts =
                switch (cause) {
                    case EXITED, COMPLETED ->
                        Stream.of(
                                        exit.or(() -> Optional.of("an essential container exited")),
                                        failed.reason(),
                                        failed.otherCrash())
                                .flatMap(Optional::stream);
                    case OUT_OF_MEMORY -> Stream.concat(exit.stream(), Stream.of("out of memory"));
                    case UNKNOWN -> Stream.concat(exit.stream(), texts.stream().distinct());
                    case DEPENDENCY_UNMET, PROXY_UNHEALTHY ->
                        failed.unmetWait()
                                .map(wait -> Stream.concat(
                                        Stream.of(wait.describe()),
                                        unexplained.filter(text -> !text.equals(FAILED_TO_START))))
                                .orElseGet(texts::stream);
                    default ->
                        texts.stream().filter(text -> causeIn(text) == cause).limit(1);
                };
        String quote = parts.collect(Collectors.joining(", "));
        return quote.isEmpty() ? "ECS gave no reason" : quote;
    }

    /** The image that the error is about. Fargate puts a pull error on the task, so only its text names the image. */
    private static String imageOf(TaskContainers containers, List<String> texts, FailedContainer failed) {
        return containers.all().stream()
                .map(Container::image)
                .filter(image -> image != null && texts.stream().anyMatch(text -> text.contains(image)))
                .max(Comparator.comparingInt(String::length))
                .or(() -> failed.container()
                        .filter(only ->
                                only.reason() != null || containers.all().size() == 1)
                        .map(Container::image))
                .map(image -> Text.clip(image, IMAGE_LIMIT))
                .orElse(null);
    }
}
