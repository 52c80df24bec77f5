package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.core.model.Consistency;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Propagation;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.ApiException;

/** Creating a service: its identifier, its name, and whose it is. */
class CreateTest {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    private static final String ARN = "arn:aws:ecs:us-east-1:123456789012:service/prod/web";

    @Test
    void everyReplyCarriesRefAndGetAttFromTheFirstOn() {
        Operation create = fixture.web.startCreate(fargate(""));

        assertThat(create.step().isInProgress()).isTrue();
        assertThat(fixture.calls("CreateService")).hasSize(1);
        succeeded(create.run());

        assertThat(create.events()).allSatisfy(event -> {
            assertThat(event.reply().model().get("ServiceArn").asText()).isEqualTo(ARN);
            assertThat(event.reply().model().get("Name").asText()).isEqualTo("web");
        });
        assertThat(fixture.runningTasks()).hasSize(2);
        assertThat(fixture.ecs.calls()).hasSizeLessThanOrEqualTo(25);
    }

    @Test
    void writeOnlyPropertiesTravelWithTheCallbacksButNotTheResult() {
        Operation create = fixture.web.startCreate(fargate("Convergence: {WaitFor: 'ACCEPTED'}"));

        assertThat(create.step().model().has("Convergence")).isTrue();
        assertThat(succeeded(create.run()).model().has("Convergence")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DesiredCount: 0",
                "SchedulingStrategy: 'DAEMON', DesiredCount: null, LaunchType: 'EC2'",
                "DeploymentController: {Type: 'EXTERNAL'}, TaskDefinition: null, LaunchType: null, NetworkConfiguration: null"
            })
    void nothingToRunNeedsNoWait(String changes) {
        Operation create = fixture.web.startCreate(fargate(changes));

        succeeded(create.run());

        assertThat(create.invocations()).isEqualTo(2);
    }

    @Test
    void aDaemonWaitsForATaskOnEveryInstance() {
        fixture.ecs.addInstances("prod", 3);

        succeeded(fixture.web.create(fargate("SchedulingStrategy: 'DAEMON', DesiredCount: null, LaunchType: 'EC2'")));

        assertThat(fixture.runningTasks()).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCodeDeployServiceIsJudgedByItsPrimaryTaskSet(boolean sound) {
        fixture.ecs.behave(
                "shop:1", launch -> sound ? TaskOutcome.runs() : TaskOutcome.exits(3, Duration.ofSeconds(5)));

        Reply reply =
                fixture.web.create(fargate("DeploymentController: {Type: 'CODE_DEPLOY'}, " + ServiceFixture.BALANCED));

        assertThat(reply.isSuccess() ? fixture.runningTasks().size() + " running" : reply.message())
                .contains(sound ? "2 running" : "exit code 3");
    }

    @Test
    void anOmittedCountIsOneAndAnOmittedLaunchChoiceIsTheClusters() {
        fixture.call(
                "PutClusterCapacityProviders",
                "{cluster: 'prod', capacityProviders: ['FARGATE_SPOT'], defaultCapacityProviderStrategy: [{capacityProvider: 'FARGATE_SPOT', weight: 1}]}");

        succeeded(fixture.web.create(fargate("DesiredCount: null, LaunchType: null, TaskDefinition: 'shop'")));

        assertThat(fixture.runningTasks())
                .extracting(TaskRecord::capacityProvider)
                .containsExactly(Optional.of("FARGATE_SPOT"));
    }

    @Test
    void anOmittedNameIsTheSameOnEveryRetryAndDiffersBetweenRequests() {
        Request request =
                fixture.web.createRequest(fargate("ServiceName: null")).withLogicalId("Api");

        List<String> names = Stream.of(request, request, request.withBearerToken("another"))
                .map(each -> fixture.web.invoke(each).model().get("Name").asText())
                .toList();

        assertThat(names.get(0))
                .matches("stack-Api-[A-Z0-9]{12}")
                .isEqualTo(names.get(1))
                .isNotEqualTo(names.get(2));
        assertThat(fixture.ecs.rollouts()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void aNameThatSomeoneElseHoldsGivesAlreadyExistsWithNoModel(boolean theirsTagged, boolean oursTagged) {
        succeeded(new ResourceDriver(ServiceFixture.HANDLERS, fixture.ecs)
                .typeConfiguration("{BookkeepingTags: " + theirsTagged + "}")
                .create(fargate("")));
        fixture.ecs.clearCalls();

        Reply reply = fixture.web
                .typeConfiguration("{BookkeepingTags: " + oursTagged + "}")
                .create(fargate(""));

        assertThat(failed(reply, "AlreadyExists")).contains("Change ServiceName");
        assertThat(reply.model()).isNull();
        assertThat(fixture.writes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStrangerWhomAStaleReadHidesIsStillNotAdopted(boolean tagged) {
        fixture.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.STALE_READ, 1));
        new ResourceDriver(ServiceFixture.HANDLERS, fixture.ecs)
                .startCreate(fargate("DesiredCount: 1"))
                .step();

        Operation create = fixture.web
                .typeConfiguration("{BookkeepingTags: " + tagged + "}")
                .startCreate(fargate(""));

        failed(create.run(), "AlreadyExists");

        assertThat((Object) create.result().model()).isNull();
        assertThat(fixture.ecs.rollouts()).hasSize(1);
        assertThat(fixture.live().get("desiredCount").asInt()).isEqualTo(1);
    }

    @Test
    void aThrottledFirstReadFailsWithNoModel() {
        fixture.ecs.injectNext("DescribeServices", 1, ApiFaults.Kind.THROTTLE);

        Reply reply = fixture.web.create(fargate(""));

        failed(reply, "Throttling");
        assertThat(reply.model()).isNull();
    }

    @Test
    void waitsForADrainingNamesakeWithItsIdentifiersHandedOver() {
        fixture.running(ServiceFixture.BALANCED);
        fixture.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");
        Operation create = fixture.web.startCreate(fargate(""));

        assertThat(create.step().model().fieldNames()).toIterable().contains("ServiceArn", "Name");
        succeeded(create.run());

        assertThat(fixture.runningTasks()).hasSize(2);
    }

    @Test
    void keepsWaitingForADrainingNamesakeThroughAThrottledRead() {
        fixture.running(ServiceFixture.BALANCED);
        fixture.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");
        Operation create = fixture.web.startCreate(fargate(""));
        create.step();
        fixture.ecs.injectNext("DescribeServices", 1, ApiFaults.Kind.THROTTLE);

        assertThat(create.step().model().has("ServiceArn")).isTrue();

        succeeded(create.run());
    }

    @Test
    void outlastsARefusalOfTheNameThatFollowsALongDrain() {
        fixture.ecs.setDeregistrationDelay(Duration.ofMinutes(10));
        fixture.running(ServiceFixture.BALANCED);
        fixture.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");
        fixture.ecs.propagate(Propagation.NAME_STILL_TAKEN, Duration.ofMinutes(1));
        Instant start = fixture.ecs.now();

        succeeded(fixture.web.create(fargate("")));

        assertThat(fixture.calls("CreateService"))
                .hasSizeGreaterThan(1)
                .allSatisfy(call -> assertThat(call.time()).isAfter(start.plus(Consistency.AFTER_WRITE)));
    }

    @Test
    void neverHasAServiceWithoutItsIdentifierAfterARefusalOfTheName() {
        Operation create =
                fixture.web.typeConfiguration("{BookkeepingTags: false}").startCreate(fargate(""));
        create.step();
        fixture.ecs.failNext("CreateService", 1, ApiException.invalid("Creation of service was not idempotent."));
        fixture.ecs.injectNext("DescribeServices", 1, ApiFaults.Kind.THROTTLE);
        create.step();
        fixture.ecs.injectNext("CreateService", 1, ApiFaults.Kind.LOST_REPLY);

        while (!create.isDone()) {
            Reply reply = create.step();
            assertThat(reply.model().has("ServiceArn") || fixture.ecs.rollouts().isEmpty())
                    .as(reply.message())
                    .isTrue();
        }

        succeeded(create.result());
    }

    @Test
    void knowsItsUntaggedServiceWhenOneDeliveryIsRefusedAndTheOtherIsNot() {
        Request first =
                fixture.web.typeConfiguration("{BookkeepingTags: false}").createRequest(fargate(""));
        Request second = after(first, fixture.web.invoke(first));
        fixture.ecs.failNext("CreateService", 1, ApiException.invalid("Creation of service was not idempotent."));
        Reply refused = fixture.web.invoke(second);
        fixture.web.invoke(second);

        Reply reply = succeeded(fixture.web.start(after(first, refused)).run());

        assertThat(reply.model().get("ServiceArn").asText()).isEqualTo(ARN);
        assertThat(fixture.ecs.rollouts()).hasSize(1);
    }

    @Test
    void aServiceThatVanishesMeanwhileIsReportedAsSuch() {
        fixture.ecs.after(
                Duration.ofSeconds(20),
                () -> fixture.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}"));

        assertThat(failed(fixture.web.create(fargate("")), "NotFound"))
                .contains("web in cluster prod was deleted during the rollout");
    }

    @Test
    void aPropertyThatTheSchemaLacksIsRefusedByName() {
        assertThat(failed(fixture.web.create(fargate("DesiredCuont: 2")), "InvalidRequest"))
                .contains("DesiredCuont");
        assertThat(fixture.ecs.calls()).isEmpty();
    }

    private static Request after(Request request, Reply reply) {
        return request.withProperties(reply.model()).withCallbackContext(reply.context());
    }
}
