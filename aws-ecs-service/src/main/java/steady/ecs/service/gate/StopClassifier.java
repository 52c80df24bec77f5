package steady.ecs.service.gate;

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
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.HealthStatus;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.aws.Tasks;

/** Works out why tasks stopped, from their stop codes, their reasons and their containers'. */
public final class StopClassifier {
    /** Stop codes that settle the matter, whatever text came with them. */
    private static final Map<String, Cause> BY_STOP_CODE = Map.of(
            "UserInitiated", Cause.USER_STOPPED,
            "SpotInterruption", Cause.SPOT_INTERRUPTION,
            "TerminationNotice", Cause.SPOT_INTERRUPTION,
            "InfrastructureHealth", Cause.HOST_LOST);

    private static final int SIGKILL = 137;
    private static final int SIGTERM = 143;

    private final Optional<TaskDefinition> definition;

    /** Tasks that fail alike say the same, so each text goes through the table once. */
    private final Map<String, Cause> causes = new HashMap<>();

    /** @param definition tells essential containers from the others; without it all are taken to be */
    public StopClassifier(Optional<TaskDefinition> definition) {
        this.definition = definition;
    }

    /** Empty for a task that is still wanted, or that lacks the timestamps to be evidence. */
    public Optional<StoppedTask> of(Task task) {
        Optional<Instant> at = stoppingTime(task);
        if (!Tasks.isToldToStop(task) || at.isEmpty() || task.createdAt() == null) {
            return Optional.empty();
        }
        Optional<Container> culprit = task.containers().stream()
                .filter(container -> task.startedAt() == null || isEssential(container))
                .max(Comparator.comparingInt(this::suspicion));
        List<String> texts = Stream.concat(culprit.map(Container::reason).stream(), Stream.of(task.stoppedReason()))
                .filter(Objects::nonNull)
                .toList();
        Cause cause = causeOf(task, texts, culprit);
        Finding finding = Finding.of(
                cause,
                quote(cause, texts, culprit),
                at.get(),
                Arns.nameOf(task.taskArn()),
                culprit.map(Container::name).orElse(null),
                imageOf(task, texts, culprit));
        Duration run = task.startedAt() == null ? null : Duration.between(task.startedAt(), at.get());
        return Optional.of(new StoppedTask(finding, task.createdAt(), run, task.availabilityZone()));
    }

    private Cause lookUp(String text) {
        return causes.computeIfAbsent(text, Cause::of);
    }

    private static Optional<Instant> stoppingTime(Task task) {
        return Stream.of(task.stoppingAt(), task.executionStoppedAt(), task.stoppedAt())
                .filter(Objects::nonNull)
                .findFirst();
    }

    private Cause causeOf(Task task, List<String> texts, Optional<Container> culprit) {
        String code = String.valueOf(task.stopCodeAsString());
        Cause cause = BY_STOP_CODE.getOrDefault(code, Cause.of(texts, this::lookUp));
        if (cause == Cause.UNKNOWN && code.equals("EssentialContainerExited") && texts.isEmpty()) {
            cause = Cause.EXITED;
        }
        if (cause.kind() == Cause.Kind.ECS_VERDICT) {
            // ECS stops the tasks of a deployment that it has given up on. They are not why it gave up.
            return Cause.SCALE_IN;
        }
        boolean exitedCleanly = culprit.map(Container::exitCode).equals(Optional.of(0));
        return cause == Cause.EXITED && exitedCleanly ? Cause.COMPLETED : cause;
    }

    /** When one container ends a task ECS signals the rest, so an exit by signal is the least likely to be the cause. */
    private int suspicion(Container container) {
        if (container.reason() != null) {
            return lookUp(container.reason()) == Cause.UNKNOWN ? 6 : 7;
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

    private String quote(Cause cause, List<String> texts, Optional<Container> culprit) {
        Optional<String> exit = culprit.map(Container::exitCode).map(code -> "exit code " + code);
        List<String> parts = new ArrayList<>();
        switch (cause) {
            case EXITED, COMPLETED -> {
                parts.add(exit.orElse("an essential container exited"));
                culprit.map(Container::reason).ifPresent(parts::add);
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
                texts.stream().filter(text -> lookUp(text) == cause).findFirst().ifPresent(parts::add);
        }
        return parts.isEmpty() ? "ECS gave no reason" : String.join(", ", parts);
    }

    /** The image that the error is about: on Fargate the error is the task's, and only its text tells. */
    private static String imageOf(Task task, List<String> texts, Optional<Container> culprit) {
        return task.containers().stream()
                .map(Container::image)
                .filter(image -> image != null && texts.stream().anyMatch(text -> text.contains(image)))
                .max(Comparator.comparingInt(String::length))
                .or(() -> culprit.filter(only ->
                                only.reason() != null || task.containers().size() == 1)
                        .map(Container::image))
                .orElse(null);
    }
}
