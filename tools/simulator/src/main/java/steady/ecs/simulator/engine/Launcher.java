package steady.ecs.simulator.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Launches tasks at ECS's pace, and backs off when they keep failing to start. */
final class Launcher {
    private static final int BATCH = 50;
    private static final long MILLIS_PER_TASK = 120;
    private static final int TASKS_PER_EVENT = 10;
    private static final long COUNT_REFUSALS_EVERY = Duration.ofMinutes(3).toMillis();
    /** The wait after the first, second and later waves of tasks that never ran. */
    private static final List<Duration> BACKOFF =
            List.of(Duration.ofSeconds(5), Duration.ofMinutes(4), Duration.ofMinutes(8), Duration.ofMinutes(15));

    /** A launched task, or else the event that says why there is none. */
    record Attempt(Optional<Task> task, String event, boolean noRoom) {}

    private final World world;

    Launcher(World world) {
        this.world = world;
    }

    static LaunchRequest order(Deployment deployment) {
        Service service = deployment.service;
        return new LaunchRequest(
                service.cluster,
                deployment.definition,
                service.spec.withRevisionOf(deployment.spec),
                Providers.pick(deployment.spec.strategy(), deployment.liveByProvider),
                Optional.of(deployment),
                deployment.id,
                "service:" + service.name);
    }

    /** Launches up to this many tasks. Returns how many found no room on the cluster's instances. */
    int launch(Deployment deployment, int wanted) {
        if (wanted <= 0) {
            return 0;
        }
        if (world.now() < deployment.nextLaunchAt) {
            world.scheduler.retryAt(deployment.service, deployment.nextLaunchAt);
            return 0;
        }
        List<Task> started = new ArrayList<>();
        Optional<Attempt> refused = launchBatch(deployment, Math.min(wanted, BATCH), started);
        announce(deployment, started);
        deployment.nextLaunchAt = world.now() + started.size() * MILLIS_PER_TASK;
        if (refused.isPresent()) {
            refuse(deployment, refused.get());
            return refused.get().noRoom() ? wanted - started.size() : 0;
        }
        if (started.size() < wanted) {
            world.scheduler.retryAt(deployment.service, deployment.nextLaunchAt);
        }
        return 0;
    }

    /** Tries to launch one task, on Fargate in this zone. */
    Attempt attempt(LaunchRequest order, String fargateZone) {
        Optional<Instance> room = order.onFargate() ? Optional.empty() : world.fleet.findRoom(order);
        String zone = order.onFargate()
                ? fargateZone
                : room.map(instance -> instance.zone).orElse(Fleet.zone(order.cluster().instancesEver));
        TaskOutcome fate = world.scripts.fate(order.definition(), zone);
        if (fate.outcome() instanceof TaskOutcome.NotLaunched notLaunched) {
            return new Attempt(Optional.empty(), notLaunched.event(), false);
        }
        boolean homeless = !order.onFargate() && room.isEmpty();
        boolean borrows = homeless
                && !order.spec().isDaemon()
                && (world.surroundings.assumed() || fate.quirks().contains(TaskOutcome.Quirk.BRINGS_AN_INSTANCE));
        boolean waits = homeless && !borrows;
        if (waits
                && (order.spec().isDaemon()
                        || order.provider()
                                .filter(world.providers::scalesItself)
                                .isEmpty())) {
            return new Attempt(Optional.empty(), world.fleet.shortage(order), true);
        }
        Task task = create(order, fate, zone);
        if (waits) {
            world.fleet.awaitInstance(task);
        } else {
            (borrows ? Optional.of(world.fleet.borrow(order)) : room).ifPresent(instance -> instance.take(task));
            world.taskLife.begin(task);
        }
        return new Attempt(Optional.of(task), "", false);
    }

    /** A task of this deployment stopped without ever running. */
    void neverRan(Deployment deployment, Task task) {
        deployment.failedTasks++;
        if (task.createdAt < deployment.failedWaveAt) {
            return;
        }
        deployment.failedWaveAt = world.now();
        deployment.nextLaunchAt = world.now()
                + BACKOFF.get(Math.min(deployment.failedWaves++, BACKOFF.size() - 1))
                        .toMillis();
        if (deployment.failedWaves > 1) {
            world.announce(
                    deployment.service, "is unable to consistently start tasks successfully. " + Wording.SEE_GUIDE);
        }
    }

    void endBackoff(Deployment deployment) {
        if (deployment.failedWaves > 0) {
            deployment.failedWaves = 0;
            deployment.nextLaunchAt = 0;
        }
    }

    private Optional<Attempt> launchBatch(Deployment deployment, int count, List<Task> started) {
        LaunchRequest base = order(deployment);
        while (started.size() < count) {
            LaunchRequest order = new LaunchRequest(
                    base.cluster(),
                    base.definition(),
                    base.spec(),
                    Providers.pick(base.spec().strategy(), deployment.liveByProvider),
                    base.deployment(),
                    base.startedBy(),
                    base.group());
            Attempt attempt = attempt(order, Fleet.zone(deployment.launched));
            if (attempt.task().isEmpty()) {
                return Optional.of(attempt);
            }
            started.add(attempt.task().get());
        }
        return Optional.empty();
    }

    private void refuse(Deployment deployment, Attempt attempt) {
        Service service = deployment.service;
        long retryAt = world.now() + world.dice.seconds(30, 33);
        world.scheduler.retryAt(service, retryAt);
        if (!attempt.noRoom()) {
            deployment.nextLaunchAt = retryAt;
        } else if (service.spec.isDaemon() && service.sum(Deployment::leaving) > 0) {
            // A daemon's task simply waits for its forerunner to leave the instance.
            return;
        }
        if (attempt.event().matches("(?s)\\(?service .*")) {
            service.events.add(attempt.event(), world.now(), world.dice);
        } else {
            world.announce(service, attempt.event());
        }
        if (world.now() - deployment.refusalCountedAt >= COUNT_REFUSALS_EVERY) {
            deployment.refusalCountedAt = world.now();
            deployment.failedTasks++;
            world.scheduler.wake(service);
        }
    }

    private void announce(Deployment deployment, List<Task> started) {
        int unhealthy = (int) deployment.condemned.values().stream()
                .filter(why -> !why.equals(Scheduler.EVACUATED))
                .limit(started.size())
                .count();
        for (int from = 0; from < started.size(); from += TASKS_PER_EVENT) {
            List<Task> tasks = started.subList(from, Math.min(started.size(), from + TASKS_PER_EVENT));
            int replaced = Math.min(tasks.size(), unhealthy - from);
            world.announce(
                    deployment.service,
                    "has started " + tasks.size() + " tasks: " + Wording.taskList(tasks) + "."
                            + (replaced > 0
                                    ? " Amazon ECS replaced " + replaced + " tasks due to an unhealthy status."
                                    : ""));
        }
    }

    private Task create(LaunchRequest order, TaskOutcome fate, String zone) {
        Task task = new Task(world.dice.hex(32), order, fate, zone, world.now());
        world.scripts.countTask(order.definition());
        world.history.tasks.add(task);
        task.countIn(world.history.census);
        task.countIn(order.cluster().census);
        task.indexes().forEach(index -> index.running.put(task.id, task));
        order.deployment().ifPresent(deployment -> deployment.add(task));
        tag(task);
        return task;
    }

    private static void tag(Task task) {
        ServiceSettings spec = task.order.spec();
        String source = spec.get("propagateTags").asText();
        if (source.equals("TASK_DEFINITION")) {
            task.tags.inherit(task.order.definition().tags);
        } else if (source.equals("SERVICE")) {
            task.service().ifPresent(service -> task.tags.inherit(service.tags));
        }
        if (spec.get("enableECSManagedTags").asBoolean()) {
            task.tags.putUnchecked("aws:ecs:clusterName", task.order.cluster().name);
            task.service().ifPresent(service -> task.tags.putUnchecked("aws:ecs:serviceName", service.name));
        }
    }
}
