package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import lombok.With;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.diagnosis.StoppedTask;
import steady.ecs.core.model.Times;

/**
 * The failed tasks and refused launches of a rollout, summed up in a few values whatever its size. A poll sees only a
 * sample of the stopped tasks, so the counts can be too low, and a verdict late, but never the reverse.
 *
 * @param latest the latest strike, or null. Its time also marks how far the strikes have been counted
 * @param firstLaunchAt when the first failed task was launched, which starts the grace. If the deployment was
 *     failing already, it is when the rollout began
 * @param fromTasks whether the strikes are failed tasks, and not launches that ECS refused
 * @param ecsFailedTasks the deployment's own failedTasks at the last poll
 * @param anyTaskRan whether any task of the rollout has reached RUNNING
 * @param longestRunSeconds the longest run of a failed task, {@link EarlierFailures} included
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
        int completedTasks,
        CauseCounts causes) {

    static final Strikes NONE =
            new Strikes(0, null, null, false, 0, false, 0, 0, null, StrikesSinceProof.NONE, 0, CauseCounts.NONE);

    /** ECS itself watches a task without a health check for this long before it counts the task as healthy. */
    private static final Duration SHORTEST_PROOF = Duration.ofSeconds(40);

    /** Doubling alone would let one crash after hours of bake time hold a rollout for hours more. */
    private static final Duration WIDEST_PROOF_MARGIN = Duration.ofMinutes(15);

    static final Duration LONGEST_POLL_INTERVAL = Duration.ofSeconds(15);

    /** Adds what a poll shows. */
    Strikes after(RolloutView view) {
        List<StoppedTask> failed =
                view.stoppedTasks().stream().filter(view::isFailure).toList();
        EarlierFailures earlier = EarlierFailures.in(view);
        List<StoppedTask> toOutlive =
                Stream.concat(failed.stream(), earlier.tasks().stream()).toList();
        boolean countsTasks = fromTasks || !failed.isEmpty();
        List<StoppedTask> seen = countsTasks ? failed : refusedLaunches(view);
        List<StoppedTask> added = seen.stream().filter(this::isUncounted).toList();
        long longestRun = longestSeconds(longestRunSeconds, toOutlive.stream());
        Instant proofAt = Times.latest(lastProofAt, latestProof(view, proofAge(longestRun)));
        Instant firstLaunch = seen.stream()
                .map(StoppedTask::launchedAt)
                .reduce(earlier.exist() ? view.rollout().beganAt() : firstLaunchAt, Times::earliest);
        long completions =
                view.stoppedTasks().stream().filter(view::isAllowedCompletion).count();
        return new Strikes(
                Math.max(total + added.size(), seen.size()),
                added.isEmpty() ? latest : added.get(added.size() - 1).finding(),
                firstLaunch,
                countsTasks,
                Math.max(ecsFailedTasks, view.failedTasks()),
                anyTaskRan || showsATaskThatRan(view),
                longestRun,
                longestSeconds(longestExitSeconds, toOutlive.stream().filter(StoppedTask::endedInAnExit)),
                proofAt,
                countSince(proofAt, seen, firstLaunch, view),
                Math.max(completedTasks, (int) completions),
                causes.after(seen, added, proofAt));
    }

    /** How long a task must run to be proven, when the failed tasks ran for at most this long. */
    static Duration proofAge(long longestSeconds) {
        long margin = Math.min(longestSeconds, WIDEST_PROOF_MARGIN.toSeconds());
        return Duration.ofSeconds(Math.max(SHORTEST_PROOF.toSeconds(), longestSeconds + margin));
    }

    /** Whether a task has failed since one last became proven. */
    boolean areUnanswered() {
        return sinceProof.count() > 0;
    }

    /** The latest strike of the main cause. A state from an earlier release has only the latest of any cause. */
    Optional<Finding> mainCause() {
        return Optional.ofNullable(causes.main()).or(() -> Optional.ofNullable(latest));
    }

    /** How many strikes have this finding's cause and container. */
    int countLike(Finding finding) {
        return causes.like(finding)
                .map(CauseCounts.Count::strikes)
                .orElse(causes.counts().isEmpty() ? total : 1);
    }

    /** When the latest strike happened, or null. */
    Instant latestAt() {
        return latest == null ? null : latest.at();
    }

    /** A poll sees only a sample of the stopped tasks. Takes the larger of this sample's count and the running total. */
    private StrikesSinceProof countSince(
            Instant proofAt, List<StoppedTask> seen, Instant firstLaunch, RolloutView view) {
        Instant graceEnd = Times.latest(
                Objects.requireNonNullElse(firstLaunch, view.now())
                        .plus(view.settings().grace()),
                view.extension().end());
        int wave = StrikeLimitRule.wave(view.wanted(), view.wanted());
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
