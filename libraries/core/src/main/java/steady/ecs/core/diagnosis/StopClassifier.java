package steady.ecs.core.diagnosis;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.HealthStatus;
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

    private static final int SIGKILL = 137;
    private static final int SIGTERM = 143;
    private static final int IMAGE_LIMIT = 250;

    /** Says which containers are essential. Without it, all of them are taken to be. */
    private final Optional<TaskDefinition> definition;

    /** Many tasks stop with the same text, so each text is matched against the table only once. */
    private final Map<String, Cause> causes = new HashMap<>();

    /** Empty for a task that has not been told to stop, or that lacks the times of its launch and its stop. */
    public Optional<StoppedTask> classify(Task task) {
        Optional<Instant> at = stoppingTime(task);
        if (!Tasks.isToldToStop(task) || at.isEmpty() || task.createdAt() == null) {
            return Optional.empty();
        }
        Optional<Container> failed = task.containers().stream()
                .filter(container -> task.startedAt() == null || isEssential(container))
                .max(Comparator.comparingInt(this::likelihood));
        List<String> texts = Stream.concat(failed.map(Container::reason).stream(), Stream.of(task.stoppedReason()))
                .filter(Objects::nonNull)
                .toList();
        Cause cause = causeOf(task, texts, failed);
        String container = failed.map(Container::name).orElse(null);
        var ref = new Finding.TaskRef(Arns.nameOf(task.taskArn()), container, imageOf(task, texts, failed));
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

    private Cause causeOf(Task task, List<String> texts, Optional<Container> failed) {
        String code = String.valueOf(task.stopCodeAsString());
        Cause cause = BY_STOP_CODE.getOrDefault(code, Cause.of(texts, this::causeIn));
        if (cause == Cause.UNKNOWN && code.equals("EssentialContainerExited") && texts.isEmpty()) {
            cause = Cause.EXITED;
        }
        if (cause.kind() == Cause.Kind.ECS_VERDICT) {
            // ECS stops the tasks of a deployment that it has failed. Such a stop is an effect of the failure.
            return Cause.SCALE_IN;
        }
        boolean exitedCleanly = failed.map(Container::exitCode).equals(Optional.of(0));
        return cause == Cause.EXITED && exitedCleanly ? Cause.COMPLETED : cause;
    }

    /**
     * Ranks a container by how likely it is to have caused the stop. When one container ends a task, ECS sends the others
     * SIGTERM and then SIGKILL, so those exit codes rank low.
     */
    private int likelihood(Container container) {
        if (container.reason() != null) {
            return causeIn(container.reason()) == Cause.UNKNOWN ? 6 : 7;
        } else if (container.healthStatus() == HealthStatus.UNHEALTHY) {
            return 5;
        } else if (container.exitCode() == null) {
            return 0;
        }
        return switch (container.exitCode()) {
            case SIGTERM -> 1;
            case 0 -> 2;
            case SIGKILL -> 3;
            default -> 4;
        };
    }

    private boolean isEssential(Container container) {
        return definition.stream()
                .flatMap(known -> known.containerDefinitions().stream())
                .noneMatch(each -> each.name().equals(container.name()) && Boolean.FALSE.equals(each.essential()));
    }

    private String quote(Cause cause, List<String> texts, Optional<Container> failed) {
        Optional<String> exit = failed.map(Container::exitCode).map(code -> "exit code " + code);
        List<String> parts = new ArrayList<>();
        switch (cause) {
            case EXITED, COMPLETED -> {
                parts.add(exit.orElse("an essential container exited"));
                failed.map(Container::reason).ifPresent(parts::add);
            }
            case OUT_OF_MEMORY -> {
                exit.ifPresent(parts::add);
                parts.add("out of memory");
            }
            case UNKNOWN -> {
                exit.ifPresent(parts::add);
                parts.addAll(texts.stream().distinct().toList());
            }
            default ->
                texts.stream()
                        .filter(text -> causeIn(text) == cause)
                        .findFirst()
                        .ifPresent(parts::add);
        }
        return parts.isEmpty() ? "ECS gave no reason" : String.join(", ", parts);
    }

    /** The image that the error is about. Fargate puts a pull error on the task, so only its text names the image. */
    private static String imageOf(Task task, List<String> texts, Optional<Container> failed) {
        return task.containers().stream()
                .map(Container::image)
                .filter(image -> image != null && texts.stream().anyMatch(text -> text.contains(image)))
                .max(Comparator.comparingInt(String::length))
                .or(() -> failed.filter(only ->
                                only.reason() != null || task.containers().size() == 1)
                        .map(Container::image))
                .map(image -> Text.clip(image, IMAGE_LIMIT))
                .orElse(null);
    }
}
