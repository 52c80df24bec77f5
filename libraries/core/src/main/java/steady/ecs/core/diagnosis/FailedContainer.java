package steady.ecs.core.diagnosis;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.HealthStatus;

/** The container that is likeliest to have stopped a task. */
final class FailedContainer {
    /** What a container shows, the weakest first. When one container ends a task, ECS sends the others SIGTERM and then SIGKILL. */
    private enum Evidence {
        NONE,
        SIGTERM,
        CLEAN_EXIT,
        SIGKILL,
        FAILED_BUT_NOT_ESSENTIAL,
        AWAITED,
        ERROR_EXIT,
        UNHEALTHY,
        UNKNOWN_REASON,
        KNOWN_REASON
    }

    private final TaskContainers containers;
    private final boolean taskStarted;
    private final Cause ofTask;
    private final Function<String, Cause> causeIn;
    private final Optional<ContainerWait> unmetWait;
    private final Optional<Container> container;

    /** @param ofTask the cause in the task's own stopped reason */
    FailedContainer(TaskContainers containers, boolean taskStarted, Cause ofTask, Function<String, Cause> causeIn) {
        this.containers = containers;
        this.taskStarted = taskStarted;
        this.ofTask = ofTask;
        this.causeIn = causeIn;
        unmetWait = taskStarted ? Optional.empty() : firstUnmetWait();
        container = suspects()
                .max(Comparator.comparing(this::evidence)
                        .thenComparing(containers::isEssential)
                        .thenComparing(
                                each -> containers.dependentsOf(each).findAny().isEmpty()));
    }

    Optional<Container> container() {
        return container;
    }

    Optional<String> reason() {
        return container.map(Container::reason);
    }

    Optional<Integer> exitCode() {
        return container.map(Container::exitCode);
    }

    /** Present if another container never started because it was waiting for this one. */
    Optional<ContainerWait> unmetWait() {
        return container.filter(this::isAwaited).flatMap(awaited -> unmetWait);
    }

    /** A cause that ECS's words leave open, made exact by what this container did. */
    Cause refine(Cause cause) {
        boolean endedTheTask = cause == Cause.EXITED
                && container.filter(containers::isEssential).isPresent();
        if (cause == Cause.UNKNOWN || cause == Cause.DEPENDENCY_UNMET || (cause == Cause.EXITED && !endedTheTask)) {
            return unmetWait().map(ContainerWait::cause).orElse(cause);
        } else if (cause == Cause.CONTAINER_UNHEALTHY
                && container.filter(TaskContainers::isProxy).isPresent()) {
            return Cause.PROXY_UNHEALTHY;
        }
        boolean finished =
                endedTheTask && exitCode().equals(Optional.of(0)) && unmetWait().isEmpty();
        return finished ? Cause.COMPLETED : cause;
    }

    /** The container's name, unless the cause is the whole task's, or nothing tells this container from the others. */
    Optional<String> nameFor(Cause cause) {
        Predicate<Container> isTheOne;
        if (cause.kind() == Cause.Kind.CRASH || cause == Cause.DEPENDENCY_UNMET) {
            isTheOne = each -> taskStarted || containers.all().size() == 1 || evidence(each) != Evidence.NONE;
        } else if (cause == Cause.UNKNOWN) {
            isTheOne = each -> evidence(each).compareTo(Evidence.SIGKILL) > 0;
        } else {
            isTheOne = each -> (each.reason() != null && causeIn.apply(each.reason()) == cause)
                    || (cause.namesContainer() && containers.all().size() == 1);
        }
        return container
                .filter(isTheOne.and(each -> !TaskContainers.gaveUpWaiting(each)))
                .map(Container::name);
    }

    /** Another essential container that exited with an error. ECS does not say which of the two did so first. */
    Optional<String> otherCrash() {
        return containers.all().stream()
                .filter(other -> !container.equals(Optional.of(other)) && containers.isEssential(other))
                .filter(other -> evidence(other) == Evidence.ERROR_EXIT)
                .findFirst()
                .map(other -> "and \"" + other.name() + "\" exited with " + other.exitCode());
    }

    /** Only a container that shows something can be blamed. Otherwise the whole task failed before any of them. */
    private Optional<ContainerWait> firstUnmetWait() {
        return ContainerWait.firstInChain(
                        containers.all().stream().flatMap(this::unmetWaitsOf).toList())
                .filter(wait -> TaskContainers.gaveUpWaiting(wait.waiter())
                        || ContainerWait.hasStarted(wait.awaited())
                        || ContainerWait.hasFailed(wait.awaited()));
    }

    private Stream<ContainerWait> unmetWaitsOf(Container waiter) {
        boolean mayHaveWaited =
                TaskContainers.gaveUpWaiting(waiter) || (waiter.reason() == null && !exitedByItself(waiter));
        return containers
                .abandonedWaitOf(waiter)
                .map(Stream::of)
                .orElseGet(() -> containers.waitsOf(waiter).filter(wait -> mayHaveWaited && !wait.isMet()));
    }

    /** A container that is not essential can keep a task from starting, but cannot end one. */
    private Stream<Container> suspects() {
        List<Container> essential =
                containers.all().stream().filter(containers::isEssential).toList();
        if (ofTask == Cause.TARGET_UNHEALTHY && essential.stream().anyMatch(containers::mapsAPort)) {
            return essential.stream().filter(containers::mapsAPort);
        }
        boolean anEssentialOneExited =
                ofTask == Cause.EXITED && essential.stream().anyMatch(FailedContainer::exitedByItself);
        return taskStarted || anEssentialOneExited ? essential.stream() : containers.all().stream();
    }

    private Evidence evidence(Container each) {
        if (isAwaited(each)) {
            Evidence own = ownEvidence(each, false);
            return own.compareTo(Evidence.AWAITED) > 0 ? own : Evidence.AWAITED;
        } else if (TaskContainers.gaveUpWaiting(each)) {
            return Evidence.NONE;
        } else if (!containers.isEssential(each)) {
            return ContainerWait.hasFailed(each) ? Evidence.FAILED_BUT_NOT_ESSENTIAL : Evidence.NONE;
        }
        // ECS stops a container after those that depend on it, and kills it if it misses its stop timeout.
        boolean stoppedLater = ofTask != Cause.CONTAINER_UNHEALTHY
                && containers.dependentsOf(each).anyMatch(ContainerWait::hasStarted);
        return stoppedLater && ContainerWait.wasKilled(each) && !ranOutOfMemory(each)
                ? Evidence.NONE
                : ownEvidence(each, stoppedLater);
    }

    private Evidence ownEvidence(Container each, boolean stoppedLater) {
        if (each.reason() != null) {
            return causeIn.apply(each.reason()) == Cause.UNKNOWN ? Evidence.UNKNOWN_REASON : Evidence.KNOWN_REASON;
        } else if (each.healthStatus() == HealthStatus.UNHEALTHY && !stoppedLater) {
            return Evidence.UNHEALTHY;
        } else if (each.exitCode() == null) {
            return Evidence.NONE;
        }
        return switch (each.exitCode()) {
            case ContainerWait.SIGTERM -> Evidence.SIGTERM;
            case 0 -> Evidence.CLEAN_EXIT;
            case ContainerWait.SIGKILL -> Evidence.SIGKILL;
            default -> Evidence.ERROR_EXIT;
        };
    }

    private boolean ranOutOfMemory(Container each) {
        return (each.reason() == null ? ofTask : causeIn.apply(each.reason())) == Cause.OUT_OF_MEMORY;
    }

    private boolean isAwaited(Container each) {
        return unmetWait.filter(wait -> wait.awaited().equals(each)).isPresent();
    }

    /** The agent gives a container that never ran the exit code of SIGTERM. */
    private static boolean exitedByItself(Container each) {
        return each.exitCode() != null && each.exitCode() != ContainerWait.SIGTERM;
    }
}
