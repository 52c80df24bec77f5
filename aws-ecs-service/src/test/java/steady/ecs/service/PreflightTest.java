package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;

/** What is caught before anything is written, and what is let through. */
class PreflightTest {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    private static final String ECR = "123456789012.dkr.ecr.us-east-1.amazonaws.com/";
    private static final String NO_ROOM = "DeploymentConfiguration: {MinimumHealthyPercent: 50, MaximumPercent: 150}";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "shop:v9",
                "shop",
                "other/repo:v1",
                "shop@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
            })
    void anEcrImageThatDoesNotExistFailsACreate(String image) {
        fixture.ecs.pushImage(ECR + "shop:v1");

        Reply reply = fixture.web.create(withImage(image));

        assertThat(refused(reply)).contains(ECR + image + " does not exist");
        assertThat(reply.model()).isNull();
    }

    @Test
    void anEcrImageThatDoesNotExistFailsAnUpdateAndItsRollbackWritesNoChange() {
        fixture.running("");

        assertThat(refused(fixture.web.update(withImage("shop:v9")))).contains("shop:v9");

        succeeded(fixture.web.rollBack());
        assertThat(fixture.calls("UpdateService")).isEmpty();
    }

    @Test
    void anImageThatExistsOrWillBePulledThroughPasses() {
        fixture.ecs.pushImage(ECR + "shop:v1");
        fixture.ecs.addPullThroughCache("hub");

        succeeded(fixture.web.create(withImage("shop:v1")));
        succeeded(fixture.web.update(withImage("hub/library/nginx:1")));
    }

    @Test
    void aDaemonsImageIsCheckedThoughItHasNoCount() {
        ObjectNode daemon = ResourceDriver.with(
                withImage("shop:v9"), "{SchedulingStrategy: 'DAEMON', DesiredCount: null, LaunchType: 'EC2'}");

        assertThat(refused(fixture.web.create(daemon))).contains("shop:v9");
    }

    @Test
    void aServiceWithNoTasksMayComeBeforeItsImage() {
        succeeded(fixture.web.create(withImage("shop:v9").put("DesiredCount", 0)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ecr:*", "ecs:DescribeTaskDefinition"})
    void aDeniedCheckIsSkippedAndTheGateFindsTheCause(String action) {
        fixture.ecs.deny(action);

        assertThat(failed(fixture.web.create(withImage("shop:v9")), "NotStabilized"))
                .contains("shop:v9");
    }

    @Test
    void failFastOffSkipsPreflight() {
        ObjectNode service =
                ResourceDriver.with(withImage("shop:v9"), "{Convergence: {FailFast: false, WaitFor: 'ACCEPTED'}}");

        succeeded(fixture.web.create(service));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "TaskDefinition: 'shop:77' | Task definition shop:77 does not exist",
                "NetworkConfiguration: null | needs a NetworkConfiguration",
                "LoadBalancers: [{TargetGroupArn: 'tg', ContainerName: 'web', ContainerPort: 80}] | container \"web\", but task definition shop:1 has only app",
                "LoadBalancers: [{TargetGroupArn: 'tg', ContainerName: 'app', ContainerPort: 81}] | port 81"
            })
    void aDefinitionThatDoesNotFitIsNamed(String changes, String finding) {
        assertThat(refused(fixture.web.create(fargate(changes)))).contains(finding);
    }

    @Test
    void allFindingsAreReportedTogether() {
        fixture.call(
                "RegisterTaskDefinition",
                "{family: 'old', containerDefinitions: [{name: 'app', image: '" + ECR + "old:1', memory: 128}]}");
        fixture.call("DeregisterTaskDefinition", "{taskDefinition: 'old:1'}");

        assertThat(refused(fixture.web.create(fargate("TaskDefinition: 'old:1'"))))
                .contains(
                        "is inactive", "is for the awsvpc network mode", "Fargate cannot run", "does not exist in ECR");
    }

    @Test
    void aDeregisteredRevisionThatIsAlreadyRunningDoesNotBlockOtherChanges() {
        fixture.running("");
        fixture.call("DeregisterTaskDefinition", "{taskDefinition: 'shop:1'}");

        succeeded(fixture.web.update(fargate("PlatformVersion: '1.4.0', Convergence: {WaitFor: 'ACCEPTED'}")));
    }

    @Test
    void percentagesWithNoRoomAtTheLiveCountFailAnUpdateWithTheNumbers() {
        fixture.running(NO_ROOM);
        fixture.outOfBand("desiredCount: 1");
        fixture.ecs.advance(Duration.ofMinutes(5));

        assertThat(refused(fixture.web.update(fargate(NO_ROOM + ", TaskDefinition: 'shop:2'"))))
                .contains(
                        "at a count of 1, MinimumHealthyPercent 50 keeps at least 1 and MaximumPercent 150 allows at most 1");
    }

    @Test
    void percentagesWithNoRoomAtALowerCountFailTheUpdateThatLowersIt() {
        fixture.running(NO_ROOM);

        assertThat(refused(fixture.web.update(fargate(NO_ROOM + ", TaskDefinition: 'shop:2', DesiredCount: 1"))))
                .contains("at a count of 1");
    }

    @Test
    void thoseSamePercentagesBlockNeitherACreateNorAChangeThatStartsNoRollout() {
        fixture.running(NO_ROOM + ", DesiredCount: 1");

        succeeded(fixture.web.update(fargate(NO_ROOM + ", DesiredCount: 1, EnableECSManagedTags: true")));
    }

    @Test
    void theGateCatchesTheDeadlockWhenTheCountDropsAfterPreflight() {
        fixture.running(NO_ROOM);
        Operation update = fixture.web.startUpdate(fargate(NO_ROOM + ", TaskDefinition: 'shop:2'"));
        update.step();
        fixture.outOfBand("desiredCount: 1");

        assertThat(failed(update.run(), "NotStabilized"))
                .contains("neither add a task nor stop one", "at a count of 1");
    }

    private ObjectNode withImage(String image) {
        return fargate("TaskDefinition: '" + fixture.register("{image: '" + ECR + image + "'}") + "'");
    }

    private String refused(Reply reply) {
        assertThat(fixture.writes()).isEmpty();
        return failed(reply, "InvalidRequest");
    }
}
