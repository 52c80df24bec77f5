package steady.ecs.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.cloudformation.ResourceType;

/** What the shipped handlers see of a migration: an import is a read, and later deployments are updates. */
class ImportIT {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** As a template for the native type has it, with a name that CloudFormation generated. */
    private static final String DECLARED = """
            {"Cluster": "shop", "TaskDefinition": "web:1", "DesiredCount": "2", "LaunchType": "FARGATE",
             "NetworkConfiguration": {"AwsvpcConfiguration": {"Subnets": ["subnet-0123456789abcdef0"]}}}""";

    @Test
    void aServiceMadeOutsideSteadyIsReadUpdatedAndKeepsItsTasks() throws IOException {
        try (EmbeddedEcs ecs = EmbeddedEcs.start();
                ShippedHandlers handlers = new ShippedHandlers(Installation.locate(), ecs.endpoint(), line -> {})) {
            Account account = ecs.newAccount();
            ecs.setDefaultAccount(account);
            String arn = startService(account);
            List<String> tasks = runningTasks(account);
            ResourceType service = handlers.type(ResourceKind.SERVICE);

            Reply cluster = read(handlers.type(ResourceKind.CLUSTER), "ClusterName", "shop");
            Reply imported = read(service, "ServiceArn", arn);

            assertThat(cluster.model().get("Arn").asText()).endsWith(":cluster/shop");
            assertThat(imported.model().get("Name").asText()).isEqualTo("shop-Web-B2");
            assertThat(imported.model().get("DesiredCount").asInt()).isEqualTo(2);

            ObjectNode before = ((ObjectNode) JSON.readTree(DECLARED)).put("ServiceArn", arn);
            ObjectNode after = before.deepCopy().put("DesiredCount", "3");
            after.putObject("Convergence").put("Strikes", "2");
            Reply updated = new Operation(service, Request.update(service.name(), before, after), account).run();

            assertThat(updated.isSuccess()).as(updated.message()).isTrue();
            assertThat(tasks).hasSize(2);
            assertThat(runningTasks(account)).hasSize(3).containsAll(tasks);
            assertThat(account.tasks()).as("every task ever started").hasSize(3);
            assertThat(account.call(
                                    "ListTagsForResource",
                                    JSON.createObjectNode().put("resourceArn", arn))
                            .findValuesAsText("key"))
                    .contains("steady:config-hash");
        }
    }

    private static Reply read(ResourceType type, String identifier, String value) {
        Reply reply =
                type.invoke(Request.read(type.name(), JSON.createObjectNode().put(identifier, value)));
        assertThat(reply.isSuccess()).as(reply.message()).isTrue();
        return reply;
    }

    private static String startService(Account account) {
        account.call("CreateCluster", "{\"clusterName\": \"shop\"}");
        account.call("RegisterTaskDefinition", """
                {"family": "web", "networkMode": "awsvpc", "requiresCompatibilities": ["FARGATE"], "cpu": "256",
                 "memory": "512", "containerDefinitions": [{"name": "web", "image": "nginx"}]}""");
        JsonNode created = account.call("CreateService", """
                {"cluster": "shop", "serviceName": "shop-Web-B2", "taskDefinition": "web:1", "desiredCount": 2,
                 "launchType": "FARGATE",
                 "networkConfiguration": {"awsvpcConfiguration": {"subnets": ["subnet-0123456789abcdef0"]}}}""");
        account.advance(Duration.ofHours(1));
        return created.at("/service/serviceArn").asText();
    }

    private static List<String> runningTasks(Account account) {
        return account.call("ListTasks", "{\"cluster\": \"shop\"}")
                .get("taskArns")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }
}
