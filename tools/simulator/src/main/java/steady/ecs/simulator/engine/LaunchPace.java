package steady.ecs.simulator.engine;

import java.time.Duration;
import java.util.List;

/** When a deployment may launch tasks, and how many. Times are epoch milliseconds. */
final class LaunchPace {
    private static final int DIGEST_TRIES = 3;
    private static final int STEPS_PER_BATCH = 2;
    /** The wait after each further task that never ran. The first two put a missing image at its reported time. */
    private static final List<Duration> BACKOFF = List.of(
            Duration.ofSeconds(15),
            Duration.ofMinutes(3),
            Duration.ofMinutes(6),
            Duration.ofMinutes(12),
            Duration.ofMinutes(24),
            Duration.ofMinutes(27));

    long nextLaunchAt;
    /** How many tasks crashed so soon after their launch that their replacements are not due yet. */
    int relaunchesNotDue;

    private boolean needsDigests;
    private int failedDigestTries;
    private int backoffSteps;
    private int failedInBatch;
    private long batchFailedAt;

    LaunchPace(boolean needsDigests) {
        this.needsDigests = needsDigests;
    }

    /** A deployment runs one task alone until it has the image digests for the rest, or has given up on them. */
    boolean launchesOneTask() {
        return needsDigests && !gaveUpOnDigests();
    }

    boolean gaveUpOnDigests() {
        return needsDigests && failedDigestTries >= DIGEST_TRIES;
    }

    void onDigestsResolved() {
        needsDigests = false;
    }

    /** Backs off further, by at most two steps for tasks that were launched together. */
    void onNeverRan(long launchedAt, long now) {
        failedDigestTries++;
        if (launchedAt >= batchFailedAt) {
            batchFailedAt = now;
            failedInBatch = 0;
        }
        if (failedInBatch++ < STEPS_PER_BATCH) {
            nextLaunchAt = now
                    + BACKOFF.get(Math.min(backoffSteps++, BACKOFF.size() - 1)).toMillis();
        }
    }

    boolean keepsFailing() {
        return backoffSteps > 1;
    }

    void endBackoff() {
        if (backoffSteps > 0) {
            backoffSteps = 0;
            nextLaunchAt = 0;
        }
    }
}
