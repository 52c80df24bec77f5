package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.properties.Json;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Propagation;
import steady.ecs.simulator.support.ApiException;

/** One API fault at a time, scripted. The soak benchmark mixes them at random. */
class ApiFaultsTest {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    private static final String NONCE =
            "ForceNewDeployment: {EnableForceNewDeployment: true, ForceNewDeploymentNonce: 'n'}";

    @ParameterizedTest
    @EnumSource(
            names = {
                "SERVICE_LINKED_ROLE",
                "TARGET_GROUP_NOT_ATTACHED",
                "LOAD_BALANCER_ROLE",
                "CLUSTER_NOT_FOUND",
                "PASS_ROLE",
                "NAME_STILL_TAKEN"
            })
    void aCreateWaitsOutWhatIsStillPropagating(Propagation what) {
        fixture.ecs.propagate(what, Duration.ofSeconds(90));

        succeeded(fixture.web.create(fargate(ServiceFixture.BALANCED)));

        assertThat(fixture.calls("CreateService")).hasSizeGreaterThan(1);
        assertThat(fixture.ecs.rollouts()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "SERVICE_LINKED_ROLE, create-service-linked-role",
        "TARGET_GROUP_NOT_ATTACHED, DependsOn",
        "CLUSTER_NOT_FOUND, Check Cluster"
    })
    void whatNeverPropagatesFailsWithinMinutesWithTheNextStep(Propagation what, String nextStep) {
        fixture.ecs.propagate(what, Duration.ofDays(1));
        Instant began = fixture.ecs.now();

        assertThat(failed(fixture.web.create(fargate(ServiceFixture.BALANCED)), "InvalidRequest"))
                .contains(nextStep);
        assertThat(fixture.since(began)).isLessThan(Duration.ofMinutes(5));
    }

    @ParameterizedTest
    @EnumSource(names = {"THROTTLE", "SERVER_ERROR", "DROPPED_CONNECTION"})
    void pollsThatFailForMinutesDoNotFailAGoodDeployment(ApiFaults.Kind fault) {
        Operation create = fixture.web.startCreate(fargate(""));
        create.step();
        fixture.ecs.injectNext("DescribeServices", 40, fault);

        succeeded(create.run());
    }

    @Test
    void anOutageThatLastsFailsWithItsCauseAndTheIdentifier() {
        Operation create = fixture.web.startCreate(fargate(""));
        create.step();
        fixture.ecs.injectNext("DescribeServices", 10_000, ApiFaults.Kind.THROTTLE);

        Reply reply = create.run();

        assertThat(failed(reply, "Throttling")).contains("DescribeServices", "Rate exceeded");
        assertThat(reply.model().has("ServiceArn")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCreateWhoseReplyIsLostOrThatIsDeliveredTwiceMakesOneService(boolean tagged) {
        fixture.web.typeConfiguration("{BookkeepingTags: " + tagged + "}");
        fixture.ecs.injectNext("CreateService", 1, ApiFaults.Kind.LOST_REPLY);

        succeeded(fixture.web.startCreate(fargate("")).deliveringTwice(1, 1).run());

        assertThat(fixture.ecs.rollouts()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                NONCE,
                "TaskDefinition: 'shop:2'",
                "TaskDefinition: 'shop:2', " + NONCE,
                "LaunchType: null, CapacityProviderStrategy: [{CapacityProvider: 'FARGATE', Weight: 1}]"
            })
    void anUpdateDeploysOnceThoughDeliveredTwiceOnStaleReads(String change) {
        fixture.running("");
        fixture.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.STALE_READ, 1));
        fixture.ecs.injectNext("UpdateService", 2, ApiFaults.Kind.LOST_REPLY);

        succeeded(fixture.web.startUpdate(fargate(change)).deliveringTwice(1, 1).run());

        assertThat(fixture.ecs.rollouts())
                .extracting(rollout -> rollout.status())
                .containsExactly("SUCCESSFUL", "SUCCESSFUL");
    }

    @Test
    void aStaleCountDoesNotPassForAFinishedScaleUp() {
        fixture.running("");
        fixture.ecs.setApiFaults(
                ApiFaults.none().with(ApiFaults.Kind.STALE_READ, 1).withStaleness(Duration.ofSeconds(60)));

        succeeded(fixture.web.update(fargate("DesiredCount: 5")));

        assertThat(fixture.runningTasks()).hasSize(5);
    }

    @Test
    void aCallThatHangsIsGivenUpAndRetried() {
        fixture.ecs.injectNext("CreateService", 1, ApiFaults.Kind.HELD_SOCKET);
        Operation create = fixture.web.startCreate(fargate("DesiredCount: 0"));

        assertThat(create.step().message()).startsWith("Retrying: CreateService failed (NoReply)");
        succeeded(create.run());
    }

    @Test
    void credentialsThatAwsEchoesReachNeitherTheMessageNorTheLog() {
        Credentials secret = new Credentials(fixture.ecs.accessKeyId(), "very-secret-key", "very-secret-token");
        fixture.ecs.failNext(
                "DescribeServices",
                1,
                new ApiException(
                        "InvalidSignatureException",
                        "The canonical string was x-amz-security-token:very-secret-token"));

        Reply reply = fixture.web.invoke(fixture.web.createRequest(fargate("")).withCredentials(secret));

        assertThat(failed(reply, "InvalidCredentials")).endsWith("x-amz-security-token:[redacted]");
        assertThat(fixture.web.log())
                .anyMatch(line -> line.contains("[redacted]"))
                .noneMatch(line -> line.contains("very-secret"));
    }

    @Test
    void aContextWithUnknownFieldsResumes() {
        Request request = fixture.web.createRequest(fargate(""));
        Reply first = fixture.web.invoke(request);
        ObjectNode context = first.context().put("addedLater", true);
        ((ObjectNode) context.at("/facts/watch/memory/tally"))
                .putObject("alsoAdded")
                .put("x", 1);

        succeeded(
                fixture.web.start(request).resumingFrom(first.model(), context).run());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'text'",
                "[1]",
                "{other: 1}",
                "{version: 2, phase: 'WATCH', facts: {}}",
                "{version: 1, phase: 'DANCE', facts: {}}",
                "{version: 1, phase: 'WATCH'}",
                "{version: 1, phase: 'WATCH', facts: {}}",
                "{version: 1, phase: 'WATCH', facts: {watch: 7}}",
                "{version: 1, phase: 'WATCH', facts: {watch: {memory: {rollout: {beganAt: 'soon'}}}}}"
            })
    void aContextThatCannotBeUnderstoodFailsClearlyWithTheIdentifier(String context) {
        Request request = fixture.web.createRequest(fargate(""));
        Reply first = fixture.web.invoke(request);

        Reply reply =
                fixture.web.invoke(request.withProperties(first.model()).withCallbackContext(Json.literal(context)));

        assertThat(failed(reply, "InternalFailure")).startsWith("Cannot resume from the callback context");
        assertThat(reply.model().get("ServiceArn")).isEqualTo(first.model().get("ServiceArn"));
    }
}
