package steady.ecs.simulator.engine;

import static steady.ecs.simulator.engine.EcsMessages.TASKS_PER_EVENT;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.TaskOutcome;

/**
 * The service scheduler. It reconciles a service shortly after something about it changed, and never otherwise. The
 * work is in proportion to the tasks that it starts or stops.
 */
@RequiredArgsConstructor
final class Scheduler {
    static final Task.Stop INSTANCE_DRAINING =
            Task.Stop.byScheduler("Service scheduler stopped the task because its container instance is draining");

    private final AccountState state;

    void wake(Service service) {
        if (!service.wakePending && !service.isInactive()) {
            service.wakePending = true;
            state.clock.after(state.random.seconds(2, 4), () -> {
                service.wakePending = false;
                reconcile(service);
            });
        }
    }

    void wakeAt(Service service, long time) {
        state.clock.after(time - state.now(), () -> reconcile(service));
    }

    /** Like {@link #wakeAt}, but keeps only the earliest time, for callers that ask at every reconciliation. */
    void retryAt(Service service, long time) {
        if (service.retryAt <= state.now() || time < service.retryAt) {
            service.retryAt = time;
            wakeAt(service, time);
        }
    }

    private void reconcile(Service service) {
        if (service.status == Service.Status.DRAINING) {
            drain(service);
        } else if (service.isActive()) {
            if (service.settings.isDaemon()) {
                service.desired = state.instances.daemonHosts(TaskLauncher.requestFor(service.primary.orElseThrow()));
            }
            service.deployments.forEach(deployment -> deployment.keptByProtection = 0);
            if (service.settings.usesTaskSets()) {
                service.deployments.forEach(this::holdAtSize);
            } else {
                service.older().forEach(this::retireIfEmpty);
                state.rollouts.advance(service);
                roll(service, service.primary.orElseThrow());
            }
            service.deployments.forEach(deployment -> deployment.scheduledCount = OptionalInt.of(deployment.desired()));
            updateSteadyState(service);
        }
    }

    /** Holds a task set at its size. */
    private void holdAtSize(Deployment taskSet) {
        shrink(taskSet);
        stop(taskSet, List.copyOf(taskSet.toReplace.keySet()));
        state.launcher.launch(taskSet, taskSet.toLaunch());
    }

    /** Moves the service towards its primary deployment, within the minimum and maximum percent. */
    private void roll(Service service, Deployment primary) {
        Optional<ServiceDeployment> rollout = service.openRollout();
        boolean failed = primary.state == Deployment.State.FAILED;
        boolean holdOld = service.desired > 0
                && (failed || rollout.filter(ServiceDeployment::holdsOldTasks).isPresent());
        shrink(primary);
        stopReplaced(primary);
        service.older().forEach(old -> stop(old, List.copyOf(old.toReplace.keySet())));
        if (!holdOld) {
            service.older().stream()
                    .filter(old -> old.live.size() > old.healthy)
                    .forEach(old -> scaleIn(old, unhealthy(old), old.live.size() - old.healthy));
            boolean stopAll = EarlySuccess.of(primary)
                    .filter(early -> early.allowsCleanup(primary))
                    .isPresent();
            int surplus = service.sum(deployment -> deployment.healthy) - service.desired;
            stopOld(service, stopAll ? Integer.MAX_VALUE : surplus);
        }
        if (failed || rollout.filter(ServiceDeployment::holdsLaunches).isPresent()) {
            return;
        }
        int wanted = primary.toLaunch();
        long free = service.settings.maximumTotal(service.desired) - service.sum(deployment -> deployment.live.size());
        int allowed = holdOld ? wanted : (int) Math.max(0, Math.min(wanted, free));
        int unplaced = state.launcher.launch(primary, allowed);
        boolean clusterFull = unplaced > 0
                && service.sum(Deployment::leaving) == 0
                && state.instances.count(TaskLauncher.requestFor(primary)) > 0;
        int blocked = wanted - allowed + (clusterFull ? unplaced : 0);
        if (blocked > 0 && !holdOld) {
            makeRoom(service, primary, blocked, allowed == 0);
        }
    }

    /** Stops tasks ahead of their replacements, as far as the minimum allows. */
    private void makeRoom(Service service, Deployment primary, int blocked, boolean atMaximum) {
        List<Task> failing = toReplace(primary, false).limit(blocked).toList();
        long draining = toReplace(primary, true).count();
        long spare = service.sum(deployment -> deployment.healthy)
                + draining
                - service.settings.minimumHealthy(service.desired);
        int quota = (int) Math.max(0, Math.min(blocked - failing.size(), spare));
        List<Task> drained = toReplace(primary, true).limit(quota).toList();
        stop(primary, failing);
        stop(primary, drained);
        stopOld(service, quota - drained.size());
        if (atMaximum && failing.isEmpty() && quota == 0 && primary.kept() == primary.healthy) {
            state.addEvent(
                    service,
                    "was unable to stop or start tasks during a deployment because of the service deployment configuration. Update the minimumHealthyPercent or maximumPercent value and try again.");
        }
    }

    /** During a rollout an unhealthy task stops at once. After it, the task runs until its replacement is checked. */
    private void stopReplaced(Deployment primary) {
        if (primary.state != Deployment.State.COMPLETED) {
            stop(primary, toReplace(primary, false).toList());
        }
        int surplus = primary.healthy + primary.toReplace.size() - primary.desired();
        stop(
                primary,
                primary.toReplace.keySet().stream().limit(Math.max(0, surplus)).toList());
    }

    private void shrink(Deployment deployment) {
        int surplus = deployment.kept() - deployment.desired();
        if (surplus > 0) {
            Stream<Task> healthy = deployment.live.stream().filter(task -> task.healthy);
            Stream<Task> unhealthyFirst = Stream.concat(unhealthy(deployment), healthy);
            scaleIn(deployment, unhealthyFirst, surplus);
        }
    }

    private void stopOld(Service service, int count) {
        int left = count;
        for (Deployment old : service.older()) {
            left -= scaleIn(old, old.live.stream(), Math.max(0, Math.min(left, old.live.size())));
        }
    }

    /** Stops this many of the candidates, as far as task protection allows. Returns how many it stopped. */
    private int scaleIn(Deployment deployment, Stream<Task> candidates, int count) {
        List<Task> tasks = candidates
                .filter(task -> !task.isProtected(state.now()))
                .limit(count)
                .toList();
        stop(deployment, tasks);
        if (tasks.size() < count) {
            state.protection.blockScaleIn(deployment, count - tasks.size());
        }
        return tasks.size();
    }

    private static Stream<Task> unhealthy(Deployment deployment) {
        return deployment.live.stream().filter(task -> !task.healthy && !deployment.toReplace.containsKey(task));
    }

    private static Stream<Task> toReplace(Deployment deployment, boolean draining) {
        return deployment.toReplace.entrySet().stream()
                .filter(entry -> entry.getValue().equals(INSTANCE_DRAINING) == draining)
                .map(Map.Entry::getKey);
    }

    void stop(Deployment deployment, List<Task> tasks) {
        Service service = deployment.service;
        for (Task task : tasks) {
            Task.Stop scaling = Task.Stop.byScheduler(
                    "Scaling activity initiated by (deployment " + service.primary.orElse(deployment).id + ")");
            state.lifecycle.stop(task, deployment.toReplace.getOrDefault(task, scaling), true);
        }
        for (int from = 0; from < tasks.size(); from += TASKS_PER_EVENT) {
            List<Task> some = tasks.subList(from, Math.min(tasks.size(), from + TASKS_PER_EVENT));
            state.addEvent(
                    service, "has stopped " + some.size() + " running tasks: " + EcsMessages.taskList(some) + ".");
        }
        if (!tasks.isEmpty() && deployment.settings.isBalanced()) {
            state.addEvent(service, "has begun draining connections on " + tasks.size() + " tasks.");
        }
    }

    /** An old deployment stays listed, as DRAINING, for a moment after its last task. */
    private void retireIfEmpty(Deployment old) {
        if (old.counts.notStopped() > 0) {
            return;
        }
        if (old.retireAt == 0) {
            old.retireAt = state.now() + state.random.seconds(5, 15);
            wakeAt(old.service, old.retireAt);
        } else if (state.now() >= old.retireAt) {
            old.service.deployments.remove(old);
        }
    }

    private void updateSteadyState(Service service) {
        boolean steady = service.openRollout().isEmpty()
                && service.deployments.stream().allMatch(Deployment::isSteady)
                && (service.settings.usesTaskSets()
                        || (service.deployments.size() == 1
                                && service.deployments.get(0).state != Deployment.State.FAILED));
        if (!steady) {
            service.steadySince = 0;
        } else if (service.steadySince == 0) {
            service.steadySince = state.now();
            service.events.resolve();
            state.addEvent(service, "has reached a steady state.");
        }
    }

    /** A deleted service is INACTIVE once its tasks are STOPPING, which is before they are STOPPED. */
    private void drain(Service service) {
        for (Deployment deployment : service.deployments) {
            for (Task task : List.copyOf(deployment.live)) {
                if (task.outcome.flags().contains(TaskOutcome.Flag.OUTLIVES_ITS_SERVICE)) {
                    deployment.remove(task);
                    task.leave(deployment.counts);
                }
            }
            stop(deployment, List.copyOf(deployment.live));
        }
        if (service.sum(deployment -> deployment.counts.beforeStopping()) == 0) {
            service.status = Service.Status.INACTIVE;
            service.deployments.clear();
            state.instances.removeImplicit(service.cluster);
        }
    }
}
