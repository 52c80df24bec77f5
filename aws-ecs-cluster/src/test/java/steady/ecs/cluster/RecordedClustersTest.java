package steady.ecs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.testing.Recordings;
import steady.ecs.simulator.cloudformation.Reply;

/** Clusters as the real ECS has described them, through the read handler. */
@EnabledIfSystemProperty(named = "steady.reference", matches = ".+")
class RecordedClustersTest {
    @AutoClose
    private final ClusterFixture fixture = new ClusterFixture();

    static Stream<Named<JsonNode>> clusters() throws IOException {
        return Recordings.named("DescribeClusters-.*").stream()
                .flatMap(name ->
                        Recordings.read(name).path("clusters").valueStream().map(each -> Named.of(name, each)));
    }

    @ParameterizedTest
    @MethodSource("clusters")
    void aReadGivesAModelThatFitsTheSchema(JsonNode cluster) {
        ObjectNode reply = Json.object();
        reply.putArray("clusters").add(cluster);

        JsonNode model =
                succeeded(read(cluster.get("clusterName").asText(), reply)).model();

        Recordings.assertFitsSchema(model, ClusterFixture.HANDLERS);
        assertThat(model.get("Arn")).isEqualTo(cluster.get("clusterArn"));
        assertThat(Json.texts(model.path("CapacityProviders")))
                .containsExactlyInAnyOrderElementsOf(Json.texts(cluster.path("capacityProviders")));
        assertThat(model.path("ClusterSettings").findValuesAsText("Value"))
                .isEqualTo(cluster.path("settings").findValuesAsText("value"));
        assertThat(model.path("Tags").findValuesAsText("Key")).noneMatch(key -> key.startsWith("aws:"));
    }

    @Test
    void aMissingClusterIsNotFound() {
        assertThat(failed(read("gone", Recordings.read("DescribeClusters-missing")), "NotFound"))
                .contains("gone");
    }

    private Reply read(String name, ObjectNode recorded) {
        fixture.ecs.listen(exchange -> exchange.result()
                .filter(result -> exchange.call().operation().equals("DescribeClusters"))
                .ifPresent(result -> ((ObjectNode) result).removeAll().setAll(recorded)));
        return fixture.prod.imported(name, Json.object()).read();
    }
}
