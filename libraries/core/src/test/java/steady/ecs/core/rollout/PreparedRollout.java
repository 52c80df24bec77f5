package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import software.amazon.awssdk.services.ecs.model.Deployment;
import software.amazon.awssdk.services.ecs.model.LoadBalancer;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceDeployment;
import software.amazon.awssdk.services.ecs.model.ServiceEvent;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.model.Tasks;

/**
 * A service that a test sets up by hand and then polls. Times are seconds since the rollout began. At first it wants two
 * tasks of deployment ecs-svc/2 and has none.
 */
final class PreparedRollout {
    static final String OURS = "ecs-svc/2";
    static final String OLD = "ecs-svc/1";
    static final String NO_INSTANCES =
            "(service web) was unable to place a task. Reason: No Container Instances were found";
    static final String NO_START = "Timeout waiting for network interface provisioning to complete";
    static final String STEADY = "(service web) has reached a steady state.";
    static final String STARTED = "(service web) has started 1 tasks.";
    static final String TARGET_GROUP = "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/tg-a/01";

    final Service.Builder service = Service.builder().desiredCount(2);
    final Deployment.Builder ours = deployment(OURS, "PRIMARY", 0).rolloutState("IN_PROGRESS");
    final List<Deployment.Builder> deployments = new ArrayList<>(List.of(ours));
    final List<Task.Builder> live = new ArrayList<>();
    final List<Task.Builder> stopped = new ArrayList<>();
    final List<ServiceEvent> events = new ArrayList<>();
    ConvergenceSettings settings = ConvergenceSettings.DEFAULTS;
    Rollout rollout = new Rollout(OURS, "shop:2", at(0), at(-1000), 2, null, 0, false, null);

    /** The state after the last poll. */
    RolloutState state;

    private UnaryOperator<Snapshot> changes = snapshot -> snapshot;
    private int tasksMade;

    static Instant at(long seconds) {
        return Instant.parse("2026-01-01T00:00:00Z").plusSeconds(seconds);
    }

    /** Polls at this time. Our deployment's counts are those of the live tasks. */
    Verdict pollAt(long seconds) {
        Gate.Judgement judgement =
                Gate.judge(snapshotAt(seconds), state == null ? RolloutState.atStartOf(rollout) : state, settings);
        state = judgement.state();
        return judgement.verdict();
    }

    String textAt(long seconds) {
        return VerdictText.of(pollAt(seconds));
    }

    /** The simple name of the verdict or, for a failure, of its reason. */
    String outcomeAt(long seconds) {
        Verdict verdict = pollAt(seconds);
        return (verdict instanceof Verdict.Failed failed ? failed.reason() : verdict)
                .getClass()
                .getSimpleName();
    }

    /** Asserts that the rollout is waiting one second before the deadline, and has this outcome at it. */
    void assertChangesAt(long deadline, String outcome) {
        assertThat(List.of(outcomeAt(deadline - 1), outcomeAt(deadline))).containsExactly("Waiting", outcome);
    }

    RolloutView viewAt(long seconds) {
        return new RolloutView(snapshotAt(seconds), rollout, settings);
    }

    /** Changes every snapshot from now on. */
    void onEachPoll(UnaryOperator<Snapshot> change) {
        UnaryOperator<Snapshot> earlier = changes;
        changes = snapshot -> change.apply(earlier.apply(snapshot));
    }

    void wants(int count) {
        service.desiredCount(count);
        rollout = rollout.withDesired(count);
    }

    void capacity(Integer instances, boolean hasDefaultStrategy, boolean scales) {
        onEachPoll(snapshot ->
                snapshot.withCapacity(Optional.of(new Snapshot.Capacity(instances, hasDefaultStrategy, scales))));
    }

    void serviceDeployment(Consumer<ServiceDeployment.Builder> fields) {
        onEachPoll(snapshot -> snapshot.withServiceDeployment(
                Optional.of(ServiceDeployment.builder().applyMutation(fields).build())));
    }

    void definition(ContainerDefinition... containers) {
        onEachPoll(snapshot -> snapshot.withDefinition(Optional.of(
                TaskDefinition.builder().containerDefinitions(containers).build())));
    }

    void behindALoadBalancer() {
        service.loadBalancers(
                LoadBalancer.builder().targetGroupArn(TARGET_GROUP).build());
    }

    void event(long time, String message) {
        events.add(
                0, ServiceEvent.builder().createdAt(at(time)).message(message).build());
    }

    /** Adds the earlier deployment, which wants the tasks that it runs. */
    Deployment.Builder oldDeployment(int running) {
        return otherDeployment(OLD, "ACTIVE", -1000).runningCount(running).desiredCount(running);
    }

    Deployment.Builder otherDeployment(String id, String status, long createdAt) {
        Deployment.Builder other = deployment(id, status, createdAt).taskDefinition("shop:9");
        deployments.add(other);
        return other;
    }

    Task.Builder pending(long launchedAt) {
        Task.Builder task = task(launchedAt).desiredStatus("RUNNING").lastStatus("PENDING");
        live.add(task);
        return task;
    }

    /** Adds a task that was launched and began to run at this time. */
    Task.Builder running(long since) {
        return pending(since).lastStatus("RUNNING").startedAt(at(since));
    }

    void running(int count, long since) {
        IntStream.range(0, count).forEach(each -> running(since));
    }

    Task.Builder failedToStart(long launchedAt, long stoppedAt, String reason) {
        Task.Builder task = task(launchedAt)
                .desiredStatus("STOPPED")
                .lastStatus("STOPPED")
                .stoppingAt(at(stoppedAt))
                .stoppedReason(reason);
        stopped.add(task);
        return task;
    }

    Task.Builder stoppedAfterRunning(long startedAt, long stoppedAt, String reason) {
        return failedToStart(startedAt, stoppedAt, reason).startedAt(at(startedAt));
    }

    Task.Builder exited(long startedAt, long stoppedAt, int code) {
        return stoppedAfterRunning(startedAt, stoppedAt, "Essential container in task exited")
                .containers(Container.builder().name("app").exitCode(code).build());
    }

    /** Adds a task of the earlier deployment that the scheduler has told to stop. */
    Task.Builder oldTask(long toldToStopAt, String lastStatus) {
        return stoppedAfterRunning(-1000, toldToStopAt, "Scaling activity initiated by (deployment ecs-svc/1)")
                .startedBy(OLD)
                .lastStatus(lastStatus);
    }

    private Snapshot snapshotAt(long seconds) {
        List<Task> liveTasks = live.stream().map(Task.Builder::build).toList();
        int running = (int) liveTasks.stream().filter(Tasks::isRunning).count();
        ours.runningCount(running).pendingCount(liveTasks.size() - running);
        service.events(events)
                .deployments(deployments.stream().map(Deployment.Builder::build).toList());
        return changes.apply(Snapshot.of(at(seconds), service.build())
                .withLive(Optional.of(new Snapshot.Sample(liveTasks, true)))
                .withStopped(Optional.of(new Snapshot.Sample(
                        stopped.stream().map(Task.Builder::build).toList(), true))));
    }

    private Task.Builder task(long launchedAt) {
        return Task.builder()
                .taskArn("task/prod/%08dffff".formatted(++tasksMade))
                .startedBy(OURS)
                .createdAt(at(launchedAt));
    }

    private static Deployment.Builder deployment(String id, String status, long createdAt) {
        return Deployment.builder().id(id).status(status).createdAt(at(createdAt));
    }
}
