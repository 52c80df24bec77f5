package steady.ecs.service.gate;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.HealthStatus;
import software.amazon.awssdk.services.ecs.model.Task;

/** Whether a rollout has got as far as WaitFor asks. */
final class ConvergedRule {
    private static final Duration LONGEST_PROOF = Duration.ofMinutes(5);

    /** How long a load balancer can take to call a target unhealthy, at common settings. */
    private static final Duration TARGET_CHECKS = Duration.ofMinutes(5);

    private static final Duration DAEMON_COUNT_LAG = Duration.ofMinutes(1);

    private final RolloutView evidence;
    private final TaskGroup target;
    private final Strikes tally;
    private final Progress progress;
    private final ConvergenceSettings tuning;

    ConvergedRule(RolloutView evidence, TaskGroup target, RolloutState memory, ConvergenceSettings tuning) {
        this.evidence = evidence;
        this.target = target;
        this.tally = memory.tally();
        this.progress = memory.progress();
        this.tuning = tuning;
    }

    boolean isReached() {
        if (evidence.needed() == 0) {
            return hasNothingToRun();
        }
        if (tally.completed() > 0 && tally.completed() + countProven() >= Math.min(evidence.needed(), sampleLimit())) {
            return true;
        }
        boolean proven =
                provenAt().filter(time -> !time.isAfter(evidence.now())).isPresent();
        return proven && (isStable() || (tuning.waitFor() == ConvergenceSettings.WaitFor.SERVING && isServing()));
    }

    /** When enough tasks will have run for long enough, if nothing more goes wrong. */
    Optional<Instant> provenAt() {
        Optional<Instant> byCounts = Optional.ofNullable(progress.fullSince()).map(since -> since.plus(proofAge()));
        Optional<Snapshot.Sample> live = evidence.snapshot().live();
        if (tally.fromTasks()) {
            // Counts cannot tell a struck task that is still draining from its replacement. The tasks themselves can.
            return live.flatMap(sample -> sample.complete() ? provenAtByTasks() : byCounts);
        }
        return Optional.ofNullable(
                Times.earliest(byCounts.orElse(null), provenAtByTasks().orElse(null)));
    }

    private Optional<Instant> provenAtByTasks() {
        return evidence.live().stream()
                .filter(task -> evidence.soundRun(task).isPresent())
                .map(task -> evidence.isOurs(task) ? task.startedAt().plus(proofAge()) : Instant.EPOCH)
                .sorted(Comparator.naturalOrder())
                .skip(Math.max(0, evidence.needed() - 1))
                .findFirst();
    }

    /** The cap keeps one late crash from holding up a stack. A soak exists to catch those, so it lifts the cap. */
    private Duration proofAge() {
        Duration age = Strikes.proofAge(tally.longestExitSeconds());
        return tuning.soak().isZero() && age.compareTo(LONGEST_PROOF) > 0 ? LONGEST_PROOF : age;
    }

    private long countProven() {
        return evidence.live().stream()
                .filter(task -> evidence.hasRun(task, proofAge()))
                .count();
    }

    /** A poll cannot see more finished tasks than one sample holds. */
    private int sampleLimit() {
        return evidence.snapshot()
                .stopped()
                .filter(sample -> !sample.complete() && tally.total() == 0)
                .map(sample -> sample.tasks().size() / 2)
                .orElse(Integer.MAX_VALUE);
    }

    /** ECS works a daemon's count out after the call, so zero may only mean "not yet". */
    private boolean hasNothingToRun() {
        return !evidence.isDaemon()
                || target.isCompleted()
                || evidence.snapshot()
                        .capacity()
                        .filter(Snapshot.Capacity::hasNoInstances)
                        .isPresent()
                || evidence.since(evidence.rollout().beganAt()).compareTo(DAEMON_COUNT_LAG) > 0;
    }

    private boolean isStable() {
        boolean recordOpen =
                evidence.snapshot().record().filter(DeploymentStages::isOpen).isPresent();
        if ((target.state() != null && !target.isCompleted()) || recordOpen || evidence.hasOldTasks()) {
            return false;
        }
        // ECS completes a deployment only once its tasks are healthy. Where it gives no such word, we must look.
        boolean ecsChecked = target.state() != null && !evidence.rollout().settled();
        boolean launchedNone = evidence.rollout().running() >= evidence.needed() && tally.total() == 0;
        return ecsChecked || launchedNone || (containersAreHealthy() && targetsAreHealthy());
    }

    private boolean isServing() {
        Optional<Instant> lastOldStop = evidence.lastOldStop();
        // With a low MinimumHealthyPercent old tasks stop first, so only a late stop vouches for the new targets.
        return lastOldStop.isPresent()
                && containersAreHealthy()
                && (!hasLoadBalancer()
                        || (progress.fullSince() != null && lastOldStop.get().isAfter(progress.fullSince()))
                        || targetsAreHealthy());
    }

    private boolean containersAreHealthy() {
        List<Task> live = evidence.live();
        boolean checked = live.stream().anyMatch(task -> task.healthStatus() == HealthStatus.HEALTHY)
                || evidence.snapshot().definition().stream()
                        .flatMap(definition -> definition.containerDefinitions().stream())
                        .anyMatch(each -> each.healthCheck() != null && !Boolean.FALSE.equals(each.essential()));
        if (evidence.snapshot().live().isEmpty()
                || (!checked && evidence.snapshot().definition().isEmpty())) {
            return live.stream().noneMatch(task -> task.healthStatus() == HealthStatus.UNHEALTHY) && isSteady();
        }
        long doubtful = live.stream()
                .filter(task -> evidence.isOurs(task) && "RUNNING".equals(task.lastStatus()))
                .filter(task -> checked && task.healthStatus() != HealthStatus.HEALTHY)
                .count();
        return doubtful <= Math.max(0, evidence.running() - evidence.needed());
    }

    private boolean targetsAreHealthy() {
        return !hasLoadBalancer() || isSteady();
    }

    /** ECS's steady-state event, or failing that, time enough for a failing check to have shown in the events. */
    private boolean isSteady() {
        Instant unhealthyAt =
                evidence.events().latest(Cause.Kind.CRASH).map(Finding::at).orElse(null);
        if (evidence.events()
                .lastSteady()
                .filter(at -> Times.isAfter(at, Times.latest(lastChange(), unhealthyAt)))
                .isPresent()) {
            return true;
        }
        Duration wait =
                TARGET_CHECKS.plusSeconds(TaskGroup.count(evidence.service().healthCheckGracePeriodSeconds()));
        return evidence.service().events().isEmpty()
                || (unhealthyAt == null
                        && progress.fullSince() != null
                        && evidence.since(progress.fullSince()).compareTo(wait) >= 0);
    }

    /** When a task was last started or struck. A steady state from before that says nothing of today's tasks. */
    private Instant lastChange() {
        Instant started = evidence.live().stream()
                .map(Task::createdAt)
                .reduce(evidence.events().lastStart().orElse(null), Times::latest);
        return Times.latest(started, tally.last() == null ? null : tally.last().at());
    }

    private boolean hasLoadBalancer() {
        return !evidence.service().loadBalancers().isEmpty()
                || evidence.service().deployments().stream()
                        .anyMatch(deployment ->
                                !deployment.vpcLatticeConfigurations().isEmpty());
    }
}
