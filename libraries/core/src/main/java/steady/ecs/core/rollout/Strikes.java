package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import lombok.With;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.diagnosis.StoppedTask;
import steady.ecs.core.model.Times;

/**
 * The failed tasks and refused launches of a rollout, summed up in a few values whatever its size. A poll sees only a
 * sample of the stopped tasks, so the counts can be too low, and a verdict late, but never the reverse.
 *
 * @param latest the latest strike, or null. Its time also marks how far the strikes have been counted
 * @param firstLaunchAt when the first failed task was launched, which starts the grace
 * @param fromTasks whether the strikes are failed tasks, and not launches that ECS refused
 * @param ecsFailedTasks the deployment's own failedTasks at the last poll
 * @param anyTaskRan whether any task of the rollout has reached RUNNING
 * @param longestRunSeconds the longest run of a failed task
 * @param longestExitSeconds the longest of those runs that ended in an exit
 * @param lastProofAt when a task of the rollout last became proven
 * @param completedTasks the tasks that have exited with code 0, if AllowCompletion is set
 */
@With
public record Strikes(
        int total,
        Finding latest,
        Instant firstLaunchAt,
        boolean fromTasks,
        int ecsFailedTasks,
        boolean anyTaskRan,
        long longestRunSeconds,
        long longestExitSeconds,
        Instant lastProofAt,
        StrikesSinceProof sinceProof,
        int completedTasks) {

    static final Strikes NONE = new Strikes(0, null, null, false, 0, false, 0, 0, null, StrikesSinceProof.NONE, 0);

    /** ECS itself watches a task without a health check for this long before it counts the task as healthy. */
    private static final Duration SHORTEST_PROOF = Duration.ofSeconds(40);

    private static final Duration LONGEST_POLL_INTERVAL = Duration.ofSeconds(15);

    /** Adds what a poll shows. */
    Strikes after(RolloutView view) {
        List<StoppedTask> failed = view.stoppedTasks().stream()
                .filter(task -> task.cause().isStrike() && !isAllowedCompletion(task, view))
                .toList();
        boolean countsTasks = fromTasks || !failed.isEmpty();
        List<StoppedTask> seen = countsTasks ? failed : refusedLaunches(view);
        List<StoppedTask> added = seen.stream().filter(this::isUncounted).toList();
        long longestRun = longestSeconds(longestRunSeconds, failed.stream());
        Instant proofAt = Times.latest(lastProofAt, latestProof(view, proofAge(longestRun)));
        Instant firstLaunch = seen.stream().map(StoppedTask::launchedAt).reduce(firstLaunchAt, Times::earliest);
        long completions = view.stoppedTasks().stream()
                .filter(task -> isAllowedCompletion(task, view))
                .count();
        return new Strikes(
                Math.max(total + added.size(), seen.size()),
                added.isEmpty() ? latest : added.get(added.size() - 1).finding(),
                firstLaunch,
                countsTasks,
                Math.max(ecsFailedTasks, view.failedTasks()),
                anyTaskRan || showsATaskThatRan(view),
                longestRun,
                longestSeconds(longestExitSeconds, failed.stream().filter(StoppedTask::endedInAnExit)),
                proofAt,
                countSince(proofAt, seen, firstLaunch, view),
                Math.max(completedTasks, (int) completions));
    }

    /** How long a task must run to be proven, when the failed tasks ran for at most this long. */
    static Duration proofAge(long longestSeconds) {
        return Duration.ofSeconds(Math.max(SHORTEST_PROOF.toSeconds(), 2 * longestSeconds));
    }

    /** When the latest strike happened, or null. */
    Instant latestAt() {
        return latest == null ? null : latest.at();
    }

    /** A poll sees only a sample of the stopped tasks. Takes the larger of this sample's count and the running total. */
    private StrikesSinceProof countSince(
            Instant proofAt, List<StoppedTask> seen, Instant firstLaunch, RolloutView view) {
        Instant graceEnd = Objects.requireNonNullElse(firstLaunch, view.now())
                .plus(view.settings().grace());
        int wave = StrikeLimitRule.wave(view.needed(), view.needed());
        List<StoppedTask> relevant = seen.stream()
                .filter(task -> Times.isAfter(task.stoppedAt(), proofAt))
                .toList();
        StrikesSinceProof inSample = StrikesSinceProof.NONE.plus(relevant, graceEnd, wave);
        if (!Objects.equals(proofAt, lastProofAt)) {
            return inSample;
        }
        StrikesSinceProof runningTotal =
                sinceProof.plus(relevant.stream().filter(this::isUncounted).toList(), graceEnd, wave);
        return inSample.count() >= runningTotal.count() ? inSample : runningTotal;
    }

    private boolean isUncounted(StoppedTask task) {
        return Times.isAfter(task.stoppedAt(), latestAt());
    }

    /** ECS sends one event for a refused launch. The repeats show only as a rise in the deployment's failedTasks. */
    private List<StoppedTask> refusedLaunches(RolloutView view) {
        if (!view.ownsLaunchEvents()) {
            return List.of();
        }
        List<StoppedTask> refused = new ArrayList<>(view.events()
                .refusedLaunches()
                .map(event -> StoppedTask.refusedLaunch(event, event.at()))
                .sorted(Comparator.comparing(StoppedTask::stoppedAt))
                .toList());
        int repeats = Math.max(0, view.failedTasks() - ecsFailedTasks);
        if (latest != null && refused.stream().noneMatch(this::isUncounted)) {
            Finding repeat = Finding.ofEvent(latest.cause(), latest.quote(), view.now());
            Instant earliestLaunch = view.now().minus(LONGEST_POLL_INTERVAL);
            refused.addAll(Collections.nCopies(repeats, StoppedTask.refusedLaunch(repeat, earliestLaunch)));
        }
        return refused;
    }

    private static boolean isAllowedCompletion(StoppedTask task, RolloutView view) {
        return task.cause() == Cause.COMPLETED && view.settings().allowCompletion();
    }

    private static boolean showsATaskThatRan(RolloutView view) {
        return view.running() > view.rollout().alreadyRunning()
                || view.stoppedTasks().stream().anyMatch(task -> task.run() != null);
    }

    private static Instant latestProof(RolloutView view, Duration age) {
        return view.liveTasks().stream()
                .filter(task -> view.isOurs(task) && view.isProven(task, age))
                .map(task -> task.startedAt().plus(age))
                .reduce(null, Times::latest);
    }

    private static long longestSeconds(long soFar, Stream<StoppedTask> tasks) {
        return tasks.map(StoppedTask::run)
                .filter(Objects::nonNull)
                .map(run -> run.plusMillis(999).toSeconds())
                .reduce(soFar, Math::max);
    }
}
