package steady.ecs.simulator.engine;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.simulator.scenario.TaskOutcome;

/**
 * The service scheduler. It looks at a service shortly after something about it changed, and never otherwise; a look
 * costs in proportion to the tasks that it starts or stops.
 */
final class Scheduler {
    static final Task.Stop EVACUATED =
            Task.Stop.byScheduler("Service scheduler stopped the task because its container instance is draining");
    private static final int TASKS_PER_EVENT = 10;

    private final World world;

    Scheduler(World world) {
        this.world = world;
    }

    void wake(Service service) {
        if (!service.wakePending && service.status != Service.Status.INACTIVE) {
            service.wakePending = true;
            world.agenda.after(world.dice.seconds(2, 4), () -> {
                service.wakePending = false;
                reconcile(service);
            });
        }
    }

    void wakeAt(Service service, long time) {
        world.agenda.after(time - world.now(), () -> reconcile(service));
    }

    /** Like {@link #wakeAt}, for callers that ask again at every look. */
    void retryAt(Service service, long time) {
        if (service.retryAt <= world.now() || time < service.retryAt) {
            service.retryAt = time;
            wakeAt(service, time);
        }
    }

    private void reconcile(Service service) {
        if (service.status == Service.Status.DRAINING) {
            drain(service);
        } else if (service.status == Service.Status.ACTIVE) {
            if (service.spec.isDaemon()) {
                service.desired = world.fleet.daemonHosts(Launcher.order(service.primary.orElseThrow()));
            }
            if (service.spec.usesTaskSets()) {
                service.deployments.forEach(this::keepUp);
            } else {
                service.older().forEach(this::retireIfEmpty);
                world.releases.advance(service);
                roll(service, service.primary.orElseThrow());
            }
            noteSteadiness(service);
        }
    }

    /** Holds a task set at its size. */
    private void keepUp(Deployment taskSet) {
        shrink(taskSet);
        stop(taskSet, List.copyOf(taskSet.condemned.keySet()));
        world.launcher.launch(taskSet, taskSet.desired() - taskSet.kept());
    }

    /** Moves the service towards its primary deployment, within the minimum and maximum percent. */
    private void roll(Service service, Deployment primary) {
        Optional<ServiceDeployment> release = service.openRelease();
        boolean failed = primary.state == Deployment.State.FAILED;
        boolean holdOld = service.desired > 0
                && (failed || release.filter(ServiceDeployment::holdsOldTasks).isPresent());
        shrink(primary);
        stopReplaced(primary);
        service.older().forEach(old -> stop(old, List.copyOf(old.condemned.keySet())));
        if (!holdOld) {
            service.older().stream()
                    .filter(old -> old.live.size() > old.healthy)
                    .forEach(old -> stop(old, unhealthy(old).toList()));
            stopOld(service, service.sum(deployment -> deployment.healthy) - service.desired);
        }
        if (failed || release.filter(ServiceDeployment::holdsLaunches).isPresent()) {
            return;
        }
        int wanted = service.desired - primary.kept();
        long free = service.spec.maximumTotal(service.desired) - service.sum(deployment -> deployment.live.size());
        int allowed = holdOld ? wanted : (int) Math.max(0, Math.min(wanted, free));
        int unplaced = world.launcher.launch(primary, allowed);
        boolean crowded =
                unplaced > 0 && service.sum(Deployment::leaving) == 0 && world.fleet.count(Launcher.order(primary)) > 0;
        int blocked = wanted - allowed + (crowded ? unplaced : 0);
        if (blocked > 0 && !holdOld) {
            makeRoom(service, primary, blocked, allowed == 0);
        }
    }

    /** Stops tasks ahead of their replacements, as far as the minimum allows. */
    private void makeRoom(Service service, Deployment primary, int blocked, boolean atMaximum) {
        List<Task> sick = condemned(primary, false).limit(blocked).toList();
        long evacuating = condemned(primary, true).count();
        long spare = service.sum(deployment -> deployment.healthy)
                + evacuating
                - service.spec.minimumHealthy(service.desired);
        int quota = (int) Math.max(0, Math.min(blocked - sick.size(), spare));
        List<Task> evacuated = condemned(primary, true).limit(quota).toList();
        stop(primary, sick);
        stop(primary, evacuated);
        stopOld(service, quota - evacuated.size());
        if (atMaximum && sick.isEmpty() && quota == 0 && primary.kept() == primary.healthy) {
            world.announce(
                    service,
                    "was unable to stop or start tasks during a deployment because of the service deployment configuration. Update the minimumHealthyPercent or maximumPercent value and try again.");
        }
    }

    /** During a rollout an unhealthy task goes at once. Later it stays until its replacement has had its checks. */
    private void stopReplaced(Deployment primary) {
        if (primary.state != Deployment.State.COMPLETED) {
            stop(primary, condemned(primary, false).toList());
        }
        int surplus = primary.healthy + primary.condemned.size() - primary.desired();
        stop(
                primary,
                primary.condemned.keySet().stream().limit(Math.max(0, surplus)).toList());
    }

    private void shrink(Deployment deployment) {
        int surplus = deployment.kept() - deployment.desired();
        if (surplus > 0) {
            stop(
                    deployment,
                    Stream.concat(
                                    unhealthy(deployment),
                                    deployment.live.stream().filter(task -> task.healthy))
                            .limit(surplus)
                            .toList());
        }
    }

    private void stopOld(Service service, int count) {
        int left = count;
        for (Deployment old : service.older()) {
            List<Task> tasks = old.live.stream().limit(Math.max(0, left)).toList();
            left -= tasks.size();
            stop(old, tasks);
        }
    }

    private static Stream<Task> unhealthy(Deployment deployment) {
        return deployment.live.stream().filter(task -> !task.healthy && !deployment.condemned.containsKey(task));
    }

    private static Stream<Task> condemned(Deployment deployment, boolean evacuating) {
        return deployment.condemned.entrySet().stream()
                .filter(entry -> entry.getValue().equals(EVACUATED) == evacuating)
                .map(Map.Entry::getKey);
    }

    void stop(Deployment deployment, List<Task> tasks) {
        Service service = deployment.service;
        for (Task task : tasks) {
            Task.Stop scaling = Task.Stop.byScheduler(
                    "Scaling activity initiated by (deployment " + service.primary.orElse(deployment).id + ")");
            world.taskLife.stop(task, deployment.condemned.getOrDefault(task, scaling), true);
        }
        for (int from = 0; from < tasks.size(); from += TASKS_PER_EVENT) {
            List<Task> some = tasks.subList(from, Math.min(tasks.size(), from + TASKS_PER_EVENT));
            world.announce(service, "has stopped " + some.size() + " running tasks: " + Wording.taskList(some) + ".");
        }
        if (!tasks.isEmpty() && deployment.spec.isBalanced()) {
            world.announce(service, "has begun draining connections on " + tasks.size() + " tasks.");
        }
    }

    /** An old deployment stays listed, as DRAINING, for a moment after its last task. */
    private void retireIfEmpty(Deployment old) {
        if (old.census.notStopped() > 0) {
            return;
        }
        if (old.retireAt == 0) {
            old.retireAt = world.now() + world.dice.seconds(5, 15);
            wakeAt(old.service, old.retireAt);
        } else if (world.now() >= old.retireAt) {
            old.service.deployments.remove(old);
        }
    }

    private void noteSteadiness(Service service) {
        boolean steady = service.openRelease().isEmpty()
                && service.deployments.stream().allMatch(Deployment::isSteady)
                && (service.spec.usesTaskSets()
                        || (service.deployments.size() == 1
                                && service.deployments.get(0).state != Deployment.State.FAILED));
        if (!steady) {
            service.steadySince = 0;
        } else if (service.steadySince == 0) {
            service.steadySince = world.now();
            service.events.resolve();
            world.announce(service, "has reached a steady state.");
        }
    }

    /** A deleted service is INACTIVE once its tasks are STOPPING, which is before they are STOPPED. */
    private void drain(Service service) {
        for (Deployment deployment : service.deployments) {
            for (Task task : List.copyOf(deployment.live)) {
                if (task.fate.quirks().contains(TaskOutcome.Quirk.OUTLIVES_ITS_SERVICE)) {
                    deployment.release(task);
                    task.leave(deployment.census);
                }
            }
            stop(deployment, List.copyOf(deployment.live));
        }
        if (service.sum(deployment -> deployment.census.beforeStopping()) == 0) {
            service.status = Service.Status.INACTIVE;
            service.deployments.clear();
            world.fleet.returnBorrowed(service.cluster);
        }
    }
}
