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
    private final ServiceFixture shop = new ServiceFixture();

    private static final String BREAKER =
            "DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: true}}";
    private static final String HEALTH_CHECK = "{healthCheck: {command: ['CMD', 'true']}}";

    @Test
    void catchingUpWithADeploymentThatEcsHasFailedFails() {
        String breaker = "DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: false}}";
        shop.running(breaker);
        shop.ecs.inject(Fault.MISSING_SECRET_KEY, "shop:2");
        shop.outOfBand("taskDefinition: 'shop:2'");
        shop.ecs.advance(Duration.ofMinutes(20));

        assertThat(failed(shop.web.update(fargate(breaker + ", TaskDefinition: 'shop:2'")), "NotStabilized"))
                .containsIgnoringCase("circuit breaker");
    }

    @Test
    void aCrashReadsCauseThenEvidenceThenNextStep() {
        shop.ecs.inject(Fault.OUT_OF_MEMORY, "shop:2");

        assertThat(failed(shop.deploy(false, ""), "NotStabilized"))
                .matches(
                        "Container \"app\" keeps crashing: exit code 137, out of memory \\(\\d+ tasks in \\d min,"
                                + " last \\w{8}; logs /ecs/shop, stream ecs/app/\\w{32}\\)\\. Raise the memory of task definition shop:2\\.");
    }

    @Test
    void waitingRepliesSayWhereThingsStand() {
        shop.ecs.inject(Fault.DATABASE_STARTING, "shop:1");
        Operation create = shop.web.startCreate(fargate("DesiredCount: 3"));

        succeeded(create.run());

        assertThat(create.events())
                .extracting(event -> event.reply().message())
                .contains("0/3 running, 3 pending", "1/3 running, 2 pending; last stop: exit code 1");
        assertThat(shop.web.log())
                .anyMatch(rows -> rows.contains("app=1") && rows.contains("Essential container in task exited"));
    }

    @Test
    void anUnknownReasonIsAStrikeAndIsQuotedAsItIs() {
        shop.ecs.behave("shop:2", launch -> TaskOutcome.failsToStart("FluxError: {image} costs $1 \\ 100%s"));

        assertThat(failed(shop.deploy(false, ""), "NotStabilized")).contains("FluxError: {image} costs $1 \\ 100%s");
        assertThat(shop.tasksOf("shop:2")).hasSizeGreaterThanOrEqualTo(6);
    }

    @Test
    void blamesTheContainerThatCrashedRatherThanItsSidecar() {
        String revision =
                shop.register("{}", "{name: 'proxy', image: 'registry.example.com/proxy:1', essential: true}");
        shop.ecs.behave(
                revision, launch -> TaskOutcome.exits(2, Duration.ofSeconds(5)).inContainer("proxy"));

        assertThat(failed(shop.web.create(fargate("TaskDefinition: '" + revision + "'")), "NotStabilized"))
                .startsWith("Container \"proxy\" keeps crashing: exit code 2 (");
    }

    @Test
    void aNonEssentialContainerMayExit() {
        String revision = shop.register("{}", "{name: 'init', image: 'registry.example.com/init:1', essential: false}");
        shop.ecs.behave(revision, launch -> TaskOutcome.sidecarExits(1, Duration.ofSeconds(5)));

        succeeded(shop.web.create(fargate("TaskDefinition: '" + revision + "'")));
    }

    @Test
    void aPermanentCauseIsOnlyAStrikeOnceATaskHasRun() {
        shop.ecs.behave(
                "shop:2",
                launch -> launch.ordinal() != 1
                        ? TaskOutcome.runs()
                        : TaskOutcome.failsToStart("CannotPullContainerError: manifest for shop:v2 not found")
                                .pullingFor(Duration.ofMinutes(1)));

        succeeded(shop.deploy(false, ""));
    }

    @Test
    void aRoleThatCanNeverBeAssumedFailsThoughItLeavesNoTask() {
        shop.ecs.behave(
                "shop:2",
                launch -> TaskOutcome.unplaceable(
                        "failed to launch a task with (error ECS was unable to assume the role 'arn:aws:iam::123456789012:role/task' that was provided for this task.)."));
        Instant began = shop.ecs.now();

        assertThat(failed(shop.deploy(false, ""), "NotStabilized"))
                .contains("cannot assume a role", "role/task", "trust policy");
        assertThat(shop.since(began)).isBetween(Duration.ofMinutes(3), Duration.ofMinutes(14));
    }

    @Test
    void failsWithOurTasksCauseWhenTheBreakerRollsBackBetweenTwoPolls() {
        shop.running(BREAKER);
        shop.ecs.inject(Fault.MISSING_SECRET_KEY, "shop:2");
        Operation update = shop.web.startUpdate(fargate(BREAKER + ", TaskDefinition: 'shop:2'"));
        update.step();
        update.step();
        shop.ecs.advance(Duration.ofMinutes(30));
        assertThat(shop.live().get("deployments")).hasSize(1);

        assertThat(failed(update.step(), "NotStabilized")).contains("DB_PASSWORD", "ECS ended the deployment");
    }

    @ParameterizedTest
    @EnumSource(names = {"THROTTLE", "STALE_READ"})
    void looksAgainWhenTheBreakersFailureComesWithoutOurTasks(ApiFaults.Kind trouble) {
        shop.running(BREAKER + ", DesiredCount: 1");
        shop.ecs.inject(Fault.MISSING_ENTRY_POINT, "shop:2");
        Operation update = shop.web.startUpdate(fargate(BREAKER + ", DesiredCount: 1, TaskDefinition: 'shop:2'"));
        update.step();
        update.step();
        shop.ecs.setApiFaults(ApiFaults.none().withStaleness(Duration.ofHours(1)));
        shop.ecs.injectNext("ListTasks", 1, ApiFaults.Kind.STALE_READ);
        update.step();
        shop.ecs.advance(Duration.ofMinutes(30));
        shop.ecs.injectNext("ListTasks", 1, trouble);

        assertThat(failed(update.run(), "NotStabilized")).contains("/app/run.sh", "ECS ended the deployment");
    }

    @Test
    void aLookUpThatStaysThrottledHoldsAFailureBackForAMinuteOnly() {
        shop.ecs.injectNext("DescribeTaskDefinition", 1000, ApiFaults.Kind.THROTTLE);
        shop.ecs.inject(Fault.MISSING_ENTRY_POINT, "shop:1");

        assertThat(failed(shop.web.create(fargate("")), "NotStabilized")).contains("/app/run.sh");

        assertThat(shop.since(shop.tasksOf("shop:1").get(0).stoppingAt().orElseThrow()))
                .isBetween(Duration.ofSeconds(30), Duration.ofSeconds(100));
    }

    @Test
    void failsWhenAnotherDeployerReplacesOurs() {
        shop.running("");
        String theirs = shop.register("{}");
        shop.ecs.after(Duration.ofSeconds(30), () -> shop.outOfBand("taskDefinition: '" + theirs + "'"));

        assertThat(failed(shop.web.update(fargate("TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains("Another deployment", theirs);
    }

    @ParameterizedTest
    @EnumSource(names = {"CRASH_LOOP", "MISSING_SECRET_KEY", "FAILING_HEALTH_CHECK"})
    void anEarlierDeploymentsFailuresAreNotOurs(Fault fault) {
        shop.ecs.inject(fault, "shop:1");
        failed(shop.web.create(fargate("DesiredCount: 30")), "NotStabilized");
        shop.ecs.advance(Duration.ofMinutes(5));

        succeeded(shop.web.update(fargate("DesiredCount: 30, TaskDefinition: 'shop:2'")));

        assertThat(shop.since(shop.ecs.rollouts("web").get(1).completedAt().orElseThrow()))
                .isLessThanOrEqualTo(Duration.ofSeconds(20));
    }

    @Test
    void findsOurFewFailuresAmongHundredsOfOldStoppedTasks() {
        shop.running("DesiredCount: 600");
        shop.outOfBand("desiredCount: 1");
        shop.ecs.advance(Duration.ofMinutes(5));
        shop.ecs.inject(Fault.CRASH_LOOP, "shop:2");
        Instant began = shop.ecs.now();

        assertThat(failed(shop.web.update(fargate("DesiredCount: 600, TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains("exit code 1");
        assertThat(shop.since(began)).isLessThan(Duration.ofMinutes(6));
    }

    @ParameterizedTest
    @CsvSource({
        "CRASH_LOOP, exit code 1",
        "FAILING_HEALTH_CHECK, its health check",
        "FAILING_TARGET_HEALTH, load balancer"
    })
    void aScaleUpWhoseNewTasksFailIsFailed(Fault fault, String cause) {
        String revision = shop.register(fault == Fault.FAILING_HEALTH_CHECK ? HEALTH_CHECK : "{}");
        String service = "TaskDefinition: '" + revision + "'"
                + (fault == Fault.FAILING_TARGET_HEALTH ? ", " + ServiceFixture.BALANCED : "");
        shop.running(service);
        shop.ecs.inject(fault, revision);

        assertThat(failed(shop.web.update(fargate(service + ", DesiredCount: 4")), "NotStabilized"))
                .contains(cause);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSoundScaleUpConvergesOnceItsTasksHaveRunAndAreHealthy(boolean checked) {
        String service = checked
                ? "TaskDefinition: '" + shop.register(HEALTH_CHECK) + "', " + ServiceFixture.BALANCED
                : "TaskDefinition: 'shop:1'";
        shop.running(service);

        succeeded(shop.web.update(fargate(service + ", DesiredCount: 5")));

        assertThat(shop.runningTasks()).hasSize(5).allMatch(TaskRecord::healthy);
        Instant verdictAt = shop.ecs.now();
        shop.ecs.advance(Duration.ofMinutes(1));
        Instant proven = shop.runningTasks().get(4).startedAt().orElseThrow().plusSeconds(40);
        Instant steady = shop.ecs.steadySince("web").orElseThrow();
        assertThat(verdictAt)
                .isAfterOrEqualTo(proven)
                .isBefore((steady.isAfter(proven) ? steady : proven).plusSeconds(20));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 40})
    void anAutoscalerMovingTheCountMidwayIsNoFailure(int count) {
        shop.running("DesiredCount: 4");
        shop.ecs.after(Duration.ofSeconds(25), () -> shop.outOfBand("desiredCount: " + count));

        succeeded(shop.web.update(fargate("DesiredCount: 4, TaskDefinition: 'shop:2'")));
    }

    @Test
    void aSteadyStateThatCameWhilePollsWereThrottledStillCounts() {
        shop.running(ServiceFixture.BALANCED);
        Operation update = shop.web.startUpdate(fargate(ServiceFixture.BALANCED + ", DesiredCount: 3"));
        update.step();
        update.step();
        shop.ecs.advance(Duration.ofMinutes(4));

        succeeded(update.step());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void judgesAServiceBehindAClassicLoadBalancerWithoutARolloutState(boolean healthy) {
        shop.ecs.addInstances("prod", 4);
        shop.call(
                "RegisterTaskDefinition",
                "{family: 'old', containerDefinitions: [{name: 'app', image: 'registry.example.com/old:1', memory: 128, portMappings: [{containerPort: 80, hostPort: 80}]}]}");
        shop.ecs.behave(
                "old:1",
                launch -> healthy ? TaskOutcome.runs() : TaskOutcome.neverHealthy(TaskOutcome.Check.LOAD_BALANCER));

        Reply reply = shop.web.create(fargate("TaskDefinition: 'old', LaunchType: null, NetworkConfiguration: null,"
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
        shop.ecs.deny(action);
        shop.running(BREAKER);
        shop.ecs.inject(Fault.MISSING_IMAGE, "shop:2");

        assertThat(failed(shop.web.update(fargate(BREAKER + ", TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains("shop:v2")
                .doesNotContain("AccessDenied");
    }

    @Test
    void aCrashingScaleUpIsNotTakenForASuccessWhenTasksCannotBeRead() {
        shop.running("");
        shop.ecs.deny("ecs:ListTasks");
        shop.ecs.inject(Fault.CRASH_LOOP, "shop:1");

        assertThat(failed(
                        shop.web.update(fargate("DesiredCount: 3, Convergence: {StallSeconds: 600}")), "NotStabilized"))
                .contains("stuck", "the stopped tasks could not be read");
    }
}
