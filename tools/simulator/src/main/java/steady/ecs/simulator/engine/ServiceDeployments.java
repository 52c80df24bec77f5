package steady.ecs.simulator.engine;

import java.util.Optional;
import steady.ecs.simulator.engine.ServiceDeployment.Status;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.support.Arns;

/** Starts rollouts, and ends them in success, failure or a rollback. */
final class ServiceDeployments {
    private static final String BREAKER = "ECS deployment circuit breaker: ";
    private static final String TASKS_FAILED = "tasks failed to start";
    private static final String THRESHOLD_EXCEEDED = "because the circuit breaker threshold was exceeded.";
    private static final String STAND_IN_ALARM = "HighErrorRate";
    private static final long ALARM_FAULT_DELAY = 30_000;

    /**
     * Why a rollout failed.
     *
     * @param brief the reason in the service event and the deployment's rolloutStateReason
     * @param phrase what follows "Service deployment rolled back"
     */
    record FailureReason(String brief, String phrase, boolean rollBack) {}

    private final AccountState state;
    private final LifecycleStages stages;

    ServiceDeployments(AccountState state) {
        this.state = state;
        this.stages = new LifecycleStages(state);
    }

    /** Makes the service's present settings its primary deployment or task set. */
    void deploy(Service service) {
        String arn = service.settings.text("taskDefinition");
        TaskDefinition definition = state.definitions.find(arn).orElseThrow();
        Deployment deployment =
                new Deployment(service, state.random.digits(), service.settings, definition, state.now());
        service.makePrimary(deployment);
        if (service.settings.usesTaskSets()) {
            return;
        }
        abandon(service, "Replaced by a new service deployment.");
        ServiceDeployment rollout = new ServiceDeployment(
                Arns.ecs("service-deployment", service.cluster.name, service.name, state.random.hex(21)), deployment);
        rollout.alarmsIgnored = rollout.alarmNames().stream().anyMatch(state.external::inAlarm);
        service.rollouts.add(rollout);
        state.history.rollouts.add(rollout);
    }

    /** Marks the service's unfinished rollout as STOPPED. */
    void abandon(Service service, String reason) {
        service.openRollout().ifPresent(rollout -> {
            rollout.statusReason = Optional.of(reason);
            rollout.finish(Status.STOPPED, state.now());
        });
    }

    void advance(Service service) {
        service.openRollout().ifPresent(rollout -> {
            if (rollout.status == Status.ROLLBACK_REQUESTED) {
                fail(rollout, new FailureReason("stopped by user", "by user.", true));
            } else if (rollout.status == Status.ROLLBACK_IN_PROGRESS) {
                followRollback(rollout, service.primary.orElseThrow());
            } else {
                moveForward(rollout);
            }
        });
    }

    private void moveForward(ServiceDeployment rollout) {
        if (rollout.status == Status.PENDING) {
            rollout.status = Status.IN_PROGRESS;
            if (state.behaviours.has(rollout.target, Fault.PROTECTED_TASKS)) {
                rollout.sources.forEach(state.protection::protectAll);
            }
            stages.begin(rollout);
        }
        Optional<FailureReason> failure =
                breaker(rollout).or(() -> alarm(rollout)).or(() -> stages.failure(rollout));
        if (failure.isPresent()) {
            fail(rollout, failure.get());
        } else if (stages.advance(rollout)) {
            complete(rollout.target);
            rollout.completedAt = state.now();
            rollout.finish(Status.SUCCESSFUL, state.now());
        }
    }

    private Optional<FailureReason> breaker(ServiceDeployment rollout) {
        rollout.breakerTripped = trips(rollout, rollout.target);
        boolean rollBack = rollout.breaker().path("rollback").asBoolean();
        return rollout.breakerTripped
                ? Optional.of(new FailureReason(TASKS_FAILED, THRESHOLD_EXCEEDED, rollBack))
                : Optional.empty();
    }

    private static boolean trips(ServiceDeployment rollout, Deployment deployment) {
        return rollout.breaker().path("enable").asBoolean()
                && (deployment.failedTasks >= rollout.breakerThreshold() || deployment.pace.gaveUpOnDigests());
    }

    private Optional<FailureReason> alarm(ServiceDeployment rollout) {
        if (!rollout.alarmsIgnored) {
            rollout.alarmNames().stream()
                    .distinct()
                    .filter(state.external::inAlarm)
                    .forEach(rollout.triggeredAlarms::add);
        }
        if (rollout.triggeredAlarms.isEmpty()
                && state.behaviours.has(rollout.target, Fault.ALARM)
                && hasServedForAlarmDelay(rollout)) {
            rollout.triggeredAlarms.add(
                    rollout.alarmNames().stream().findFirst().orElse(STAND_IN_ALARM));
        }
        boolean rollBack = !rollout.watchesAlarms()
                || rollout.configuration.at("/alarms/rollback").asBoolean();
        return rollout.triggeredAlarms.isEmpty()
                ? Optional.empty()
                : Optional.of(new FailureReason("alarm detected", "because of one or more active alarms.", rollBack));
    }

    private boolean hasServedForAlarmDelay(ServiceDeployment rollout) {
        if (rollout.firstServedAt == 0 && rollout.target.healthy > 0) {
            rollout.firstServedAt = state.now();
            state.scheduler.wakeAt(rollout.service(), state.now() + ALARM_FAULT_DELAY);
        }
        return rollout.firstServedAt != 0 && state.now() >= rollout.firstServedAt + ALARM_FAULT_DELAY;
    }

    private void fail(ServiceDeployment rollout, FailureReason failure) {
        Service service = rollout.service();
        markFailed(rollout.target, failure.brief(), rollout.breakerTripped);
        rollout.failedAt = state.now();
        if (!failure.rollBack()) {
            rollout.statusReason = Optional.of("Service deployment stopped " + failure.phrase());
            rollout.finish(Status.STOPPED, state.now());
            return;
        }
        String reason = "Service deployment rolled back " + failure.phrase();
        rollout.rollback = Optional.of(new ServiceDeployment.Rollback(reason, state.now(), service.lastCompleted));
        if (service.lastCompleted.isEmpty()) {
            rollout.statusReason = Optional.of("No rollback candidate was found to run the rollback.");
            rollout.finish(Status.ROLLBACK_FAILED, state.now());
            return;
        }
        rollout.statusReason = Optional.of(reason);
        rollout.status = Status.ROLLBACK_IN_PROGRESS;
        restore(service.lastCompleted.get(), rollout.breakerTripped);
    }

    /** The last COMPLETED deployment becomes PRIMARY again, under its old id. */
    private void restore(Deployment earlier, boolean byBreaker) {
        Service service = earlier.service;
        service.makePrimary(earlier);
        service.settings = service.settings.withRevisionOf(earlier.settings);
        earlier.failedTasks = 0;
        String reason = (byBreaker ? BREAKER : "ECS deployment ") + "rolling back to deploymentId " + earlier.id + ".";
        earlier.enter(Deployment.State.IN_PROGRESS, reason, state.now());
        earlier.pace.endBackoff();
        state.addEvent(service, "rolling back to deployment " + earlier.id + ".");
        state.scheduler.wake(service);
    }

    private void followRollback(ServiceDeployment rollout, Deployment restored) {
        if (trips(rollout, restored)) {
            markFailed(restored, TASKS_FAILED, true);
            rollout.finish(Status.ROLLBACK_FAILED, state.now());
        } else if (restored.healthy >= restored.desired()
                && restored.service.older().isEmpty()) {
            complete(restored);
            rollout.finish(Status.ROLLBACK_SUCCESSFUL, state.now());
        }
    }

    private void markFailed(Deployment deployment, String brief, boolean byBreaker) {
        String prefix = byBreaker ? BREAKER : "ECS deployment " + deployment.id + " failed: ";
        deployment.enter(Deployment.State.FAILED, prefix + brief + ".", state.now());
        state.addEvent(deployment.service, "(deployment " + deployment.id + ") deployment failed: " + brief + ".");
    }

    private void complete(Deployment deployment) {
        deployment.complete(state.now());
        state.addEvent(deployment.service, "(deployment " + deployment.id + ") deployment completed.");
    }
}
