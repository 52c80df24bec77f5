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
    private final ServiceFixture shop = new ServiceFixture();

    private static final String ARN = "arn:aws:ecs:us-east-1:123456789012:service/prod/web";

    @Test
    void everyReplyCarriesRefAndGetAttFromTheFirstOn() {
        Operation create = shop.web.startCreate(fargate(""));

        assertThat(create.step().isInProgress()).isTrue();
        assertThat(shop.calls("CreateService")).hasSize(1);
        succeeded(create.run());

        assertThat(create.events()).allSatisfy(event -> {
            assertThat(event.reply().model().get("ServiceArn").asText()).isEqualTo(ARN);
            assertThat(event.reply().model().get("Name").asText()).isEqualTo("web");
        });
        assertThat(shop.runningTasks()).hasSize(2);
        assertThat(shop.ecs.calls()).hasSizeLessThanOrEqualTo(25);
    }

    @Test
    void writeOnlyPropertiesTravelWithTheCallbacksButNotTheResult() {
        Operation create = shop.web.startCreate(fargate("Convergence: {WaitFor: 'ACCEPTED'}"));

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
        Operation create = shop.web.startCreate(fargate(changes));

        succeeded(create.run());

        assertThat(create.invocations()).isEqualTo(2);
    }

    @Test
    void aDaemonWaitsForATaskOnEveryInstance() {
        shop.ecs.addInstances("prod", 3);

        succeeded(shop.web.create(fargate("SchedulingStrategy: 'DAEMON', DesiredCount: null, LaunchType: 'EC2'")));

        assertThat(shop.runningTasks()).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCodeDeployServiceIsJudgedByItsPrimaryTaskSet(boolean sound) {
        shop.ecs.behave("shop:1", launch -> sound ? TaskOutcome.runs() : TaskOutcome.exits(3, Duration.ofSeconds(5)));

        Reply reply =
                shop.web.create(fargate("DeploymentController: {Type: 'CODE_DEPLOY'}, " + ServiceFixture.BALANCED));

        assertThat(reply.isSuccess() ? shop.runningTasks().size() + " running" : reply.message())
                .contains(sound ? "2 running" : "exit code 3");
    }

    @Test
    void anOmittedCountIsOneAndAnOmittedLaunchChoiceIsTheClusters() {
        shop.call(
                "PutClusterCapacityProviders",
                "{cluster: 'prod', capacityProviders: ['FARGATE_SPOT'], defaultCapacityProviderStrategy: [{capacityProvider: 'FARGATE_SPOT', weight: 1}]}");

        succeeded(shop.web.create(fargate("DesiredCount: null, LaunchType: null, TaskDefinition: 'shop'")));

        assertThat(shop.runningTasks())
                .extracting(TaskRecord::capacityProvider)
                .containsExactly(Optional.of("FARGATE_SPOT"));
    }

    @Test
    void anOmittedNameIsTheSameOnEveryRetryAndDiffersBetweenRequests() {
        Request request = shop.web.createRequest(fargate("ServiceName: null")).withLogicalId("Api");

        List<String> names = Stream.of(request, request, request.withBearerToken("another"))
                .map(each -> shop.web.invoke(each).model().get("Name").asText())
                .toList();

        assertThat(names.get(0))
                .matches("stack-Api-[A-Z0-9]{12}")
                .isEqualTo(names.get(1))
                .isNotEqualTo(names.get(2));
        assertThat(shop.ecs.rollouts()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void aNameThatSomeoneElseHoldsGivesAlreadyExistsWithNoModel(boolean theirsTagged, boolean oursTagged) {
        succeeded(new ResourceDriver(ServiceFixture.HANDLERS, shop.ecs)
                .typeConfiguration("{BookkeepingTags: " + theirsTagged + "}")
                .create(fargate("")));
        shop.ecs.clearCalls();

        Reply reply = shop.web
                .typeConfiguration("{BookkeepingTags: " + oursTagged + "}")
                .create(fargate(""));

        assertThat(failed(reply, "AlreadyExists")).contains("Change ServiceName");
        assertThat(reply.model()).isNull();
        assertThat(shop.writes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStrangerWhomAStaleReadHidesIsStillNotAdopted(boolean tagged) {
        shop.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.STALE_READ, 1));
        new ResourceDriver(ServiceFixture.HANDLERS, shop.ecs)
                .startCreate(fargate("DesiredCount: 1"))
                .step();

        Operation create =
                shop.web.typeConfiguration("{BookkeepingTags: " + tagged + "}").startCreate(fargate(""));

        failed(create.run(), "AlreadyExists");

        assertThat((Object) create.result().model()).isNull();
        assertThat(shop.ecs.rollouts()).hasSize(1);
        // Without the tag, the first reply comes before CreateService has had its say.
        assertThat(create.events().stream()
                        .skip(tagged ? 0 : 1)
                        .map(event -> event.reply().model()))
                .noneMatch(model -> model != null && model.has("ServiceArn"));
    }

    @Test
    void aThrottledFirstReadFailsWithNoModel() {
        shop.ecs.injectNext("DescribeServices", 1, ApiFaults.Kind.THROTTLE);

        Reply reply = shop.web.create(fargate(""));

        failed(reply, "Throttling");
        assertThat(reply.model()).isNull();
    }

    @Test
    void waitsForADrainingNamesakeWithoutHandingOverItsIdentifier() {
        shop.running(ServiceFixture.BALANCED);
        shop.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");
        Operation create = shop.web.startCreate(fargate(""));

        assertThat(create.step().model().has("ServiceArn")).isFalse();
        succeeded(create.run());

        assertThat(shop.runningTasks()).hasSize(2);
    }

    @Test
    void keepsWaitingForADrainingNamesakeThroughAThrottledRead() {
        shop.running(ServiceFixture.BALANCED);
        shop.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");
        Operation create = shop.web.startCreate(fargate(""));
        create.step();
        shop.ecs.injectNext("DescribeServices", 1, ApiFaults.Kind.THROTTLE);

        create.step();

        assertThat(create.identifiedModel()).isEmpty();
        succeeded(create.run());
    }

    @Test
    void outlastsARefusalOfTheNameThatFollowsALongDrain() {
        shop.running(ServiceFixture.BALANCED);
        shop.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");
        shop.ecs.propagate(Propagation.NAME_STILL_TAKEN, Duration.ofMinutes(1));
        Instant start = shop.ecs.now();

        succeeded(shop.web.create(fargate("")));

        assertThat(shop.calls("CreateService"))
                .hasSizeGreaterThan(1)
                .allSatisfy(call -> assertThat(call.time()).isAfter(start.plus(Consistency.AFTER_WRITE)));
    }

    @Test
    void neverHasAServiceWithoutItsIdentifierAfterARefusalOfTheName() {
        Operation create =
                shop.web.typeConfiguration("{BookkeepingTags: false}").startCreate(fargate(""));
        create.step();
        shop.ecs.failNext("CreateService", 1, ApiException.invalid("Creation of service was not idempotent."));
        shop.ecs.injectNext("DescribeServices", 1, ApiFaults.Kind.THROTTLE);
        create.step();
        shop.ecs.loseNextReply("CreateService");

        while (!create.isDone()) {
            Reply reply = create.step();
            assertThat(reply.model().has("ServiceArn") || shop.ecs.rollouts().isEmpty())
                    .as(reply.message())
                    .isTrue();
        }

        succeeded(create.result());
    }

    @Test
    void knowsItsUntaggedServiceWhenOneDeliveryIsRefusedAndTheOtherIsNot() {
        Request first = shop.web.typeConfiguration("{BookkeepingTags: false}").createRequest(fargate(""));
        Request second = after(first, shop.web.invoke(first));
        shop.ecs.failNext("CreateService", 1, ApiException.invalid("Creation of service was not idempotent."));
        Reply refused = shop.web.invoke(second);
        shop.web.invoke(second);

        Reply reply = succeeded(shop.web.start(after(first, refused)).run());

        assertThat(reply.model().get("ServiceArn").asText()).isEqualTo(ARN);
        assertThat(shop.ecs.rollouts()).hasSize(1);
    }

    @Test
    void aServiceThatVanishesMeanwhileIsReportedAsSuch() {
        shop.ecs.after(
                Duration.ofSeconds(20),
                () -> shop.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}"));

        assertThat(failed(shop.web.create(fargate("")), "NotFound"))
                .contains("web in cluster prod was deleted during the rollout");
    }

    @Test
    void aPropertyThatTheSchemaLacksIsRefusedByName() {
        assertThat(failed(shop.web.create(fargate("DesiredCuont: 2")), "InvalidRequest"))
                .contains("DesiredCuont");
        assertThat(shop.ecs.calls()).isEmpty();
    }

    private static Request after(Request request, Reply reply) {
        return request.withProperties(reply.model()).withCallbackContext(reply.context());
    }
}
