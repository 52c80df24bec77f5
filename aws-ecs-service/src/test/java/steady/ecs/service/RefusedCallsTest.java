package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.Propagation;
import steady.ecs.simulator.support.ApiException;

/** A refusal that passes, of the caller or of something just made, fails no sound operation. */
class RefusedCallsTest {
    private static final String VOLUME = "TaskDefinition: 'db', VolumeConfigurations: [{Name: 'data', ManagedEBSVolume:"
            + " {RoleArn: 'arn:aws:iam::123456789012:role/volumes', SizeInGiB: 5}}]";

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    static Stream<Arguments> refusals() {
        return Stream.of(
                Arguments.of(ApiException.expiredToken(), "InvalidCredentials"),
                Arguments.of(ApiException.accessDenied("ecs:DescribeServices", "*"), "AccessDenied"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void oneRefusedReadFailsNoOperationThatIsUnderWay(ApiException refusal) {
        List<Supplier<Operation>> operations = List.of(
                () -> fixture.web.startCreate(fargate("")),
                () -> fixture.web.startUpdate(fargate("TaskDefinition: 'shop:2'")),
                fixture.web::startRollback,
                fixture.web::startDelete);
        for (Supplier<Operation> start : operations) {
            Operation operation = start.get();
            operation.step();
            fixture.ecs.failNext("DescribeServices", 1, refusal);

            succeeded(operation.run());
        }
    }

    @Test
    void oneDeniedChangeFailsNoUpdate() {
        fixture.running("");
        fixture.ecs.failNext("UpdateService", 1, ApiException.accessDenied("ecs:UpdateService", "*"));

        succeeded(fixture.web.update(fargate("TaskDefinition: 'shop:2'")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"DescribeServices", "TagResource", "UpdateService"})
    void oneRefusedCallOfAnyKindFailsNoRollback(String operation) {
        succeeded(fixture.deploy(true, ""));
        fixture.ecs.failNext(operation, 1, ApiException.accessDenied("ecs:" + operation, "*"));

        succeeded(fixture.web.rollBack());

        assertThat(fixture.liveRevision()).isEqualTo("shop:1");
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void aRefusalThatLastsFailsTheOperationWithItsIdentifier(ApiException refusal, String code) {
        Operation create = fixture.web.startCreate(fargate(""));
        create.step();
        Instant refusedAt = fixture.ecs.now();
        fixture.ecs.failNext("DescribeServices", 1000, refusal);

        String message = failed(create.run(), code);

        assertThat(fixture.since(refusedAt)).isBetween(Duration.ofMinutes(3), Duration.ofMinutes(10));
        assertThat(create.result().model().has("ServiceArn")).isTrue();
        assertThat(message.contains("12 hours")).isEqualTo(code.equals("InvalidCredentials"));
    }

    @Test
    void aChangeThatTheRoleMayNotMakeFailsAtItsSecondTryAndIsRolledBack() {
        fixture.running("");
        fixture.ecs.deny("ecs:UpdateService");
        Instant start = fixture.ecs.now();

        failed(fixture.web.update(fargate("DesiredCount: 3")), "AccessDenied");

        assertThat(fixture.since(start)).isLessThan(Duration.ofSeconds(30));
        succeeded(fixture.web.rollBack());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNewInfrastructureRoleIsRetried(boolean update) {
        prepareVolume(update, Duration.ofSeconds(20));

        succeeded(update ? fixture.web.update(fargate(VOLUME)) : fixture.web.create(fargate(VOLUME)));
    }

    @Test
    void aRoleThatEcsCanNeverAssumeIsNamedAndNothingIsLeftToDelete() {
        prepareVolume(false, Duration.ofDays(1));
        Instant start = fixture.ecs.now();

        Reply reply = fixture.web.create(fargate(VOLUME));

        assertThat(failed(reply, "InvalidRequest")).contains("role/volumes", "trust policy");
        assertThat(fixture.since(start)).isBetween(Duration.ofMinutes(3), Duration.ofMinutes(10));
        assertThat((Object) reply.model()).isNull();
    }

    @Test
    void aCreateKeepsItsIdentifierWhenOneTryMayHaveGotThrough() {
        prepareVolume(false, Duration.ofDays(1));
        fixture.ecs.failNext("CreateService", 1, ApiException.serverError());

        assertThat(fixture.web.create(fargate(VOLUME)).model().has("ServiceArn"))
                .isTrue();
    }

    @Test
    void aNamespaceThatIsStillAttachingIsRetried() {
        fixture.call("UpdateCluster", "{cluster: 'prod', serviceConnectDefaults: {namespace: 'home'}}");

        succeeded(fixture.web.create(fargate("ServiceConnectConfiguration: {Enabled: true}")));

        assertThat(fixture.calls("CreateService")).hasSizeGreaterThan(1);
    }

    @Test
    void theServiceLinkedRoleThatAReadShowsIsNotSent() {
        String role = "arn:aws:iam::123456789012:role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS";

        succeeded(fixture.web.create(fargate("Role: '" + role + "'")));

        assertThat(fixture.calls("CreateService"))
                .noneMatch(call -> call.request().has("role"));
    }

    @Test
    void eachProgressMessageIsLoggedWhenItChanges() {
        fixture.ecs.inject(Fault.SLOW_PULL, "shop:1");
        Operation create = fixture.web.startCreate(fargate(""));
        succeeded(create.run());

        List<String> messages = create.events().stream()
                .filter(event -> event.reply().isInProgress())
                .map(event -> event.reply().message())
                .toList();
        List<String> changes = IntStream.range(0, messages.size())
                .filter(i -> i == 0 || !messages.get(i).equals(messages.get(i - 1)))
                .mapToObj(messages::get)
                .toList();
        assertThat(changes).hasSizeLessThan(messages.size());
        assertThat(fixture.web.log().stream().map(String::strip).filter(messages::contains))
                .containsExactlyElementsOf(changes);
    }

    private void prepareVolume(boolean update, Duration propagation) {
        fixture.call("RegisterTaskDefinition", """
                {family: 'db', networkMode: 'awsvpc', cpu: '256', memory: '512', volumes: [{name: 'data', configuredAtLaunch: true}],
                 containerDefinitions: [{name: 'app', image: 'registry.example.com/db:v1'}]}""");
        if (update) {
            fixture.running("");
        }
        fixture.ecs.propagate(Propagation.INFRASTRUCTURE_ROLE, propagation);
    }
}
