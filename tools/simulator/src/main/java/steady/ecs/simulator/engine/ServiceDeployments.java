package steady.ecs.simulator.engine;

import java.util.Optional;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.support.Arns;

/** Starts rollouts, and ends them in success, failure or a rollback. */
final class ServiceDeployments {
    private static final String BREAKER = "ECS deployment circuit breaker: ";
    private static final String STAND_IN_ALARM = "HighErrorRate";
    private static final long ALARM_FAULT_DELAY = 30_000;

    /**
     * Why a rollout failed.
     *
     * @param brief as the service event and the deployment give it
     * @param phrase what follows "Service deployment rolled back"
     */
    record Cause(String brief, String phrase, boolean rollBack) {}

    private final World world;
    private final Stages stages;

    ServiceDeployments(World world) {
        this.world = world;
        this.stages = new Stages(world);
    }

    /** Makes the service's present settings its primary deployment or task set. */
    void deploy(Service service, Definition definition) {
        Deployment deployment = new Deployment(service, world.dice.digits(), service.spec, definition, world.now());
        service.makePrimary(deployment);
        if (service.spec.usesTaskSets()) {
            return;
        }
        abandon(service, "Replaced by a new service deployment.");
        ServiceDeployment release = new ServiceDeployment(
                Arns.ecs("service-deployment", service.cluster.name, service.name, world.dice.hex(21)), deployment);
        release.alarmsIgnored = release.alarmNames().stream().anyMatch(world.surroundings::inAlarm);
        service.releases.add(release);
        world.history.releases.add(release);
    }

    /** Stops following the service's open rollout. */
    void abandon(Service service, String reason) {
        service.openRelease().ifPresent(release -> {
            release.statusReason = Optional.of(reason);
            release.finish(ServiceDeployment.Status.STOPPED, world.now());
        });
    }

    void advance(Service service) {
        service.openRelease().ifPresent(release -> {
            if (release.status == ServiceDeployment.Status.ROLLBACK_REQUESTED) {
                fail(release, new Cause("stopped by user", "by user.", true));
            } else if (release.status == ServiceDeployment.Status.ROLLBACK_IN_PROGRESS) {
                followRollback(release, service.primary.orElseThrow());
            } else {
                moveForward(release);
            }
        });
    }

    private void moveForward(ServiceDeployment release) {
        if (release.status == ServiceDeployment.Status.PENDING) {
            release.status = ServiceDeployment.Status.IN_PROGRESS;
            stages.begin(release);
        }
        Optional<Cause> cause = breaker(release).or(() -> alarm(release)).or(() -> stages.failure(release));
        if (cause.isPresent()) {
            fail(release, cause.get());
        } else if (stages.advance(release)) {
            complete(release.target);
            release.completedAt = world.now();
            release.finish(ServiceDeployment.Status.SUCCESSFUL, world.now());
        }
    }

    private Optional<Cause> breaker(ServiceDeployment release) {
        release.breakerTripped = trips(release, release.target);
        return release.breakerTripped
                ? Optional.of(new Cause(
                        "tasks failed to start",
                        "because the circuit breaker threshold was exceeded.",
                        release.breaker().path("rollback").asBoolean()))
                : Optional.empty();
    }

    private static boolean trips(ServiceDeployment release, Deployment deployment) {
        return release.breaker().path("enable").asBoolean() && deployment.failedTasks >= release.breakerThreshold();
    }

    private Optional<Cause> alarm(ServiceDeployment release) {
        if (!release.alarmsIgnored) {
            release.alarmNames().stream()
                    .distinct()
                    .filter(world.surroundings::inAlarm)
                    .forEach(release.triggeredAlarms::add);
        }
        if (release.triggeredAlarms.isEmpty()
                && world.scripts.has(release.target, Fault.ALARM)
                && hasServedAWhile(release)) {
            release.triggeredAlarms.add(
                    release.alarmNames().stream().findFirst().orElse(STAND_IN_ALARM));
        }
        boolean rollBack = !release.watchesAlarms()
                || release.configuration.at("/alarms/rollback").asBoolean();
        return release.triggeredAlarms.isEmpty()
                ? Optional.empty()
                : Optional.of(new Cause("alarm detected", "because of one or more active alarms.", rollBack));
    }

    private boolean hasServedAWhile(ServiceDeployment release) {
        if (release.firstServedAt == 0 && release.target.healthy > 0) {
            release.firstServedAt = world.now();
            world.scheduler.wakeAt(release.service(), world.now() + ALARM_FAULT_DELAY);
        }
        return release.firstServedAt != 0 && world.now() >= release.firstServedAt + ALARM_FAULT_DELAY;
    }

    private void fail(ServiceDeployment release, Cause cause) {
        Service service = release.service();
        markFailed(release.target, cause.brief(), release.breakerTripped);
        release.failedAt = world.now();
        if (!cause.rollBack()) {
            release.statusReason = Optional.of("Service deployment stopped " + cause.phrase());
            release.finish(ServiceDeployment.Status.STOPPED, world.now());
            return;
        }
        String reason = "Service deployment rolled back " + cause.phrase();
        release.rollback = Optional.of(new ServiceDeployment.Rollback(reason, world.now(), service.lastCompleted));
        if (service.lastCompleted.isEmpty()) {
            release.statusReason = Optional.of("No rollback candidate was found to run the rollback.");
            release.finish(ServiceDeployment.Status.ROLLBACK_FAILED, world.now());
            return;
        }
        release.statusReason = Optional.of(reason);
        release.status = ServiceDeployment.Status.ROLLBACK_IN_PROGRESS;
        restore(service.lastCompleted.get(), release.breakerTripped);
    }

    /** The last COMPLETED deployment becomes PRIMARY again, under its old id. */
    private void restore(Deployment earlier, boolean byBreaker) {
        Service service = earlier.service;
        service.makePrimary(earlier);
        service.spec = service.spec.withRevisionOf(earlier.spec);
        earlier.failedTasks = 0;
        earlier.enter(
                Deployment.State.IN_PROGRESS,
                (byBreaker ? BREAKER : "ECS deployment ") + "rolling back to deploymentId " + earlier.id + ".",
                world.now());
        world.launcher.endBackoff(earlier);
        world.announce(service, "rolling back to deployment " + earlier.id + ".");
        world.scheduler.wake(service);
    }

    private void followRollback(ServiceDeployment release, Deployment restored) {
        if (trips(release, restored)) {
            markFailed(restored, "tasks failed to start", true);
            release.finish(ServiceDeployment.Status.ROLLBACK_FAILED, world.now());
        } else if (restored.healthy >= restored.desired()
                && restored.service.older().isEmpty()) {
            complete(restored);
            release.finish(ServiceDeployment.Status.ROLLBACK_SUCCESSFUL, world.now());
        }
    }

    private void markFailed(Deployment deployment, String brief, boolean byBreaker) {
        deployment.enter(
                Deployment.State.FAILED,
                (byBreaker ? BREAKER : "ECS deployment " + deployment.id + " failed: ") + brief + ".",
                world.now());
        world.announce(deployment.service, "(deployment " + deployment.id + ") deployment failed: " + brief + ".");
    }

    private void complete(Deployment deployment) {
        deployment.enter(Deployment.State.COMPLETED, "ECS deployment " + deployment.id + " completed.", world.now());
        deployment.service.lastCompleted = Optional.of(deployment);
        world.announce(deployment.service, "(deployment " + deployment.id + ") deployment completed.");
    }
}
