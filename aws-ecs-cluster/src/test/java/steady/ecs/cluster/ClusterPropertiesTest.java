package steady.ecs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.with;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ecs.model.CreateClusterRequest;
import steady.ecs.provider.properties.SdkMapping;
import steady.ecs.provider.testing.PropertyContract;
import steady.ecs.provider.testing.PropertySamples;
import steady.ecs.provider.testing.Schema;

class ClusterPropertiesTest extends PropertyContract {
    private static final PropertySamples SAMPLES = new ClusterPropertySamples();

    ClusterPropertiesTest() {
        super(SAMPLES);
    }

    @Test
    void everyPathButSteadysOwnLandsOnAFieldOfTheSdk() {
        ObjectNode all = with(SAMPLES.first(), "{ClusterName: 'prod', OnDelete: null}");

        assertThat(SAMPLES.schema().leaves())
                .filteredOn(path -> Schema.at(all, path).isMissingNode())
                .containsExactly("Arn", "OnDelete");
        assertThat((Object) SdkMapping.read(
                        SdkMapping.fill(CreateClusterRequest.builder(), all).build()))
                .isEqualTo(all);
    }
}
