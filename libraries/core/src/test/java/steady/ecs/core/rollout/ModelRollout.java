package steady.ecs.core.rollout;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.Deployment;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceEvent;
import software.amazon.awssdk.services.ecs.model.Task;

/**
 * One deployment's scheduler, in seconds. It is far smaller and quicker than the simulator, so that the gate can be
 * put through thousands of rollouts, and it samples tasks as the handler does.
 */
final class ModelRollout {
    static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final String ID = "ecs-svc/1";
    private static final int LAUNCHES_PER_SECOND = 20;

    /** How a task ends. */
    enum End {
        NEVER(null, null),
        CRASH("EssentialContainerExited", "Essential container in task exited"),
        UNHEALTHY("ServiceSchedulerInitiated", "Task failed ELB health checks in (elb web)"),
        NO_START("TaskFailedToStart", "Timeout waiting for network interface provisioning to complete."),
        SPOT("SpotInterruption", "Your Spot Task was interrupted."),
        SCALED_IN("ServiceSchedulerInitiated", "Scaling activity initiated by (deployment " + ID + ")");

        final String code;
        final String reason;

        End(String code, String reason) {
            this.code = code;
            this.reason = reason;
        }
    }

    /** A task starts after {@code startsIn} seconds, or fails to, and ends {@code lifetime} seconds later. */
    record Life(End end, int startsIn, int lifetime) {}

    interface TaskLives {
        Life lifeOf(int launchedAt, int zone);
    }

    private static final class Launched {
        int at;
        Life life;
        Task view;
    }

    private final TaskLives lives;
    private final int capacityAt;
    private final Random random;
    private final List<Launched> live = new ArrayList<>();
    private final List<Task> stopped = new ArrayList<>();
    private int desired;
    private int now;
    private int launches;
    private int failedStarts;
    private int backOffUntil;
    private Integer completedAt;

    ModelRollout(int desired, int capacityAt, TaskLives lives, Random random) {
        this.desired = desired;
        this.capacityAt = capacityAt;
        this.lives = lives;
        this.random = random;
    }

    int now() {
        return now;
    }

    void scaleTo(int count) {
        desired = count;
        while (live.size() > desired) {
            stop(live.remove(random.nextInt(live.size())), End.SCALED_IN);
        }
    }

    void advance(int seconds) {
        for (int until = now + seconds; now < until; ) {
            now++;
            live.removeIf(this::movesOnAndEnds);
            boolean mayLaunch = now >= capacityAt && now >= backOffUntil;
            for (int i = 0; mayLaunch && i < LAUNCHES_PER_SECOND && live.size() < desired; i++) {
                launch();
            }
            if (completedAt == null && live.size() == desired && live.stream().allMatch(this::isHealthy)) {
                completedAt = now;
            }
        }
    }

    Service service() {
        int running = (int)
                live.stream().filter(task -> task.view.startedAt() != null).count();
        Service.Builder service = Service.builder()
                .desiredCount(desired)
                .networkConfiguration(network -> network.awsvpcConfiguration(vpc -> vpc.subnets("a", "b", "c")))
                .deployments(Deployment.builder()
                        .id(ID)
                        .status("PRIMARY")
                        .taskDefinition("shop:1")
                        .createdAt(START)
                        .desiredCount(desired)
                        .runningCount(running)
                        .pendingCount(live.size() - running)
                        .rolloutState(completedAt == null ? "IN_PROGRESS" : "COMPLETED")
                        .build());
        if (capacityAt > 0) {
            service.events(ServiceEvent.builder()
                    .createdAt(START.plusSeconds(1))
                    .message("(service web) was unable to place a task. Reason: No Container Instances were found.")
                    .build());
        }
        return service.build();
    }

    Snapshot snapshot() {
        int from = stopped.size() <= 100 ? 0 : random.nextInt(stopped.size());
        List<Task> page = new ArrayList<>();
        for (int i = 0; i < Math.min(100, stopped.size()); i++) {
            page.add(stopped.get((int) ((from + i * 7919L) % stopped.size())));
        }
        return new Snapshot(
                START.plusSeconds(now),
                service(),
                Optional.of(new Snapshot.Sample(page, stopped.size() <= 100)),
                Optional.of(new Snapshot.Sample(
                        live.stream().limit(500).map(task -> task.view).toList(), live.size() <= 500)),
                Optional.empty(),
                Optional.of(new Snapshot.Capacity(now < capacityAt ? 0 : 1, false, false)),
                Optional.empty(),
                Optional.empty(),
                false);
    }

    private void launch() {
        int zone = random.nextInt(3);
        Launched task = new Launched();
        task.at = now;
        task.life = lives.lifeOf(now, zone);
        task.view = Task.builder()
                .taskArn("task/prod/%032x".formatted(launches++))
                .startedBy(ID)
                .availabilityZone("zone-" + zone)
                .createdAt(START.plusSeconds(now))
                .desiredStatus("RUNNING")
                .lastStatus("PENDING")
                .build();
        live.add(task);
    }

    private boolean movesOnAndEnds(Launched task) {
        int age = now - task.at - task.life.startsIn();
        if (age == 0 && task.life.end() == End.NO_START) {
            // ECS backs off, up to 15 minutes, while whole waves fail to start.
            int waves = ++failedStarts / desired;
            backOffUntil = waves == 0 ? now : now + Math.min(900, 10 << Math.min(waves, 7));
            stop(task, End.NO_START);
            return true;
        }
        if (age == 0) {
            failedStarts = 0;
            backOffUntil = now;
            task.view = task.view.toBuilder()
                    .lastStatus("RUNNING")
                    .startedAt(START.plusSeconds(now))
                    .build();
        }
        boolean ends = task.life.end() != End.NEVER && age == task.life.lifetime();
        if (ends) {
            stop(task, task.life.end());
        }
        return ends;
    }

    private boolean isHealthy(Launched task) {
        return task.life.end() != End.UNHEALTHY && now - task.at - task.life.startsIn() >= 40;
    }

    private void stop(Launched task, End end) {
        stopped.add(task.view.toBuilder()
                .desiredStatus("STOPPED")
                .lastStatus("STOPPED")
                .stoppingAt(START.plusSeconds(now))
                .stopCode(end.code)
                .stoppedReason(end.reason)
                .containers(Container.builder()
                        .name("app")
                        .exitCode(end == End.CRASH ? 1 : null)
                        .build())
                .build());
    }
}
