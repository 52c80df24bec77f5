package steady.ecs.simulator.engine;

import static steady.ecs.simulator.engine.EcsMessages.TASKS_PER_EVENT;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Launches tasks at ECS's pace, and backs off when they keep failing to start. */
@RequiredArgsConstructor
final class TaskLauncher {
    private static final int BATCH = 50;
    private static final long MILLIS_PER_TASK = 120;

    private static final Duration REPEAT_EVENT_EVERY = Duration.ofMinutes(5);
    private static final long COUNT_REFUSALS_EVERY = Duration.ofMinutes(3).toMillis();

    /** A launched task, or else the event that says why there is none. */
    record Attempt(Optional<Task> task, String event, boolean noRoom, boolean repeatsEvent) {}

    private final AccountState state;

    static LaunchRequest requestFor(Deployment deployment) {
        Service service = deployment.service;
        return new LaunchRequest(
                service.cluster,
                deployment.definition,
                service.settings.withRevisionOf(deployment.settings),
                deployment.nextProvider(),
                Optional.of(deployment),
                deployment.id,
                "service:" + service.name,
                Overrides.NONE);
    }

    /** Launches up to this many tasks. Returns how many found no room on the cluster's instances. */
    int launch(Deployment deployment, int wanted) {
        boolean alone = deployment.pace.launchesOneTask();
        if (wanted <= 0 || (alone && !deployment.live.isEmpty())) {
            return 0;
        }
        if (state.now() < deployment.pace.nextLaunchAt) {
            state.scheduler.retryAt(deployment.service, deployment.pace.nextLaunchAt);
            return 0;
        }
        List<Task> started = new ArrayList<>();
        Optional<Attempt> refused = launchBatch(deployment, alone ? 1 : Math.min(wanted, BATCH), started);
        addStartedEvents(deployment, started);
        deployment.pace.nextLaunchAt = state.now() + started.size() * MILLIS_PER_TASK;
        if (refused.isPresent()) {
            refuse(deployment, refused.get());
            return refused.get().noRoom() ? wanted - started.size() : 0;
        }
        if (started.size() < wanted) {
            state.scheduler.retryAt(deployment.service, deployment.pace.nextLaunchAt);
        }
        return 0;
    }

    /** Tries to launch one task, on Fargate in this zone. */
    Attempt attempt(LaunchRequest launch, String fargateZone) {
        Optional<Instance> room = launch.onFargate() ? Optional.empty() : state.instances.findRoom(launch);
        String zone = launch.onFargate()
                ? fargateZone
                : room.map(instance -> instance.zone).orElse(Instances.zone(launch.cluster().instancesRegistered));
        TaskOutcome outcome = state.behaviours.outcomeOf(launch, zone);
        if (outcome.kind() instanceof TaskOutcome.NotLaunched notLaunched) {
            return new Attempt(
                    Optional.empty(),
                    notLaunched.event(),
                    false,
                    outcome.flags().contains(TaskOutcome.Flag.REPEATS_ITS_EVENT));
        }
        boolean needsInstance = !launch.onFargate() && room.isEmpty();
        boolean addsInstance = needsInstance
                && !launch.settings().isDaemon()
                && (state.external.assumed || outcome.flags().contains(TaskOutcome.Flag.BRINGS_AN_INSTANCE));
        boolean waits = needsInstance && !addsInstance;
        if (waits && !canScaleOut(launch)) {
            return new Attempt(Optional.empty(), state.instances.placementFailure(launch), true, false);
        }
        Task task = create(launch, outcome, zone);
        if (waits) {
            state.instances.awaitInstance(task);
        } else {
            (addsInstance ? Optional.of(state.instances.addImplicit(launch)) : room)
                    .ifPresent(instance -> instance.take(task));
            state.lifecycle.begin(task);
        }
        return new Attempt(Optional.of(task), "", false, false);
    }

    private boolean canScaleOut(LaunchRequest launch) {
        return !launch.settings().isDaemon()
                && launch.provider().filter(state.providers::scalesItself).isPresent();
    }

    /** A task of this deployment stopped without ever running. */
    void neverRan(Deployment deployment, Task task) {
        deployment.failedTasks++;
        deployment.pace.onNeverRan(task.createdAt, state.now());
        if (deployment.pace.keepsFailing()) {
            state.addEvent(
                    deployment.service, "is unable to consistently start tasks successfully. " + EcsMessages.SEE_GUIDE);
        }
    }

    /** A task has read its images' manifests, so the deployment's other tasks may follow. */
    void resolvedDigests(Deployment deployment) {
        if (deployment.pace.launchesOneTask()) {
            state.scheduler.wake(deployment.service);
        }
        deployment.pace.onDigestsResolved();
    }

    /** A task that crashed is replaced no sooner than 60 to 80 s after its own launch. */
    void crashed(Deployment deployment, Task task) {
        long wait = task.createdAt + state.random.seconds(60, 80) - state.now();
        if (wait > 0) {
            deployment.pace.relaunchesNotDue++;
            state.clock.after(wait, () -> deployment.pace.relaunchesNotDue--);
            state.scheduler.wakeAt(deployment.service, state.now() + wait);
        }
    }

    private Optional<Attempt> launchBatch(Deployment deployment, int count, List<Task> started) {
        LaunchRequest base = requestFor(deployment);
        while (started.size() < count) {
            Attempt attempt =
                    attempt(base.withProvider(deployment.nextProvider()), Instances.zone(deployment.launched));
            if (attempt.task().isEmpty()) {
                return Optional.of(attempt);
            }
            started.add(attempt.task().get());
        }
        return Optional.empty();
    }

    private void refuse(Deployment deployment, Attempt attempt) {
        Service service = deployment.service;
        long retryAt = state.now() + state.random.seconds(30, 33);
        state.scheduler.retryAt(service, retryAt);
        if (!attempt.noRoom()) {
            deployment.pace.nextLaunchAt = retryAt;
        } else if (service.settings.isDaemon() && service.sum(Deployment::leaving) > 0) {
            // A daemon's new task waits for the old one to leave the instance. That is not a failure.
            return;
        }
        String prefix = attempt.event().matches("(?s)\\(?service .*") ? "" : "(service " + service.name + ") ";
        Duration quiet = attempt.repeatsEvent() ? REPEAT_EVENT_EVERY : ServiceEventLog.SUPPRESSED_FOR;
        service.events.add(prefix + attempt.event(), quiet, state.now(), state.random);
        if (state.now() - deployment.refusalCountedAt >= COUNT_REFUSALS_EVERY) {
            deployment.refusalCountedAt = state.now();
            deployment.failedTasks++;
            state.scheduler.wake(service);
        }
    }

    private void addStartedEvents(Deployment deployment, List<Task> started) {
        int unhealthy = (int) deployment.toReplace.values().stream()
                .filter(why -> !why.equals(Scheduler.INSTANCE_DRAINING))
                .limit(started.size())
                .count();
        for (int from = 0; from < started.size(); from += TASKS_PER_EVENT) {
            List<Task> tasks = started.subList(from, Math.min(started.size(), from + TASKS_PER_EVENT));
            int replaced = Math.min(tasks.size(), unhealthy - from);
            String note = replaced > 0 ? " Amazon ECS replaced " + replaced + " tasks due to an unhealthy status." : "";
            state.addEvent(
                    deployment.service,
                    "has started " + tasks.size() + " tasks: " + EcsMessages.taskList(tasks) + "." + note);
        }
    }

    private Task create(LaunchRequest launch, TaskOutcome outcome, String zone) {
        Task task = new Task(state.random.hex(32), launch, outcome, zone, state.now());
        task.real = state.realTasks.accept(launch, outcome);
        state.behaviours.countTask(launch);
        state.history.tasks.add(task);
        task.countIn(state.history.counts);
        task.countIn(launch.cluster().counts);
        task.indexes().forEach(index -> index.running.put(task.id, task));
        launch.deployment().ifPresent(deployment -> deployment.add(task));
        tag(task);
        return task;
    }

    private static void tag(Task task) {
        ServiceSettings settings = task.settings();
        String source = settings.text("propagateTags");
        if (source.equals("TASK_DEFINITION")) {
            task.tags.inherit(task.definition().tags);
        } else if (source.equals("SERVICE")) {
            task.service().ifPresent(service -> task.tags.inherit(service.tags));
        }
        if (settings.isOn("enableECSManagedTags")) {
            task.tags.putUnchecked("aws:ecs:clusterName", task.launch.cluster().name);
            task.service().ifPresent(service -> task.tags.putUnchecked("aws:ecs:serviceName", service.name));
        }
    }
}
