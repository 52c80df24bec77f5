package steady.ecs.service.gate;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.DeploymentConfiguration;
import steady.ecs.provider.aws.Consistency;

/** Judges one rollout. Failing a good deployment is worse than failing a bad one late, so what is unknown arms nothing. */
public final class Gate {
    /** The longest deregistration delay, and the longest stop timeout after it. */
    private static final Duration LONGEST_DRAIN = Duration.ofHours(1).plusMinutes(2);

    public record Judgement(Verdict verdict, RolloutState memory) {}

    private final RolloutView evidence;
    private final ConvergenceSettings tuning;
    private final Strikes tally;
    private final Progress progress;
    private final VerdictText messages;

    private Gate(RolloutView evidence, RolloutState memory, ConvergenceSettings tuning, boolean namesCapacity) {
        this.evidence = evidence;
        this.tuning = tuning;
        this.tally = memory.tally();
        this.progress = memory.progress();
        this.messages = new VerdictText(evidence, tally, namesCapacity);
    }

    /**
     * Gives the verdict on a snapshot, and what to remember for the next.
     *
     * @param namesCapacity whether the template has a launch type or a capacity provider strategy
     */
    public static Judgement judge(
            Snapshot snapshot, RolloutState before, ConvergenceSettings tuning, boolean namesCapacity) {
        Rollout rollout = before.rollout();
        RolloutView evidence = new RolloutView(snapshot, rollout);
        Strikes tally = before.tally().after(evidence, tuning);
        RolloutState memory = new RolloutState(rollout, tally, before.progress());
        Optional<Verdict> ended =
                new EndedOrReplacedRule(evidence, new VerdictText(evidence, tally, namesCapacity)).verdict();
        if (ended.isPresent()) {
            // A deployment that had converged was good, whoever deploys during its soak.
            boolean good =
                    ended.get() instanceof Verdict.Replaced && before.progress().convergedAt() != null;
            return new Judgement(good ? new Verdict.Converged() : ended.get(), memory);
        }
        if (isStale(evidence)) {
            return new Judgement(new Verdict.Waiting("Waiting for ECS to show the deployment", null), memory);
        }
        memory = new RolloutState(rollout, tally, before.progress().after(evidence, before.tally(), tally));
        return new Gate(evidence, memory, tuning, namesCapacity).judge(memory);
    }

    private static boolean isStale(RolloutView evidence) {
        Rollout rollout = evidence.rollout();
        boolean showsOldCount = Objects.equals(rollout.desiredBefore(), evidence.desired());
        return (evidence.target().filter(TaskGroup::primary).isEmpty() || showsOldCount)
                && evidence.since(rollout.beganAt()).compareTo(Consistency.AFTER_WRITE) < 0;
    }

    private Judgement judge(RolloutState memory) {
        Optional<ConvergedRule> readiness =
                evidence.target().map(target -> new ConvergedRule(evidence, target, memory, tuning));
        if (readiness.filter(ConvergedRule::isReached).isPresent()) {
            Progress converged = progress.convergedAt(evidence.now());
            Duration left = tuning.soak().minus(evidence.since(converged.convergedAt()));
            boolean over = left.compareTo(Duration.ZERO) <= 0 || evidence.needed() == 0;
            return new Judgement(
                    over ? new Verdict.Converged() : new Verdict.Waiting(messages.soaking(left), left),
                    new RolloutState(memory.rollout(), tally, converged));
        }
        Optional<Instant> provenAt = readiness.flatMap(ConvergedRule::provenAt).filter(evidence.now()::isBefore);
        Optional<Verdict> failed = tuning.failFast() ? earlyFailure(provenAt.isPresent()) : Optional.empty();
        Duration due = Stream.of(provenAt, placementDeadline(), Optional.of(stallDeadline()))
                .flatMap(Optional::stream)
                .filter(evidence.now()::isBefore)
                .map(time -> Duration.between(evidence.now(), time))
                .min(Duration::compareTo)
                .orElse(null);
        return new Judgement(
                failed.orElseGet(() -> new Verdict.Waiting(messages.standing(progress.blocker(evidence, tally)), due)),
                memory);
    }

    private Optional<Verdict> earlyFailure(boolean proofPending) {
        Optional<Finding> permanent = permanentCause();
        if (permanent.isPresent()) {
            return Optional.of(messages.failure(permanent.get()));
        }
        Optional<RollingLimits> deadlock = deadlock();
        if (deadlock.isPresent()) {
            return Optional.of(messages.failure(
                    Finding.ofEvent(Cause.NO_ROOM_TO_ROLL, deadlock.get().describe(), evidence.now())));
        }
        if (StrikeLimitRule.isMet(evidence, tally, tuning)) {
            return Optional.of(messages.failure(tally.last()));
        }
        if (placementDeadline().filter(this::hasPassed).isPresent()) {
            Finding blocker = progress.blocker(evidence, tally).orElseThrow();
            return Optional.of(messages.blocked(blocker, evidence.since(progress.blockedSince())));
        }
        boolean onlyProofLeft =
                proofPending && evidence.target().filter(TaskGroup::isCompleted).isPresent();
        return hasPassed(stallDeadline()) && !onlyProofLeft
                ? Optional.of(messages.stalled(evidence.since(progress.at())))
                : Optional.empty();
    }

    private Optional<Finding> permanentCause() {
        if (tally.anyRan()) {
            return Optional.empty();
        }
        return Stream.concat(
                        evidence.stops().stream().map(StoppedTask::finding),
                        evidence.events().failedLaunches().filter(event -> evidence.ownsLaunchEvents()))
                .filter(finding -> finding.cause().kind() == Cause.Kind.PERMANENT)
                .findFirst();
    }

    /** ECS also sends this event when it is only waiting for a task to stop, so the numbers must bear it out. */
    private Optional<RollingLimits> deadlock() {
        DeploymentConfiguration settings = evidence.service().deploymentConfiguration();
        if (settings == null || evidence.isDaemon() || evidence.pending() > 0 || !evidence.hasOldTasks()) {
            return Optional.empty();
        }
        return evidence.events()
                .latest(finding -> finding.cause() == Cause.NO_ROOM_TO_ROLL)
                .map(event -> new RollingLimits(
                        TaskGroup.count(settings.minimumHealthyPercent()),
                        Objects.requireNonNullElse(settings.maximumPercent(), 200),
                        evidence.desired()))
                .filter(percentages -> percentages.leaveNoRoom() && !progress.draining());
    }

    private Optional<Instant> placementDeadline() {
        if (progress.blockedSince() == null || evidence.pending() > 0 || progress.draining()) {
            return Optional.empty();
        }
        Duration grace = tuning.placementGrace();
        return progress.blocker(evidence, tally).flatMap(blocker -> {
            if (blocker.cause().kind() != Cause.Kind.PLACEMENT) {
                return Optional.of(progress.blockedSince().plus(grace).plus(tuning.grace()));
            }
            boolean scales = evidence.snapshot()
                    .capacity()
                    .map(Snapshot.Capacity::scales)
                    .orElse(true);
            return scales
                    ? Optional.empty()
                    : Optional.of(progress.blockedSince().plus(grace).plus(startUp()));
        });
    }

    /** New tasks may take the whole health check grace period to come up, and only then make room for the next. */
    private Duration startUp() {
        boolean starting =
                tally.total() == 0 && evidence.running() > evidence.rollout().running();
        return Duration.ofSeconds(starting ? TaskGroup.count(evidence.service().healthCheckGracePeriodSeconds()) : 0);
    }

    private Instant stallDeadline() {
        return progress.at()
                .plus(tuning.stall())
                .plus(startUp())
                .plus(progress.draining() ? LONGEST_DRAIN : Duration.ZERO);
    }

    private boolean hasPassed(Instant deadline) {
        // The clock has whole seconds, and the deadline may not.
        return evidence.now().plusSeconds(1).isAfter(deadline);
    }
}
