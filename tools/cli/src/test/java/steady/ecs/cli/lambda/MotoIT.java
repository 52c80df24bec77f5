package steady.ecs.cli.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.support.Timeline;

/**
 * The shipped jars against an ECS that other people wrote, which checks the wire protocol and the life cycle. moto
 * launches no tasks, so it cannot check the convergence gate, and unlike ECS it goes on listing what was deleted.
 * Installing moto takes a minute, so these tests are left to the thorough profile.
 */
@Tag("thorough")
class MotoIT {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static Program.Running moto;
    private static ShippedHandlers handlers;

    private final Delays delays = new Delays();

    @BeforeAll
    static void startMoto() throws Exception {
        moto = Program.of(Program.pythonTool("moto", "moto_server"), "--host", "127.0.0.1", "--port", "0")
                .start();
        handlers = new ShippedHandlers(Installation.locate(), moto.address(), message -> {});
    }

    @AfterAll
    static void stopMoto() {
        moto.close();
        handlers.close();
    }

    /** moto ignores maxResults, so a list of services is whole only while there is one cluster. */
    @BeforeEach
    void emptyMoto() throws Exception {
        send(HttpRequest.newBuilder(moto.address().resolve("/moto-api/reset")), "");
    }

    @Test
    void clusterIsCreatedReadUpdatedListedAndDeleted() throws Exception {
        ShippedResource cluster = resource(ResourceKind.CLUSTER);

        cluster.create("""
                {"ClusterName": "shop", "Tags": [{"Key": "team", "Value": "blue"}]}""");
        assertThat(cluster.read().model().at("/Tags/0/Value").asText()).isEqualTo("blue");

        cluster.update("""
                {"CapacityProviders": ["FARGATE"], "Tags": [{"Key": "team", "Value": "green"}]}""");
        JsonNode live = ecs("DescribeClusters", """
                {"clusters": ["shop"], "include": ["TAGS"]}""").at("/clusters/0");
        assertThat(live.at("/capacityProviders/0").asText()).isEqualTo("FARGATE");
        assertThat(live.get("tags").findValuesAsText("value")).contains("green").doesNotContain("blue");
        assertThat(cluster.isListed()).isTrue();

        cluster.delete();
        assertThat(cluster.read().errorCode()).isEqualTo("NotFound");
    }

    @Test
    void serviceIsCreatedReadUpdatedAndListed() throws Exception {
        createUpdateAndListService();
    }

    @Test
    void serviceIsDeleted() throws Exception {
        ShippedResource service = createUpdateAndListService();

        // A delete gives the task lists a minute to catch up, by ECS's clock, and moto's is the real one.
        delays.real = true;
        service.delete();
        assertThat(service.read().errorCode()).isEqualTo("NotFound");
    }

    private ShippedResource createUpdateAndListService() throws Exception {
        ecs("CreateCluster", """
                {"clusterName": "home"}""");
        for (int revision = 1; revision <= 2; revision++) {
            ecs("RegisterTaskDefinition", """
                    {"family": "web", "containerDefinitions": [{"name": "web", "image": "nginx", "memory": 128}]}""");
        }
        ShippedResource service = resource(ResourceKind.SERVICE);

        service.create("""
                {"Cluster": "home", "ServiceName": "web", "TaskDefinition": "web:1", "LaunchType": "EC2",
                 "DesiredCount": 1, "Convergence": {"WaitFor": "ACCEPTED"}}""");
        assertThat(service.read().model().get("DesiredCount").asInt()).isEqualTo(1);

        service.update("""
                {"TaskDefinition": "web:2", "DesiredCount": 3}""");
        JsonNode live = ecs("DescribeServices", """
                {"cluster": "home", "services": ["web"]}""").at("/services/0");
        assertThat(live.get("desiredCount").asInt()).isEqualTo(3);
        assertThat(live.get("taskDefinition").asText()).endsWith("web:2");
        assertThat(service.isListed()).isTrue();
        return service;
    }

    private ShippedResource resource(ResourceKind kind) {
        return new ShippedResource(handlers.type(kind), delays, request -> request);
    }

    private static JsonNode ecs(String operation, String body) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(moto.address())
                .header("Authorization", "AWS4-HMAC-SHA256 Credential=testing/20260101/us-east-1/ecs/aws4_request")
                .header("Content-Type", "application/x-amz-json-1.1")
                .header("X-Amz-Target", "AmazonEC2ContainerServiceV20141113." + operation);
        return send(request, body);
    }

    private static JsonNode send(HttpRequest.Builder builder, String body) throws Exception {
        HttpRequest request = builder.version(HttpClient.Version.HTTP_1_1)
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return ShippedResource.json(response.body());
    }

    /** moto does everything at once, so callback delays are only counted unless they must be real. */
    private static final class Delays implements Timeline {
        private Instant now = Instant.EPOCH;
        private boolean real;

        @Override
        public Instant now() {
            return now;
        }

        @Override
        public void advance(Duration duration) {
            now = now.plus(duration);
            if (real) {
                LockSupport.parkNanos(duration.toNanos());
            }
        }
    }
}
