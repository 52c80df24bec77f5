package steady.ecs.cluster;

import static steady.ecs.provider.testing.ResourceDriver.props;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.provider.testing.ResourceDriver.with;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.testing.EcsJson;
import steady.ecs.provider.testing.Handlers;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.Account;

/** A strict account with two Auto Scaling providers and a task definition, and the cluster prod to make. */
final class ClusterFixture implements AutoCloseable {
    static final Handlers HANDLERS = new Handlers(new EntryPoint(), "steady-ecs-cluster.json");

    private static final String NETWORK = "networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a']}}";

    final Account ecs = Handlers.ECS.newAccount(1);
    final ResourceDriver prod = new ResourceDriver(HANDLERS, ecs);

    ClusterFixture() {
        ecs.addCapacityProvider("pool-a", false);
        ecs.addCapacityProvider("pool-b", false);
        call("RegisterTaskDefinition", """
                {family: 'job', networkMode: 'awsvpc', cpu: '256', memory: '512',
                 containerDefinitions: [{name: 'app', image: 'registry.example.com/job:v1'}]}""");
    }

    /** The cluster prod with these properties. */
    static ObjectNode cluster(String properties) {
        return with(props("{ClusterName: 'prod'}"), "{" + properties + "}");
    }

    static JsonNode describe(Account ecs, String name) {
        return ecs.call(
                        "DescribeClusters",
                        props("{clusters: ['" + name
                                + "'], include: ['TAGS', 'SETTINGS', 'CONFIGURATIONS', 'ATTACHMENTS']}"))
                .at("/clusters/0");
    }

    /** Creates the cluster, lets it age, and forgets the calls that made it. */
    void existing(String properties) {
        succeeded(prod.create(cluster(properties)));
        settle();
    }

    /** Calls ECS as someone else, in relaxed JSON. */
    JsonNode call(String operation, String request) {
        return ecs.call(operation, props(request));
    }

    /** Starts a service of one task, with a launch type or strategy, and lets it come up. */
    void service(String name, String launch) {
        call(
                "CreateService",
                "{cluster: 'prod', serviceName: '" + name + "', taskDefinition: 'job', desiredCount: 1, " + NETWORK
                        + ", " + launch + "}");
        settle();
    }

    /** Runs standalone tasks, and returns their ids. */
    List<String> run(int count, String fields) {
        List<String> ids = IntStream.range(0, count)
                .mapToObj(each ->
                        call("RunTask", "{cluster: 'prod', taskDefinition: 'job', " + NETWORK + ", " + fields + "}"))
                .map(reply -> reply.at("/tasks/0/taskArn").asText().replaceFirst(".*/", ""))
                .toList();
        settle();
        return ids;
    }

    /** Attaches providers as another resource would. */
    void attach(String providers, String strategy) {
        call(
                "PutClusterCapacityProviders",
                "{cluster: 'prod', capacityProviders: " + providers + ", defaultCapacityProviderStrategy: " + strategy
                        + "}");
        settle();
    }

    JsonNode live() {
        return describe(ecs, "prod");
    }

    String status() {
        return live().path("status").asText();
    }

    List<String> providers() {
        return Json.texts(live().get("capacityProviders"));
    }

    List<String> writes() {
        return EcsJson.writes(ecs);
    }

    Duration since(Instant then) {
        return Duration.between(then, ecs.now());
    }

    private void settle() {
        ecs.advance(Duration.ofMinutes(3));
        ecs.clearCalls();
    }

    @Override
    public void close() {
        Handlers.ECS.remove(ecs);
    }
}
