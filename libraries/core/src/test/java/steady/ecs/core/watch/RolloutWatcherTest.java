package steady.ecs.core.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;
import static org.mockito.Mockito.when;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.CapacityProvider;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.Deployment;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceDeployment;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.aws.Page;
import steady.ecs.core.aws.TaskFilter;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.core.rollout.Verdict;
import steady.ecs.core.rollout.VerdictText;

/** What a poll reads, and what it makes of reads that are denied, fail or show another service. */
class RolloutWatcherTest {
    private static final ServiceRef WEB = new ServiceRef("prod", "web");
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final TaskFilter STOPPED = TaskFilter.ofService("web", DesiredStatus.STOPPED);
    private static final AwsError DENIED = new AwsError("ListTasks", "AccessDeniedException", 400, "no");
    private static final AwsError THROTTLED = new AwsError("ListTasks", "ThrottlingException", 400, "Rate exceeded");

    private final EcsReader ecs = mock(EcsReader.class);
    private final List<String> log = new ArrayList<>();
    private final Deployment.Builder ours =
            Deployment.builder().id("ecs-svc/2").status("PRIMARY").rolloutState("IN_PROGRESS");
    private final Service.Builder service =
            Service.builder().status("ACTIVE").createdAt(START).desiredCount(2);
    private ConvergenceSettings settings = ConvergenceSettings.DEFAULTS;
    private WatchState state =
            WatchState.atStartOf(new Rollout("ecs-svc/2", "shop:2", START, START, 2, null, 0, false, null));

    RolloutWatcherTest() {
        when(ecs.service(WEB))
                .thenAnswer(
                        call -> Optional.of(service.deployments(ours.build()).build()));
        when(ecs.taskArns(any(), any(), any(), anyInt())).thenReturn(new Page(List.of(), null));
    }

    @ParameterizedTest
    @CsvSource({"ecs-svc/2, 10, Converged", "ecs-svc/1, 329, NotShown", "ecs-svc/1, 330, Converged"})
    void acceptedNeedsOnlyAReadOfTheServiceThatShowsOurDeployment(String primary, int time, String verdict) {
        settings = settings.withWaitFor(ConvergenceSettings.WaitFor.ACCEPTED);
        ours.id(primary);

        assertThat(pollAt(time).verdict().getClass().getSimpleName()).isEqualTo(verdict);
        verify(ecs, never()).taskArns(any(), any(), any(), anyInt());
    }

    @ParameterizedTest
    @CsvSource({", true, Converged", "ecs-svc/2, true, NotShown", "ecs-svc/2, false, Waiting"})
    void anExternalControllersTaskSetsLeaveNothingToWatchUnlessWeHaveJustLeftIt(
            String deploymentId, boolean hasTaskSet, String verdict) {
        state = WatchState.atStartOf(state.gate().rollout().withDeploymentId(deploymentId));
        service.deploymentController(controller -> controller.type("EXTERNAL"));
        if (hasTaskSet) {
            service.taskSets(set -> set.id("ecs-svc/2").status("PRIMARY"));
        }

        assertThat(pollAt(10).verdict().getClass().getSimpleName()).isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource({
        ",         0,  true,  329, Waiting for ECS to show the service",
        ",         0,  true,  330, by something other than this stack.",
        ",         0,  false, 899, Waiting for ECS to show the service",
        ",         0,  false, 900, no read has shown service web in cluster prod in 15 min",
        "INACTIVE, -1, false, 329, Waiting for ECS to show the service",
        "DRAINING, 0,  false, 10,  by something other than this stack.",
        "ACTIVE,   1,  false, 10,  and another has taken its name.",
    })
    void aServiceThatIsMissingOrNotOursEndsTheWatchUnlessTheReadMayBeStale(
            String status, int createdAt, boolean wasSeen, int time, String words) {
        if (wasSeen) {
            pollAt(5);
        }
        service.status(status).createdAt(START.plusSeconds(createdAt));
        if (status == null) {
            when(ecs.service(WEB)).thenReturn(Optional.empty());
        }

        assertThat(VerdictText.of(pollAt(time).verdict())).contains(words);
    }

    @ParameterizedTest
    @CsvSource({"2, true, true", "2, false, false", "0, true, false"})
    void aSuccessOnTasksFromBeforeTheRolloutIsWorthAnotherPollAfterAThrottle(
            int alreadyRunning, boolean throttled, boolean pollAgain) {
        state = WatchState.atStartOf(state.gate().rollout().withAlreadyRunning(alreadyRunning));
        ours.runningCount(2).rolloutState("COMPLETED");
        when(ecs.taskArns(any(), any(), any(), anyInt())).thenThrow(throttled ? THROTTLED : DENIED);
        pollAt(10);

        RolloutWatcher.Poll poll = pollAt(50);

        assertThat(poll.verdict()).isEqualTo(new Verdict.Converged());
        assertThat(poll.shouldPollAgain()).isEqualTo(pollAgain);
    }

    @ParameterizedTest
    @CsvSource({"more, true", ", false"})
    void aStallIsWorthAnotherPollIfAListingWasCutShort(String next, boolean pollAgain) {
        when(ecs.taskArns(any(), any(), any(), anyInt())).thenReturn(new Page(List.of(), next));

        RolloutWatcher.Poll poll = pollAt(2000);

        assertThat(poll.verdict()).isInstanceOf(Verdict.Failed.class);
        assertThat(poll.shouldPollAgain()).isEqualTo(pollAgain);
    }

    @ParameterizedTest
    @CsvSource({"1800, 120, 0", "1800, 121, 1", "100, 50, 0", "100, 51, 1"})
    void pendingTasksAndTheirDefinitionAreReadOnceTheRolloutIsIdle(int stallSeconds, int time, int reads) {
        settings = settings.withStall(Duration.ofSeconds(stallSeconds));
        ours.pendingCount(2);

        pollAt(time);

        verify(ecs, times(reads)).taskArns("prod", TaskFilter.ofDeployment("ecs-svc/2"), null, 100);
        verify(ecs, times(reads)).taskDefinition("shop:2");
    }

    @Test
    void aRolloutThatIsGoingWellReadsOnlyTheServiceAndItsStoppedTasks() {
        pollAt(10);

        verify(ecs).service(WEB);
        verify(ecs).now();
        verify(ecs).taskArns("prod", STOPPED, null, 100);
        verify(ecs).tasks("prod", List.of());
        verifyNoMoreInteractions(ecs);
    }

    @ParameterizedTest
    @CsvSource({"STABLE, COMPLETED, 1, 0", "STABLE, IN_PROGRESS, 0, 0", "SERVING, IN_PROGRESS, 1, 1", "STABLE, , 1, 1"})
    void liveTasksAreReadNearTheEndAndTheDefinitionIfTheGateChecksHealth(
            ConvergenceSettings.WaitFor waitFor, String rolloutState, int liveReads, int definitionReads) {
        settings = settings.withWaitFor(waitFor);
        ours.runningCount(2).rolloutState(rolloutState);

        pollAt(10);

        verify(ecs, times(liveReads)).taskArns("prod", TaskFilter.ofDeployment("ecs-svc/2"), null, 100);
        verify(ecs, times(definitionReads)).taskDefinition("shop:2");
    }

    @Test
    void aDeniedReadIsLoggedAndFailsNothing() {
        when(ecs.taskArns(any(), any(), any(), anyInt())).thenThrow(DENIED);

        assertThat(pollAt(10).verdict()).isInstanceOf(Verdict.Waiting.class);
        assertThat(log).containsExactly("Going on without it: " + DENIED.getMessage());
    }

    @ParameterizedTest
    @CsvSource({"alarm detected, false, false", "alarm detected, true, true", "circuit breaker, false, true"})
    void aFailureIsWorthAnotherPollAfterAThrottleOrIfOnlyTheBreakerIsKnown(
            String reason, boolean throttled, boolean pollAgain) {
        ours.rolloutState("FAILED").rolloutStateReason(reason);
        when(ecs.taskArns(any(), any(), any(), anyInt())).thenThrow(throttled ? THROTTLED : DENIED);

        RolloutWatcher.Poll poll = pollAt(10);

        assertThat(poll.verdict()).isInstanceOf(Verdict.Failed.class);
        assertThat(poll.shouldPollAgain()).isEqualTo(pollAgain);
    }

    @Test
    void successivePollsSampleOtherStoppedTasksAndAddThoseThatEventsName() {
        String named = "a".repeat(32);
        service.events(event -> event.createdAt(START).message("has started 1 tasks: (task " + named + ")."));
        when(ecs.taskArns("prod", STOPPED, null, 100)).thenReturn(new Page(List.of("task/prod/1"), "next"));
        when(ecs.taskArns("prod", STOPPED, "next", 100)).thenThrow(DENIED);

        assertThat(pollAt(10).state().stoppedTasksToken()).isEqualTo("next");
        verify(ecs).tasks("prod", List.of(named, "1"));
        assertThat(pollAt(20).state().stoppedTasksToken()).isNull();
    }

    @Test
    void aTokenThatIsTooLongToStoreIsDropped() {
        when(ecs.taskArns("prod", STOPPED, null, 100)).thenReturn(new Page(List.of(), "t".repeat(2001)));

        assertThat(pollAt(10).state().stoppedTasksToken()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"1, Failed", "0, Waiting"})
    void anIdleRolloutReadsItsServiceDeploymentUnlessThatEndedEarlier(int finishedAt, String verdict) {
        when(ecs.serviceDeploymentArn(WEB, "ecs-svc/2", START)).thenReturn(Optional.of("arn"));
        when(ecs.serviceDeployment("arn"))
                .thenReturn(Optional.of(ServiceDeployment.builder()
                        .status("STOPPED")
                        .finishedAt(START.plusSeconds(finishedAt))
                        .build()));

        assertThat(pollAt(120).state().serviceDeploymentArn()).isNull();
        pollAt(121);

        assertThat(pollAt(130).verdict().getClass().getSimpleName()).isEqualTo(verdict);
        verify(ecs, times(1)).serviceDeploymentArn(any(), any(), any());
    }

    @ParameterizedTest
    @CsvSource({"DISABLED, Failed", "unset, Failed", "ENABLED, Waiting", "Managed Instances, Waiting", "denied, Waiting"
    })
    void aPlacementFailureIsFailedAfterTheGraceOnlyIfTheProvidersAreKnownNotToScale(String scaling, String verdict) {
        service.events(event -> event.createdAt(START).message("was unable to place a task: has insufficient memory"));
        when(ecs.cluster("prod"))
                .thenReturn(Optional.of(Cluster.builder()
                        .registeredContainerInstancesCount(1)
                        .defaultCapacityProviderStrategy(item -> item.capacityProvider("pool"))
                        .build()));
        when(ecs.instanceCapacityProviders(any()))
                .thenAnswer(call -> List.of(
                        switch (scaling) {
                            case "denied" -> throw DENIED;
                            case "Managed Instances" ->
                                CapacityProvider.builder().build();
                            case "unset" ->
                                CapacityProvider.builder()
                                        .autoScalingGroupProvider(group -> {})
                                        .build();
                            default ->
                                CapacityProvider.builder()
                                        .autoScalingGroupProvider(
                                                group -> group.managedScaling(managed -> managed.status(scaling)))
                                        .build();
                        }));

        assertThat(pollAt(600).verdict().getClass().getSimpleName()).isEqualTo(verdict);
    }

    private RolloutWatcher.Poll pollAt(int seconds) {
        when(ecs.now()).thenReturn(START.plusSeconds(seconds));
        RolloutWatcher.Poll poll = new RolloutWatcher(ecs, WEB, settings, log::add).poll(state);
        state = poll.state();
        return poll;
    }
}
