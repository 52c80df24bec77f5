package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.provider.testing.ResourceDriver.with;
import static steady.ecs.service.ServiceFixture.fargate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Readings;
import steady.ecs.simulator.cloudformation.Readings.AfterFailedUpdate;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Success means that the template is live and healthy, also after an update that was never rolled back. */
class UnfinishedUpdateTest {
    private static final String TAG = "Tags: [{Key: 'team', Value: 'a'}]";

    private static final String NONCE =
            "ForceNewDeployment: {EnableForceNewDeployment: true, ForceNewDeploymentNonce: '%s'}";

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    static Stream<Arguments> retries() {
        return Stream.of(AfterFailedUpdate.values())
                .flatMap(previous -> Stream.of(true, false)
                        .flatMap(tags -> Stream.of("TaskDefinition: 'shop:2'", "DesiredCount: 4")
                                .map(change -> Arguments.of(previous, tags, change))));
    }

    @ParameterizedTest
    @MethodSource("retries")
    void aRetryFailsAgainOnTheSameCrashLoop(AfterFailedUpdate previous, boolean tags, String change) {
        fixture.web
                .readings(Readings.DEFAULT.withAfterFailedUpdate(previous))
                .typeConfiguration("{BookkeepingTags: " + tags + "}");
        fixture.running("");
        Stream.of("shop:1", "shop:2")
                .forEach(revision ->
                        fixture.ecs.behave(revision, launch -> TaskOutcome.exits(1, Duration.ofSeconds(10))));
        failed(fixture.web.update(fargate(change)), "NotStabilized");

        assertThat(failed(fixture.web.update(fargate(change)), "NotStabilized")).contains("exit code 1");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 120, 300})
    void aChangeOfTagsOnTheLastGoodTemplateTakesTheUnfinishedUpdateBack(int lagSeconds) {
        fixture.web.readings(Readings.DEFAULT.withAfterFailedUpdate(AfterFailedUpdate.LAST_GOOD_TEMPLATE));
        fixture.running("");
        fixture.ecs.lagReads(Duration.ofSeconds(lagSeconds));
        fixture.ecs.inject(Fault.SLOW_PULL, "shop:2");
        fixture.cancelUpdate("TaskDefinition: 'shop:2', EnableECSManagedTags: true");

        succeeded(fixture.web.update(fargate(TAG)));

        assertThat(fixture.liveRevision()).isEqualTo("shop:1");
        assertThat(fixture.live().get("enableECSManagedTags").asBoolean()).isFalse();
    }

    @Test
    void aChangeOfTagsAfterAFailedCreateFailsOnTheSameCrashLoop() {
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:1");
        failed(fixture.web.create(fargate("")), "NotStabilized");

        assertThat(failed(fixture.web.update(fargate(TAG)), "NotStabilized")).contains("exit code 1");
    }

    @Test
    void aChangeOfTagsOnTheUnfinishedTemplateWaitsForItsTasks() {
        fixture.running("");
        fixture.ecs.inject(Fault.SLOW_PULL, "shop:2");
        fixture.cancelUpdate("TaskDefinition: 'shop:2'");

        succeeded(fixture.web.update(fargate("TaskDefinition: 'shop:2', " + TAG)));

        assertThat(fixture.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.taskDefinition().endsWith("shop:2"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTemplateThatPreflightRefusedIsAppliedWhenItIsRetried(boolean tags) {
        fixture.web.typeConfiguration("{BookkeepingTags: " + tags + "}");
        fixture.running("");
        failed(fixture.web.update(fargate("TaskDefinition: 'shop:3', DesiredCount: 3")), "InvalidRequest");
        fixture.register("{}");

        succeeded(fixture.web.update(fargate("TaskDefinition: 'shop:3', DesiredCount: 3")));

        assertThat(fixture.runningTasks())
                .hasSize(3)
                .allMatch(task -> task.taskDefinition().endsWith("shop:3"));
    }

    @Test
    void aRemovalThatPreflightRefusedIsAppliedWhenItIsRetried() {
        fixture.running("EnableECSManagedTags: true");
        failed(fixture.web.update(fargate("TaskDefinition: 'shop:3'")), "InvalidRequest");
        fixture.register("{}");

        succeeded(fixture.web.update(fargate("TaskDefinition: 'shop:3'")));

        assertThat(fixture.live().get("enableECSManagedTags").asBoolean()).isFalse();
    }

    @Test
    void aDeploymentThatEcsFailedIsTriedAgainOnceItsCauseIsMended() {
        String breaker = "DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: false}}";
        fixture.running(breaker);
        fixture.ecs.inject(Fault.NO_ROUTE_TO_REGISTRY, "shop:2");
        failed(fixture.web.update(fargate(breaker + ", TaskDefinition: 'shop:2'")), "NotStabilized");
        fixture.ecs.advance(Duration.ofHours(1));
        fixture.ecs.heal("shop:2");

        succeeded(fixture.web.update(fargate(breaker + ", TaskDefinition: 'shop:2'")));

        assertThat(fixture.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.taskDefinition().endsWith("shop:2"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TaskDefinition: 'shop:2'",
                "TaskDefinition: 'shop:2', Tags: [{Key: 'a*b'}]",
                "TaskDefinition: 'shop:9'"
            })
    void aRollbackAfterASecondFailureReturnsToWhatWasLiveBeforeTheFirst(String retry) {
        fixture.web.readings(Readings.DEFAULT.withAfterFailedUpdate(AfterFailedUpdate.LAST_GOOD_TEMPLATE));
        fixture.running("");
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:2");
        failed(fixture.web.update(fargate("TaskDefinition: 'shop:2'")), "NotStabilized");
        assertThat(fixture.web.update(fargate(retry)).isFailure()).isTrue();

        succeeded(fixture.web.rollBack());

        assertThat(fixture.liveRevision()).isEqualTo("shop:1");
    }

    @ParameterizedTest
    @ValueSource(strings = {TAG, "DesiredCount: 3"})
    void aRetryFailsIfEcsRollsTheDeploymentBackWhileItIsBeingPlanned(String change) {
        String doomed = "TaskDefinition: 'shop:2',"
                + " DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: true}}";
        fixture.running("");
        fixture.ecs.inject(Fault.MISSING_ENTRY_POINT, "shop:2");
        failed(fixture.web.update(fargate(doomed)), "NotStabilized");
        Operation retry = fixture.web.startUpdate(fargate(doomed + ", " + change));
        retry.step();
        while (fixture.liveRevision().equals("shop:2")) {
            fixture.ecs.advance(Duration.ofSeconds(1));
        }

        assertThat(failed(retry.run(), "NotStabilized")).contains("/app/run.sh");
    }

    @Test
    void aRetryNamesTheCauseOfADeploymentThatEcsHasAlreadyDropped() {
        String doomed = "TaskDefinition: 'shop:2',"
                + " DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: true}}";
        fixture.running("");
        fixture.ecs.inject(Fault.MISSING_ENTRY_POINT, "shop:2");
        failed(fixture.web.update(fargate(doomed)), "NotStabilized");
        fixture.ecs.advance(Duration.ofSeconds(25));
        Operation retry = fixture.web.startUpdate(fargate(doomed + ", " + TAG));
        retry.step();
        fixture.ecs.advance(Duration.ofMinutes(2));
        assertThat(fixture.live().get("deployments")).hasSize(1);

        assertThat(failed(retry.run(), "NotStabilized")).contains("/app/run.sh");
    }

    @Test
    void theLastGoodTemplateSucceedsIfEcsHasReturnedToItAndNoReadShowsThat() {
        String breaker = "DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: true}}";
        fixture.web.typeConfiguration("{BookkeepingTags: false}");
        fixture.running(breaker);
        fixture.ecs.inject(Fault.MISSING_ENTRY_POINT, "shop:2");
        failed(fixture.web.update(fargate(breaker + ", TaskDefinition: 'shop:2'")), "NotStabilized");
        fixture.ecs.lagReads(Duration.ofMinutes(5));
        fixture.ecs.advance(Duration.ofMinutes(4));
        assertThat(fixture.liveRevision()).isEqualTo("shop:1");

        succeeded(fixture.web.update(fargate(breaker)));
    }

    @Test
    void aReadFromBeforeTheUnfinishedDeploymentIsNotTakenForEcsReturningToTheEarlierOne() {
        fixture.web
                .readings(Readings.DEFAULT.withRollbackFlagSent(false).withLookUpsAllowed(false))
                .typeConfiguration("{BookkeepingTags: false}");
        fixture.running("");
        fixture.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.STALE_READ, Double.MIN_VALUE));
        fixture.cancelUpdate(NONCE.formatted("a"));
        Operation rollback = fixture.web.startRollback();
        rollback.step();
        fixture.ecs.injectNext("DescribeServices", 1, ApiFaults.Kind.STALE_READ);

        succeeded(rollback.run());

        assertThat(fixture.live().get("deployments")).hasSize(1);
    }

    @Test
    void withAReadAsPreviousTheLastGoodTemplateTakesBackAMoveToAStrategy() {
        fixture.web.readings(Readings.DEFAULT.withPrevious(Readings.Previous.READ));
        fixture.running("");
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:2");
        failed(
                fixture.web.update(fargate("TaskDefinition: 'shop:2', LaunchType: null,"
                        + " CapacityProviderStrategy: [{CapacityProvider: 'FARGATE', Weight: 1}]")),
                "NotStabilized");

        succeeded(fixture.web.update(fargate(TAG)));

        assertThat(fixture.live().path("launchType").asText()).isEqualTo("FARGATE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PropagateTags: 'SERVICE'", "DesiredCount: 1", TAG})
    void anUpdateThatStartsNoRolloutIsNotFailedForAPipelinesDeployment(String change) {
        fixture.running("");
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:2");
        fixture.outOfBand("taskDefinition: 'shop:2'");

        succeeded(fixture.web.update(fargate(change)));

        assertThat(fixture.web.log()).anyMatch(line -> line.strip().matches("Left as ECS has them.*TaskDefinition"));
    }

    @Test
    void throughCloudControlOnlyANewNonceRedeploys() {
        succeeded(withoutAStack(fixture.web.createRequest(fargate(NONCE.formatted("a")))));
        String arn = fixture.live().get("serviceArn").asText();
        fixture.web.imported(arn, fargate(""));

        patch(NONCE.formatted("a") + ", " + TAG);
        patch("DesiredCount: 1");
        patch(NONCE.formatted("a"));
        assertThat(fixture.ecs.rollouts("web")).hasSize(1);

        patch(NONCE.formatted("b"));
        assertThat(fixture.ecs.rollouts("web")).hasSize(2);
    }

    @Test
    void throughCloudControlARemovalIsMeant() {
        fixture.running("");
        fixture.outOfBand("enableECSManagedTags: true");

        patch("EnableECSManagedTags: null");

        assertThat(fixture.live().get("enableECSManagedTags").asBoolean()).isFalse();
    }

    private void patch(String changes) {
        ObjectNode read = succeeded(fixture.web.read()).model();
        Request update = Request.update(ServiceFixture.HANDLERS.type().name(), read, with(read, "{" + changes + "}"));
        succeeded(withoutAStack(fixture.web.prepared(update)));
    }

    private Reply withoutAStack(Request request) {
        return new Operation(ServiceFixture.HANDLERS.type(), request.withStackId(null), fixture.ecs).run();
    }
}
