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
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.scenario.LaggingReads;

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

    @ParameterizedTest
    @CsvSource({"false, 3", "true, 3", "false, 295", "true, 295"})
    void aDefinitionThatCannotBeDescribedYetIsLookedAtAgain(boolean update, int lagSeconds) {
        if (update) {
            fixture.running("");
        }
        fixture.ecs.lagReads(Duration.ofSeconds(lagSeconds), LaggingReads.TASK_DEFINITIONS);
        ObjectNode service = fargate("TaskDefinition: '" + fixture.register("{}") + "'");
        Operation operation = update ? fixture.web.startUpdate(service) : fixture.web.startCreate(service);

        Reply first = operation.step();

        assertThat(first.message()).contains("shop:3 does not exist", "Looking again");
        assertThat(first.model().path("ServiceArn").asText()).endsWith("service/prod/web");
        assertThat(fixture.writes()).isEmpty();
        succeeded(operation.run());
    }

    @Test
    void aDefinitionThatIsReallyMissingFailsWithinFiveMinutes() {
        Instant start = fixture.ecs.now();

        assertThat(refused(fixture.web.create(fargate("TaskDefinition: 'shop:77'"))))
                .contains("shop:77");
        assertThat(fixture.since(start)).isBetween(Duration.ofSeconds(295), Duration.ofMinutes(5));
    }

    @Test
    void aFamilyWhoseLatestRevisionDoesNotShowYetIsLookedAtAgain() {
        fixture.ecs.lagReads(Duration.ofSeconds(20), LaggingReads.TASK_DEFINITIONS);
        fixture.register("{portMappings: [{containerPort: 81}]}");

        succeeded(fixture.web.create(
                fargate("TaskDefinition: 'shop', " + ServiceFixture.BALANCED.replace("80}", "81}"))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"DeploymentConfiguration: {MaximumPercent: 200}", "DeploymentConfiguration: null"})
    void percentagesThatOnlyAStaleReadShowsRefuseNothing(String roomy) {
        fixture.running("DeploymentConfiguration: {MaximumPercent: 120}");
        fixture.ecs.lagReads(Duration.ofSeconds(20));
        succeeded(fixture.web.update(fargate(roomy)));

        succeeded(fixture.web.update(fargate(roomy + ", TaskDefinition: 'shop:2'")));
    }

    @Test
    void aFindingThatTheTemplateAloneHasFailsAtOnce() {
        fixture.running(NO_ROOM + ", DesiredCount: 1");

        Reply first = fixture.web
                .startUpdate(fargate(NO_ROOM + ", DesiredCount: 1, TaskDefinition: 'shop:2'"))
                .step();

        assertThat(refused(first)).contains("no room to roll");
    }

    @ParameterizedTest
    @CsvSource({"170, 180, true", "220, 180, false", "500, 600, true"})
    void anImageMayArriveInEcrWithinTheGrace(int arrival, int grace, boolean passes) {
        fixture.ecs.after(Duration.ofSeconds(arrival), () -> fixture.ecs.pushImage(ECR + "shop:v9"));

        Reply reply = fixture.web.create(
                ResourceDriver.with(withImage("shop:v9"), "{Convergence: {GraceSeconds: " + grace + "}}"));

        assertThat(reply.isSuccess()).as(reply.message()).isEqualTo(passes);
        assertThat(fixture.writes().isEmpty()).isEqualTo(!passes);
    }

    @Test
    void anImageThatPreflightCannotSeeMayArriveWithinTheGraceToo() {
        fixture.ecs.deny("ecr:*");
        fixture.ecs.after(Duration.ofSeconds(150), () -> fixture.ecs.pushImage(ECR + "shop:v9"));

        succeeded(fixture.web.create(withImage("shop:v9")));
    }

    @Test
    void anImageMayBePulledThroughARuleThatCannotBeRead() {
        fixture.ecs.addPullThroughCache("ROOT");
        fixture.ecs.deny("ecr:DescribePullThroughCacheRules");

        succeeded(fixture.web.create(withImage("nginx:1")));
    }

    @ParameterizedTest
    @CsvSource({"EC2, true", "FARGATE, false"})
    void instancesMayHaveTheImageThatTheServiceRunsInTheirCache(String launchType, boolean passes) {
        String changes = "{LaunchType: '" + launchType + "', Convergence: {WaitFor: 'ACCEPTED', GraceSeconds: 0}}";
        fixture.ecs.addInstances("prod", 2);
        fixture.ecs.pushImage(ECR + "shop:v1");
        succeeded(fixture.web.create(ResourceDriver.with(withImage("shop:v1"), changes)));
        fixture.ecs.advance(Duration.ofMinutes(10));
        fixture.ecs.deleteImage(ECR + "shop:v1");

        Reply reply = fixture.web.update(ResourceDriver.with(withImage("shop:v1"), changes));

        assertThat(reply.isSuccess()).as(reply.message()).isEqualTo(passes);
    }

    private ObjectNode withImage(String image) {
        return fargate("TaskDefinition: '" + fixture.register("{image: '" + ECR + image + "'}") + "'");
    }

    private String refused(Reply reply) {
        assertThat(fixture.writes()).isEmpty();
        return failed(reply, "InvalidRequest");
    }
}
