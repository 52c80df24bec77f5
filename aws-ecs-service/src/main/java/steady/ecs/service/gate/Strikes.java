package steady.ecs.service.gate;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The strikes against a rollout, as a few numbers, whatever its size. A poll sees a bounded sample of the stopped
 * tasks, so the counts can only be too low, and a verdict only late.
 *
 * @param total strikes in all
 * @param last the latest of them, which also marks how far they have been counted
 * @param firstLaunchAt when the first struck task was launched, which starts the grace
 * @param fromTasks whether tasks have been struck, rather than launches refused
 * @param failedTasks the deployment's own count at the last poll
 * @param anyRan whether any task of the rollout has reached RUNNING
 * @param longestRunSeconds the longest run of a struck task
 * @param longestExitSeconds the longest of those that ended in an exit
 * @param lastProofAt when a task of the rollout last proved itself
 * @param streak the strikes since then
 * @param completed one-shot tasks that have finished, where that is allowed
 */
public record Strikes(
        int total,
        Finding last,
        Instant firstLaunchAt,
        boolean fromTasks,
        int failedTasks,
        boolean anyRan,
        long longestRunSeconds,
        long longestExitSeconds,
        Instant lastProofAt,
        StrikesSinceProof streak,
        int completed) {

    static final Strikes NONE = new Strikes(0, null, null, false, 0, false, 0, 0, null, StrikesSinceProof.NONE, 0);

    /** How long ECS itself watches a task that has no health check. */
    static final Duration SHORTEST_PROOF = Duration.ofSeconds(40);

    private static final Duration POLL = Duration.ofSeconds(15);

    Strikes after(RolloutView evidence, ConvergenceSettings tuning) {
        List<StoppedTask> struck = evidence.stops().stream()
                .filter(stop -> stop.cause().isStrike())
                .filter(stop -> !tuning.allowCompletion() || stop.cause() != Cause.COMPLETED)
                .toList();
        boolean tasks = fromTasks || !struck.isEmpty();
        List<StoppedTask> strikes = tasks ? struck : refusals(evidence);
        List<StoppedTask> fresh = strikes.stream().filter(this::isFresh).toList();
        long longestRun = longest(longestRunSeconds, struck.stream());
        Instant proofAt = Times.latest(lastProofAt, latestProof(evidence, proofAge(longestRun)));
        Instant firstLaunch = strikes.stream().map(StoppedTask::launchedAt).reduce(firstLaunchAt, Times::earliest);
        Instant graceEnd =
                Objects.requireNonNullElse(firstLaunch, evidence.now()).plus(tuning.grace());
        int wave = StrikeLimitRule.wave(evidence.needed(), evidence.needed());
        // Counting afresh finds strikes that an earlier poll missed. Counting on keeps those that this one cannot see.
        StrikesSinceProof recounted = StrikesSinceProof.NONE.plus(since(proofAt, strikes), graceEnd, wave);
        StrikesSinceProof continued = Objects.equals(proofAt, lastProofAt)
                ? streak.plus(since(proofAt, fresh), graceEnd, wave)
                : StrikesSinceProof.NONE;
        return new Strikes(
                Math.max(total + fresh.size(), strikes.size()),
                fresh.isEmpty() ? last : fresh.get(fresh.size() - 1).finding(),
                firstLaunch,
                tasks,
                Math.max(
                        failedTasks,
                        evidence.target().map(TaskGroup::failedTasks).orElse(0)),
                anyRan
                        || evidence.running() > evidence.rollout().running()
                        || evidence.stops().stream().anyMatch(stop -> stop.run() != null),
                longestRun,
                longest(longestExitSeconds, struck.stream().filter(StoppedTask::endedInAnExit)),
                proofAt,
                recounted.count() >= continued.count() ? recounted : continued,
                Math.max(completed, tuning.allowCompletion() ? completions(evidence) : 0));
    }

    /** How long a task must run to be proven: well past the point where the struck ones died. */
    Duration proofAge() {
        return proofAge(longestRunSeconds);
    }

    static Duration proofAge(long longestSeconds) {
        return Duration.ofSeconds(Math.max(SHORTEST_PROOF.toSeconds(), 2 * longestSeconds));
    }

    private boolean isFresh(StoppedTask stop) {
        return last == null || stop.at().isAfter(last.at());
    }

    /** ECS reports a refused launch once and suppresses the repeats, which show only as a rise in failedTasks. */
    private List<StoppedTask> refusals(RolloutView evidence) {
        if (!evidence.ownsLaunchEvents()) {
            return List.of();
        }
        List<StoppedTask> refusals = new ArrayList<>(evidence.events()
                .refusedLaunches()
                .map(event -> StoppedTask.refused(event, event.at()))
                .sorted(Comparator.comparing(StoppedTask::at))
                .toList());
        int rise = evidence.target().map(TaskGroup::failedTasks).orElse(0) - failedTasks;
        if (last != null && rise > 0 && refusals.stream().noneMatch(this::isFresh)) {
            Finding again = Finding.ofEvent(last.cause(), last.quote(), evidence.now());
            refusals.addAll(Collections.nCopies(
                    rise, StoppedTask.refused(again, evidence.now().minus(POLL))));
        }
        return refusals;
    }

    private static Instant latestProof(RolloutView evidence, Duration age) {
        return evidence.live().stream()
                .filter(task -> evidence.isOurs(task) && evidence.hasRun(task, age))
                .map(task -> task.startedAt().plus(age))
                .reduce(null, Times::latest);
    }

    private static List<StoppedTask> since(Instant time, List<StoppedTask> stops) {
        return stops.stream()
                .filter(stop -> time == null || stop.at().isAfter(time))
                .toList();
    }

    private static long longest(long soFar, Stream<StoppedTask> stops) {
        return stops.map(StoppedTask::run)
                .filter(Objects::nonNull)
                .map(run -> run.plusMillis(999).toSeconds())
                .reduce(soFar, Math::max);
    }

    private static int completions(RolloutView evidence) {
        return (int) evidence.stops().stream()
                .filter(stop -> stop.cause() == Cause.COMPLETED)
                .count();
    }
}
