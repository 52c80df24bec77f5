package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import steady.ecs.provider.testing.Circumstances;
import steady.ecs.provider.testing.ReadingsContract;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Readings;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.ApiException;

class ServiceReadingsTest extends ReadingsContract {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    private final String crashing = fixture.register("{}");

    @Override
    protected Account ecs() {
        return fixture.ecs;
    }

    @Override
    protected ResourceDriver resource() {
        return fixture.web;
    }

    @Override
    protected ObjectNode first() {
        return fargate("");
    }

    @Override
    protected ObjectNode second() {
        return fargate("TaskDefinition: 'shop:2', PropagateTags: 'TASK_DEFINITION'");
    }

    @Override
    protected ObjectNode withAQuickChange() {
        return fargate("PropagateTags: 'SERVICE'");
    }

    @Override
    protected ObjectNode doomed() {
        ecs().inject(Fault.CRASH_LOOP, crashing);
        return second().put("TaskDefinition", crashing);
    }

    @Override
    protected ObjectNode renamed() {
        return fargate("ServiceName: 'other'");
    }

    @Override
    protected String createAsAStranger() {
        return fixture.call("CreateService", """
                        {cluster: 'prod', serviceName: 'web', taskDefinition: 'shop:1', desiredCount: 2,
                         launchType: 'FARGATE', tags: [{key: 'owner', value: 'them'}],
                         networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a', 'subnet-b', 'subnet-c']}}}""").at("/service/serviceArn").asText();
    }

    @Override
    protected JsonNode live() {
        return fixture.live();
    }

    @Override
    protected void assertLive(ObjectNode template) {
        String revision = "/" + template.get("TaskDefinition").asText();
        assertThat(live().path("taskDefinition").asText()).endsWith(revision);
        assertThat(live().path("propagateTags").asText())
                .isEqualTo(template.path("PropagateTags").asText("NONE"));
        assertThat(fixture.runningTasks())
                .hasSize(template.get("DesiredCount").asInt())
                .allMatch(task -> task.taskDefinition().endsWith(revision));
    }

    /** With neither the flag nor look-ups, only Steady's tags can show that an update reverses an unfinished one. */
    static Stream<Circumstances> recognisableRollbacks() {
        return rollbacks().filter(each -> each.rollbackIsAnnounced() || each.tags());
    }

    static Stream<Circumstances> identifierDeadlines() {
        return Circumstances.combining(List.of(Readings::identifierDeadline));
    }

    @ParameterizedTest
    @MethodSource("recognisableRollbacks")
    void aRollbackOutlastsCrashesThatWouldFailAnUpdate(Circumstances circumstances) {
        created(circumstances);
        failed(resource().update(withoutSpareTasks(doomed())), "NotStabilized");
        ecs().inject(Fault.CRASH_LOOP, "shop:1");
        ecs().after(Duration.ofMinutes(12), () -> ecs().heal("shop:1"));

        succeeded(resource().rollBack());

        assertLive(first());
    }

    /** Only stopping the deployment leads back to a revision that has been deregistered. */
    @ParameterizedTest
    @MethodSource("recognisableRollbacks")
    void aRollbackStopsTheDeploymentAndKeepsTheOldTasks(Circumstances circumstances) {
        created(circumstances);
        List<TaskRecord> old = fixture.runningTasks();
        failed(resource().update(doomed()), "NotStabilized");
        fixture.call("DeregisterTaskDefinition", "{taskDefinition: 'shop:1'}");

        succeeded(resource().rollBack());

        assertLive(first());
        assertThat(fixture.runningTasks()).containsAll(old);
    }

    @ParameterizedTest
    @MethodSource("imports")
    void theFirstUpdateAfterAnImportKeepsTheCountAndWhatNoTemplateDeclared(Circumstances circumstances) {
        circumstances.applyTo(resource()).imported(createAsAStranger(), first().without("DesiredCount"));
        fixture.outOfBand("""
                desiredCount: 5, deploymentConfiguration: {deploymentCircuitBreaker: {enable: true, rollback: true}}""");

        succeeded(resource().update(second().without("DesiredCount")));

        assertLive(second().put("DesiredCount", 5));
        assertThat(live().at("/deploymentConfiguration/deploymentCircuitBreaker/enable")
                        .asBoolean())
                .isTrue();
    }

    @ParameterizedTest
    @MethodSource("identifierDeadlines")
    void aCreateBehindADrainingNamesakeNeverWaitsWithoutItsIdentifiers(Circumstances circumstances) {
        ecs().behave("shop:1", launch -> TaskOutcome.runs().drainingFor(Duration.ofMinutes(2)));
        createAsAStranger();
        ecs().advance(Duration.ofMinutes(10));
        fixture.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");
        Operation create = circumstances.applyTo(resource()).startCreate(second());

        succeeded(create.run());

        assertThat(create.events())
                .allMatch(event -> event.reply().model().has("ServiceArn")
                        && event.reply().model().has("Name"));
    }

    /** CloudFormation acts on the refused delivery's reply, and is cancelled before the next callback. */
    @ParameterizedTest
    @MethodSource("deletes")
    void aCancelledCreateIsDeletedWhenEcsRefusedOneDeliveryAndAcceptedTheOther(Circumstances circumstances) {
        Request request = circumstances.applyTo(resource()).createRequest(first());
        Operation create = resource().start(request);
        ecs().failNext("CreateService", 1, ApiException.invalid("Creation of service was not idempotent."));
        Reply reply = create.step();
        while (fixture.calls("CreateService").isEmpty()) {
            request = request.withProperties(reply.model()).withCallbackContext(reply.context());
            reply = create.step();
        }
        resource().invoke(request);
        assertThat(live().path("status").asText()).isEqualTo("ACTIVE");

        assertThat(resource().undoCreate()).map(Reply::status).contains(Reply.Status.SUCCESS);

        assertGone();
    }

    /** The old tasks stop first, so the rollback has to start tasks again. */
    private static ObjectNode withoutSpareTasks(ObjectNode template) {
        return ResourceDriver.with(
                template,
                "{AvailabilityZoneRebalancing: 'DISABLED',"
                        + " DeploymentConfiguration: {MinimumHealthyPercent: 0, MaximumPercent: 100}}");
    }
}
