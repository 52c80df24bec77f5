package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Verdicts that rest on a rollout's tasks, where no single named fault shows them. */
class VerdictsTest {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    private static final String BREAKER =
            "DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: true}}";
    private static final String HEALTH_CHECK = "{healthCheck: {command: ['CMD', 'true']}}";

    @Test
    void catchingUpWithADeploymentThatEcsHasFailedFails() {
        String breaker = "DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: false}}";
        fixture.running(breaker);
        fixture.ecs.inject(Fault.MISSING_SECRET_KEY, "shop:2");
        fixture.outOfBand("taskDefinition: 'shop:2'");
        fixture.ecs.advance(Duration.ofMinutes(20));

        assertThat(failed(fixture.web.update(fargate(breaker + ", TaskDefinition: 'shop:2'")), "NotStabilized"))
                .containsIgnoringCase("circuit breaker");
    }

    @Test
    void aCrashReadsCauseThenEvidenceThenNextStep() {
        fixture.ecs.inject(Fault.OUT_OF_MEMORY, "shop:2");

        assertThat(failed(fixture.deploy(false, ""), "NotStabilized"))
                .matches(
                        "Container \"app\" keeps crashing: exit code 137, out of memory \\(\\d+ tasks in \\d min,"
                                + " last \\w{8}; logs /ecs/shop, stream ecs/app/\\w{32}\\)\\. Raise the memory of task definition shop:2\\.");
    }

    @Test
    void waitingRepliesSayWhereThingsStand() {
        fixture.ecs.inject(Fault.DATABASE_STARTING, "shop:1");
        Operation create = fixture.web.startCreate(fargate("DesiredCount: 3"));

        succeeded(create.run());

        assertThat(create.events())
                .extracting(event -> event.reply().message())
                .contains("0/3 running, 1 pending", "2/3 running, 1 pending; last stop: exit code 1");
        assertThat(fixture.web.log())
                .anyMatch(rows -> rows.contains("app=1") && rows.contains("Essential container in task exited"));
    }

    @Test
    void anUnknownReasonIsAStrikeAndIsQuotedAsItIs() {
        fixture.ecs.behave("shop:2", launch -> TaskOutcome.failsToStart("FluxError: {image} costs $1 \\ 100%s"));

        assertThat(failed(fixture.deploy(false, ""), "NotStabilized")).contains("FluxError: {image} costs $1 \\ 100%s");
        assertThat(fixture.tasksOf("shop:2")).hasSizeGreaterThanOrEqualTo(3);
    }

    @Test
    void blamesTheContainerThatCrashedRatherThanItsSidecar() {
        String revision =
                fixture.register("{}", "{name: 'proxy', image: 'registry.example.com/proxy:1', essential: true}");
        fixture.ecs.behave(
                revision, launch -> TaskOutcome.exits(2, Duration.ofSeconds(5)).inContainer("proxy"));

        assertThat(failed(fixture.web.create(fargate("TaskDefinition: '" + revision + "'")), "NotStabilized"))
                .startsWith("Container \"proxy\" keeps crashing: exit code 2 (");
    }

    @Test
    void aNonEssentialContainerMayExit() {
        String revision =
                fixture.register("{}", "{name: 'init', image: 'registry.example.com/init:1', essential: false}");
        fixture.ecs.behave(revision, launch -> TaskOutcome.sidecarExits(1, Duration.ofSeconds(5)));

        succeeded(fixture.web.create(fargate("TaskDefinition: '" + revision + "'")));
    }

    @Test
    void aPermanentCauseIsOnlyAStrikeOnceATaskHasRun() {
        fixture.ecs.behave(
                "shop:2",
                launch -> launch.ordinal() != 1
                        ? TaskOutcome.runs()
                        : TaskOutcome.failsToStart("CannotPullContainerError: manifest for shop:v2 not found")
                                .pullingFor(Duration.ofMinutes(1)));

        succeeded(fixture.deploy(false, ""));
    }

    @Test
    void aRoleThatCanNeverBeAssumedFailsThoughItLeavesNoTask() {
        fixture.ecs.behave(
                "shop:2",
                launch -> TaskOutcome.unplaceable(
                        "failed to launch a task with (error ECS was unable to assume the role 'arn:aws:iam::123456789012:role/task' that was provided for this task.)."));
        Instant began = fixture.ecs.now();

        assertThat(failed(fixture.deploy(false, ""), "NotStabilized"))
                .contains("cannot assume a role", "role/task", "trust policy");
        assertThat(fixture.since(began)).isBetween(Duration.ofMinutes(3), Duration.ofMinutes(14));
    }

    @Test
    void failsWithOurTasksCauseWhenTheBreakerRollsBackBetweenTwoPolls() {
        fixture.running(BREAKER);
        fixture.ecs.inject(Fault.MISSING_SECRET_KEY, "shop:2");
        Operation update = fixture.web.startUpdate(fargate(BREAKER + ", TaskDefinition: 'shop:2'"));
        update.step();
        update.step();
        fixture.ecs.advance(Duration.ofMinutes(30));
        assertThat(fixture.live().get("deployments")).hasSize(1);

        assertThat(failed(update.step(), "NotStabilized")).contains("DB_PASSWORD", "ECS ended the deployment");
    }

    @ParameterizedTest
    @EnumSource(names = {"THROTTLE", "STALE_READ"})
    void looksAgainWhenTheBreakersFailureComesWithoutOurTasks(ApiFaults.Kind fault) {
        fixture.running(BREAKER + ", DesiredCount: 1");
        fixture.ecs.inject(Fault.MISSING_ENTRY_POINT, "shop:2");
        Operation update = fixture.web.startUpdate(fargate(BREAKER + ", DesiredCount: 1, TaskDefinition: 'shop:2'"));
        update.step();
        update.step();
        fixture.ecs.setApiFaults(ApiFaults.none().withStaleness(Duration.ofHours(1)));
        fixture.ecs.injectNext("ListTasks", 1, ApiFaults.Kind.STALE_READ);
        update.step();
        fixture.ecs.advance(Duration.ofMinutes(30));
        fixture.ecs.injectNext("ListTasks", 1, fault);

        assertThat(failed(update.run(), "NotStabilized")).contains("/app/run.sh", "ECS ended the deployment");
    }

    @Test
    void aLookUpThatStaysThrottledHoldsAFailureBackForAMinuteOnly() {
        fixture.ecs.injectNext("DescribeTaskDefinition", 1000, ApiFaults.Kind.THROTTLE);
        fixture.ecs.inject(Fault.MISSING_ENTRY_POINT, "shop:1");

        assertThat(failed(fixture.web.create(fargate("")), "NotStabilized")).contains("/app/run.sh");

        assertThat(fixture.since(fixture.tasksOf("shop:1").get(0).stoppingAt().orElseThrow()))
                .isBetween(Duration.ofSeconds(30), Duration.ofSeconds(100));
    }

    @Test
    void failsWhenAnotherDeployerReplacesOurs() {
        fixture.running("");
        String theirs = fixture.register("{}");
        fixture.ecs.after(Duration.ofSeconds(30), () -> fixture.outOfBand("taskDefinition: '" + theirs + "'"));

        assertThat(failed(fixture.web.update(fargate("TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains("Another deployment", theirs);
    }

    @ParameterizedTest
    @EnumSource(names = {"CRASH_LOOP", "MISSING_SECRET_KEY", "FAILING_HEALTH_CHECK"})
    void anEarlierDeploymentsFailuresAreNotOurs(Fault fault) {
        fixture.ecs.inject(fault, "shop:1");
        failed(fixture.web.create(fargate("DesiredCount: 30")), "NotStabilized");
        fixture.ecs.advance(Duration.ofMinutes(5));

        succeeded(fixture.web.update(fargate("DesiredCount: 30, TaskDefinition: 'shop:2'")));

        assertThat(fixture.since(
                        fixture.ecs.rollouts("web").get(1).completedAt().orElseThrow()))
                .isLessThanOrEqualTo(Duration.ofSeconds(20));
    }

    @Test
    void findsOurFewFailuresAmongHundredsOfOldStoppedTasks() {
        fixture.running("DesiredCount: 600");
        fixture.outOfBand("desiredCount: 1");
        fixture.ecs.advance(Duration.ofMinutes(5));
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:2");
        Instant began = fixture.ecs.now();

        assertThat(failed(fixture.web.update(fargate("DesiredCount: 600, TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains("exit code 1");
        assertThat(fixture.since(began)).isLessThan(Duration.ofMinutes(6));
    }

    @ParameterizedTest
    @CsvSource({
        "CRASH_LOOP, exit code 1",
        "FAILING_HEALTH_CHECK, its health check",
        "FAILING_TARGET_HEALTH, load balancer"
    })
    void aScaleUpWhoseNewTasksFailIsFailed(Fault fault, String cause) {
        String revision = fixture.register(fault == Fault.FAILING_HEALTH_CHECK ? HEALTH_CHECK : "{}");
        String service = "TaskDefinition: '" + revision + "'"
                + (fault == Fault.FAILING_TARGET_HEALTH ? ", " + ServiceFixture.BALANCED : "");
        fixture.running(service);
        fixture.ecs.inject(fault, revision);

        assertThat(failed(fixture.web.update(fargate(service + ", DesiredCount: 4")), "NotStabilized"))
                .contains(cause);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSoundScaleUpConvergesOnceItsTasksHaveRunAndAreHealthy(boolean checked) {
        String service = checked
                ? "TaskDefinition: '" + fixture.register(HEALTH_CHECK) + "', " + ServiceFixture.BALANCED
                : "TaskDefinition: 'shop:1'";
        fixture.running(service);

        succeeded(fixture.web.update(fargate(service + ", DesiredCount: 5")));

        assertThat(fixture.runningTasks()).hasSize(5).allMatch(TaskRecord::healthy);
        Instant verdictAt = fixture.ecs.now();
        fixture.ecs.advance(Duration.ofMinutes(1));
        Instant proven = fixture.runningTasks().get(4).startedAt().orElseThrow().plusSeconds(40);
        Instant steady = fixture.ecs.steadySince("web").orElseThrow();
        assertThat(verdictAt)
                .isAfterOrEqualTo(proven)
                .isBefore((steady.isAfter(proven) ? steady : proven).plusSeconds(20));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 40})
    void anAutoscalerMovingTheCountMidwayIsNoFailure(int count) {
        fixture.running("DesiredCount: 4");
        fixture.ecs.after(Duration.ofSeconds(25), () -> fixture.outOfBand("desiredCount: " + count));

        succeeded(fixture.web.update(fargate("DesiredCount: 4, TaskDefinition: 'shop:2'")));
    }

    @Test
    void aSteadyStateThatCameWhilePollsWereThrottledStillCounts() {
        fixture.running(ServiceFixture.BALANCED);
        Operation update = fixture.web.startUpdate(fargate(ServiceFixture.BALANCED + ", DesiredCount: 3"));
        update.step();
        update.step();
        fixture.ecs.advance(Duration.ofMinutes(4));

        succeeded(update.step());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void judgesAServiceBehindAClassicLoadBalancerWithoutARolloutState(boolean healthy) {
        fixture.ecs.addInstances("prod", 4);
        fixture.call(
                "RegisterTaskDefinition",
                "{family: 'old', containerDefinitions: [{name: 'app', image: 'registry.example.com/old:1', memory: 128, portMappings: [{containerPort: 80, hostPort: 80}]}]}");
        fixture.ecs.behave(
                "old:1",
                launch -> healthy ? TaskOutcome.runs() : TaskOutcome.neverHealthy(TaskOutcome.Check.LOAD_BALANCER));

        Reply reply = fixture.web.create(fargate("TaskDefinition: 'old', LaunchType: null, NetworkConfiguration: null,"
                + " LoadBalancers: [{LoadBalancerName: 'classic', ContainerName: 'app', ContainerPort: 80}]"));

        assertThat(reply.isSuccess()).as(reply.message()).isEqualTo(healthy);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ecs:DescribeTaskDefinition",
                "ecs:DescribeClusters",
                "ecs:ListServiceDeployments",
                "ecs:ListTasks",
                "ecs:DescribeTasks"
            })
    void theRealVerdictComesOutWhenALookUpIsDenied(String action) {
        fixture.ecs.deny(action);
        fixture.running(BREAKER);
        fixture.ecs.inject(Fault.MISSING_IMAGE, "shop:2");

        assertThat(failed(fixture.web.update(fargate(BREAKER + ", TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains("shop:v2")
                .doesNotContain("AccessDenied");
    }

    @Test
    void aCrashingScaleUpIsNotTakenForASuccessWhenTasksCannotBeRead() {
        fixture.running("");
        fixture.ecs.deny("ecs:ListTasks");
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:1");

        assertThat(failed(
                        fixture.web.update(fargate("DesiredCount: 3, Convergence: {StallSeconds: 600}")),
                        "NotStabilized"))
                .contains("stuck", "the stopped tasks could not be read");
    }
}
