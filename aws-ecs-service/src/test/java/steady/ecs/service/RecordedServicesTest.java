package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import steady.ecs.core.model.Arns;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.testing.Recordings;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Services and tasks as the real ECS has described them, through the read handler and the gate. */
@EnabledIfSystemProperty(named = "steady.reference", matches = ".+")
class RecordedServicesTest {
    private static final List<String> IDENTITY =
            List.of("serviceArn", "serviceName", "clusterArn", "createdAt", "tags");

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    static Stream<Named<JsonNode>> services() throws IOException {
        return Recordings.named("(DescribeServices|UpdateService|DeleteService)-.*").stream()
                .flatMap(name -> servicesIn(Recordings.read(name)).map(each -> Named.of(name, each)));
    }

    @ParameterizedTest
    @MethodSource("services")
    void aReadGivesAModelThatFitsTheSchema(JsonNode service) {
        String arn = service.get("serviceArn").asText();
        String cluster = Arns.nameOf(service.get("clusterArn").asText());
        // Every cluster will show the service, and a short ARN must fit only one.
        fixture.call("DeleteCluster", "{cluster: 'prod'}");
        fixture.call("CreateCluster", "{clusterName: '" + cluster + "'}");
        rewriteReplies(reply -> {
            if (reply.has("services")) {
                reply.remove("failures");
                reply.putArray("services").add(service);
            }
        });

        Reply reply = fixture.web.imported(arn, Json.object()).read();

        if (!service.get("status").asText().equals("ACTIVE")) {
            assertThat(failed(reply, "NotFound")).contains(Arns.nameOf(arn));
            return;
        }
        JsonNode model = succeeded(reply).model();
        Recordings.assertFitsSchema(model, ServiceFixture.HANDLERS);
        assertThat(model.get("ServiceArn").asText()).isEqualTo(arn);
        assertThat(Arns.nameOf(model.get("Cluster").asText())).isEqualTo(cluster);
        assertThat(model.get("TaskDefinition")).isEqualTo(service.get("taskDefinition"));
        assertThat(model.get("DesiredCount").asInt())
                .isEqualTo(service.get("desiredCount").asInt());
        assertThat(model.path("LoadBalancers")).hasSameSizeAs(service.path("loadBalancers"));
    }

    /** The service stays as it was recorded, so one that had not converged ends as a stall or with its event's cause. */
    @ParameterizedTest
    @CsvSource({
        "DescribeServices-fargate-2018,",
        "DescribeServices-fargate-2023,",
        "DescribeServices-100-events,",
        "DescribeServices-before-update,",
        "DescribeServices-before-scale-out,",
        "DescribeServices-code-deploy,",
        "UpdateService-scale-to-zero,",
        "UpdateService-code-deploy,",
        "DescribeServices-no-instances,  No Container Instances were found",
        "UpdateService-scale-out,        No Container Instances were found",
        "DescribeServices-after-update,  stuck at 0/1 running",
        "UpdateService-task-definition,  stuck at 0/1 running",
        "UpdateService-2019,             stuck at 0/1 running",
        "DescribeServices-draining,      was deleted"
    })
    void theGateJudgesARecordedService(String name, String failure) {
        ObjectNode recorded =
                (ObjectNode) servicesIn(Recordings.read(name)).findFirst().orElseThrow();
        moveToThePresent(recorded);
        recorded.remove(IDENTITY);
        rewriteReplies(reply -> servicesIn(reply)
                .forEach(service -> ((ObjectNode) service).retain(IDENTITY).setAll(recorded)));

        Reply reply = fixture.web.create(fargate("Convergence: {StallSeconds: 400, PlacementGraceSeconds: 60}"));

        assertThat(reply.isSuccess()).as(reply.message()).isEqualTo(failure == null);
        assertThat(String.valueOf(reply.message())).contains(failure == null ? "" : failure);
    }

    @Test
    void theGateFindsTheCauseOfARecordedStop() {
        ObjectNode recorded =
                (ObjectNode) Recordings.read("DescribeTasks-failed-to-start").at("/tasks/0");
        recorded.retain("containers", "stopCode", "stoppedReason");
        fixture.ecs.behave("shop:1", launch -> TaskOutcome.failsToStart("Task failed to start"));
        rewriteReplies(reply -> reply.path("tasks")
                .valueStream()
                .filter(task -> task.has("stoppedReason"))
                .forEach(task -> ((ObjectNode) task).setAll(recorded)));

        assertThat(failed(fixture.web.create(fargate("Convergence: {GraceSeconds: 0}")), "NotStabilized"))
                .contains("Tasks cannot reach the registry", "\"webserver\"", "NAT gateway");
    }

    /** The account's listener gets each reply before it is sent. */
    private void rewriteReplies(Consumer<ObjectNode> rewrite) {
        fixture.ecs.listen(
                exchange -> exchange.result().map(ObjectNode.class::cast).ifPresent(rewrite));
    }

    /** Shifts every time by the same amount, so that the latest is now. */
    private void moveToThePresent(JsonNode service) {
        List<String> names = List.of("createdAt", "updatedAt", "stabilityStatusAt");
        List<JsonNode> holders = Stream.concat(
                        Stream.of(service),
                        Stream.of("deployments", "taskSets", "events")
                                .flatMap(list -> service.path(list).valueStream()))
                .toList();
        double latest = holders.stream()
                .flatMap(holder -> names.stream().map(holder::path))
                .mapToDouble(JsonNode::asDouble)
                .max()
                .orElseThrow();
        double shift = fixture.ecs.now().getEpochSecond() - latest;
        holders.forEach(holder -> names.stream()
                .filter(holder::has)
                .forEach(
                        name -> ((ObjectNode) holder).put(name, holder.get(name).asDouble() + shift)));
    }

    private static Stream<JsonNode> servicesIn(JsonNode reply) {
        return Stream.concat(reply.path("services").valueStream(), Stream.ofNullable(reply.get("service")));
    }
}
