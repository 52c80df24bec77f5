package steady.ecs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cluster.ClusterFixture.cluster;
import static steady.ecs.provider.testing.ResourceDriver.with;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.AutoClose;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.testing.ReadingsContract;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.Account;

class ClusterReadingsTest extends ReadingsContract {
    @AutoClose
    private final ClusterFixture fixture = new ClusterFixture();

    @Override
    protected Account ecs() {
        return fixture.ecs;
    }

    @Override
    protected ResourceDriver resource() {
        return fixture.prod;
    }

    @Override
    protected ObjectNode first() {
        return cluster("CapacityProviders: ['FARGATE']");
    }

    @Override
    protected ObjectNode second() {
        return cluster("""
                CapacityProviders: ['FARGATE', 'pool-a'],
                ClusterSettings: [{Name: 'containerInsights', Value: 'enhanced'}]""");
    }

    @Override
    protected ObjectNode withAQuickChange() {
        return with(first(), "{ClusterSettings: [{Name: 'containerInsights', Value: 'enabled'}]}");
    }

    @Override
    protected ObjectNode doomed() {
        return with(second(), "{CapacityProviders: ['FARGATE', 'pool-a', 'no-such-pool']}");
    }

    @Override
    protected ObjectNode renamed() {
        return first().put("ClusterName", "other");
    }

    @Override
    protected String createAsAStranger() {
        fixture.call(
                "CreateCluster",
                "{clusterName: 'prod', capacityProviders: ['FARGATE'], tags: [{key: 'owner', value: 'them'}]}");
        return "prod";
    }

    @Override
    protected JsonNode live() {
        return fixture.live();
    }

    @Override
    protected void assertLive(ObjectNode template) {
        assertThat(fixture.status()).isEqualTo("ACTIVE");
        assertThat(fixture.providers())
                .containsExactlyInAnyOrderElementsOf(Json.texts(template.get("CapacityProviders")));
        assertThat(live().at("/settings/0/value").asText())
                .isEqualTo(template.at("/ClusterSettings/0/Value").asText("disabled"));
        assertThat(live().path("attachmentsStatus").asText("UPDATE_COMPLETE")).isEqualTo("UPDATE_COMPLETE");
    }
}
