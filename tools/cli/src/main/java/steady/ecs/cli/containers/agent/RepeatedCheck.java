package steady.ecs.cli.containers.agent;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.containers.agent.TaskContainers.CheckResult;
import steady.ecs.cli.containers.plan.CheckSchedule;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.simulator.scenario.TaskOutcome;

/** A container's or a load balancer's health check, run on its schedule. Times are since the check began. */
@RequiredArgsConstructor
final class RepeatedCheck {
    /** As ECS's API spells it. */
    enum Health {
        UNKNOWN,
        HEALTHY,
        UNHEALTHY
    }

    /** Until it has a verdict a check is also run this often, so that a long interval does not hold up a sound task. */
    private static final Duration EXTRA_RUNS = Duration.ofSeconds(15);

    @Getter
    private final TaskOutcome.Check kind;

    @Getter
    private final ContainerPlan container;

    private final CheckSchedule schedule;
    private final Supplier<CompletableFuture<CheckResult>> run;

    @Getter
    private Health health = Health.UNKNOWN;

    @Getter
    private Optional<CheckResult> lastFailure = Optional.empty();

    private Duration lastRun = Duration.ZERO;
    private Duration lastScheduledRun = Duration.ZERO;
    private boolean isRunning;
    private boolean lastRunPassed;
    private int failuresInARow;
    private int passesInARow;

    void runIfDue(Duration now, EngineReplies replies) {
        boolean isScheduled = now.minus(lastScheduledRun).compareTo(schedule.interval()) >= 0;
        boolean isExtra = health == Health.UNKNOWN && now.minus(lastRun).compareTo(EXTRA_RUNS) >= 0;
        if (isRunning || !(isScheduled || isExtra)) {
            return;
        }
        boolean failureCounts = isScheduled && (health != Health.UNKNOWN || now.compareTo(schedule.startPeriod()) > 0);
        isRunning = true;
        lastRun = now;
        lastScheduledRun = isScheduled ? now : lastScheduledRun;
        replies.when(run.get(), result -> count(result, failureCounts));
    }

    private void count(CheckResult result, boolean failureCounts) {
        isRunning = false;
        lastRunPassed = result.passed();
        lastFailure = result.passed() ? lastFailure : Optional.of(result);
        if (result.passed()) {
            failuresInARow = 0;
            passesInARow++;
            if (health == Health.UNKNOWN || passesInARow >= schedule.healthyAfter()) {
                health = Health.HEALTHY;
            }
        } else if (failureCounts) {
            passesInARow = 0;
            failuresInARow++;
            if (failuresInARow >= schedule.unhealthyAfter()) {
                health = Health.UNHEALTHY;
            }
        }
    }

    /** How many more passes an unhealthy check needs, if it has begun to pass again. */
    Optional<Integer> passesMissing() {
        return Optional.of(schedule.healthyAfter() - passesInARow)
                .filter(missing -> health == Health.UNHEALTHY && lastRunPassed);
    }

    boolean isPassing() {
        return health == Health.HEALTHY && lastRunPassed;
    }
}
