package steady.ecs.simulator.scenario;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import lombok.AccessLevel;
import lombok.With;

/**
 * What becomes of one task. Start from a factory method and refine the result.
 *
 * @param slowPull time added to the image pull
 * @param drain time in DEACTIVATING, in place of the deregistration delay
 * @param slowStop time added to STOPPING
 * @param protection how long the task protects itself from scale-in, from when it reaches RUNNING
 * @param container the container at fault; by default the first essential one
 * @param log what that container writes before it ends; by default a few lines if it crashes
 */
@With(AccessLevel.PRIVATE)
public record TaskOutcome(
        Kind kind,
        Duration slowPull,
        Optional<Duration> drain,
        Duration slowStop,
        Optional<Duration> protection,
        Optional<String> container,
        List<String> log,
        Set<Flag> flags) {

    public static final String OUT_OF_MEMORY = "OutOfMemoryError: Container killed due to memory usage";

    /** Whether the task starts, and how it ends. */
    public sealed interface Kind {}

    public record Runs() implements Kind {}

    public record NotLaunched(String event) implements Kind {}

    public record FailsToStart(String reason, Shown shown) implements Kind {}

    /** Without an exit code, the container that the others wait for is running and unhealthy. */
    public record HeldUp(Optional<Integer> exitCode) implements Kind {}

    public record Exits(int code, Optional<String> reason, Duration lifetime) implements Kind {}

    public record ExitsBeforeRunning(int code) implements Kind {}

    /** The reason is what a target group gives for a failed check. */
    public record Unhealthy(Check check, Optional<Duration> healthyFor, Optional<String> reason) implements Kind {}

    public record NotRegistered(String error) implements Kind {}

    public record Interrupted(Optional<String> stopCode, String reason, Duration lifetime) implements Kind {}

    public record SidecarExits(int code, Duration lifetime) implements Kind {}

    /** Where ECS shows why a task did not start. */
    public enum Shown {
        /** On the task under Fargate, on the container elsewhere. */
        AS_USUAL,
        ON_TASK,
        ON_CONTAINER
    }

    /** A kind of health check. */
    public enum Check {
        CONTAINER,
        LOAD_BALANCER
    }

    /** Rare behaviours that can be added to any outcome. */
    public enum Flag {
        /** An instance joins for this task if none has room. */
        BRINGS_AN_INSTANCE,
        /** GuardDuty adds its agent to the task, which cannot pull it and runs without it. */
        GUARDDUTY_AGENT_FAILS,
        /** The event of an unplaceable task is repeated every five minutes instead of being suppressed. */
        REPEATS_ITS_EVENT,
        /** Deleting the service leaves the task running. */
        OUTLIVES_ITS_SERVICE,
        /** A one-off task runs until it is stopped, instead of exiting with 0. */
        HANGS
    }

    public static TaskOutcome runs() {
        return of(new Runs());
    }

    /** No task is made, only this service event. {@code (service NAME)} is put in front unless it has that already. */
    public static TaskOutcome unplaceable(String event) {
        return of(new NotLaunched(event));
    }

    public static TaskOutcome failsToStart(String reason) {
        return failsToStart(reason, Shown.AS_USUAL);
    }

    public static TaskOutcome failsToStart(String reason, Shown shown) {
        return of(new FailsToStart(reason, shown));
    }

    /**
     * The task stays PENDING, because this container runs but never becomes healthy. If the task definition lacks it,
     * it is one that ECS added, such as the Service Connect proxy.
     */
    public static TaskOutcome heldUpByUnhealthy(String container) {
        return of(new HeldUp(Optional.empty())).inContainer(container);
    }

    /** The task stays PENDING, because a container that the others depend on exited with this code. */
    public static TaskOutcome heldUpByExit(String container, int code) {
        return of(new HeldUp(Optional.of(code))).inContainer(container);
    }

    /** An essential container exits this long after the task reached RUNNING. */
    public static TaskOutcome exits(int code, Duration lifetime) {
        return of(new Exits(code, Optional.empty(), lifetime));
    }

    public static TaskOutcome exits(int code, String containerReason, Duration lifetime) {
        return of(new Exits(code, Optional.of(containerReason), lifetime));
    }

    /** The container exits so soon that the task has an exit code but no {@code startedAt}. */
    public static TaskOutcome exitsBeforeRunning(int code) {
        return of(new ExitsBeforeRunning(code));
    }

    public static TaskOutcome outOfMemory(Duration lifetime) {
        return exits(137, OUT_OF_MEMORY, lifetime);
    }

    /** The task fails this check, whether or not its service declares one. */
    public static TaskOutcome neverHealthy(Check check) {
        return of(new Unhealthy(check, Optional.empty(), Optional.empty()));
    }

    public static TaskOutcome turnsUnhealthy(Check check, Duration healthyFor) {
        return of(new Unhealthy(check, Optional.of(healthyFor), Optional.empty()));
    }

    /** The task never passes its target group's check, for this reason. */
    public static TaskOutcome unhealthyTarget(String reason) {
        return of(new Unhealthy(Check.LOAD_BALANCER, Optional.empty(), Optional.of(reason)));
    }

    /** The target group refuses the task with this error, and the task is stopped. */
    public static TaskOutcome notRegistered(String error) {
        return of(new NotRegistered(error));
    }

    public static TaskOutcome spotInterrupted(Duration lifetime) {
        return stopped(Optional.of("SpotInterruption"), "Your Spot Task was interrupted.", lifetime);
    }

    /** Something outside the task stops it, such as host maintenance. */
    public static TaskOutcome stopped(Optional<String> stopCode, String reason, Duration lifetime) {
        return of(new Interrupted(stopCode, reason, lifetime));
    }

    /** The first non-essential container exits, if there is one, and the task runs on. */
    public static TaskOutcome sidecarExits(int code, Duration lifetime) {
        return of(new SidecarExits(code, lifetime));
    }

    private static TaskOutcome of(Kind kind) {
        return new TaskOutcome(
                kind,
                Duration.ZERO,
                Optional.empty(),
                Duration.ZERO,
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Set.of());
    }

    /** Delays the start, or the failure to start. */
    public TaskOutcome pullingFor(Duration duration) {
        return withSlowPull(duration);
    }

    public TaskOutcome drainingFor(Duration duration) {
        return withDrain(Optional.of(duration));
    }

    public TaskOutcome stoppingFor(Duration duration) {
        return withSlowStop(duration);
    }

    public TaskOutcome protectedFor(Duration duration) {
        return withProtection(Optional.of(duration));
    }

    public TaskOutcome inContainer(String name) {
        return withContainer(Optional.of(name));
    }

    public TaskOutcome logging(String... lines) {
        return withLog(List.of(lines));
    }

    public TaskOutcome with(Flag flag) {
        Set<Flag> all = EnumSet.of(flag);
        all.addAll(flags);
        return withFlags(Set.copyOf(all));
    }

    /** Whether the task gets far enough to learn its images' digests. */
    public boolean findsItsImages() {
        return !(kind instanceof FailsToStart failure)
                || failure.reason().matches("(?s)Cannot(Start|Create)ContainerError.*");
    }
}
