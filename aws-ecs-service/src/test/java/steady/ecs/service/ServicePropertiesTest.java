package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.provider.testing.ResourceDriver.with;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ecs.model.CreateServiceRequest;
import software.amazon.awssdk.services.ecs.model.UpdateServiceRequest;
import steady.ecs.provider.properties.SdkMapping;
import steady.ecs.provider.testing.PropertyContract;
import steady.ecs.provider.testing.PropertySamples;
import steady.ecs.provider.testing.Schema;
import steady.ecs.service.model.ServiceProperties;

class ServicePropertiesTest extends PropertyContract {
    private static final PropertySamples SAMPLES = new ServicePropertySamples();

    ServicePropertiesTest() {
        super(SAMPLES);
    }

    /** ECS refuses this member beside a target group, so the samples cannot carry it. */
    @Test
    void aClassicLoadBalancersNameIsSetAndChanged() {
        try (ServiceFixture fixture = new ServiceFixture()) {
            fixture.ecs.assumeExternalResources();
            for (String name : List.of("one", "two")) {
                ObjectNode service = ServiceFixture.fargate("""
                        LaunchType: 'EC2', NetworkConfiguration: null, TaskDefinition: 'bridged:1',
                        LoadBalancers: [{LoadBalancerName: '%s', ContainerName: 'app', ContainerPort: 80}]""".formatted(name));
                succeeded(name.equals("one") ? fixture.web.create(service) : fixture.web.update(service));

                assertThat(fixture.live()
                                .at("/loadBalancers/0/loadBalancerName")
                                .asText())
                        .isEqualTo(name);
            }
        }
    }

    @Test
    void everyPathButSteadysOwnLandsOnAFieldOfTheSdk() {
        ObjectNode updatable = SAMPLES.first().deepCopy().without("Tags");
        ObjectNode all = with(SAMPLES.first(), """
                {Cluster: 'prod', ServiceName: 'web', Role: 'ecs', SchedulingStrategy: 'REPLICA', LaunchType: 'EC2',
                 DeploymentController: {Type: 'ECS'}}""");

        assertThat(SAMPLES.schema().leaves())
                .filteredOn(path -> Schema.at(all, path).isMissingNode())
                .allMatch(path -> ServiceProperties.NOT_FOR_CREATE.stream().anyMatch(own -> Schema.isUnder(path, own)));
        assertThat((Object) SdkMapping.read(
                        SdkMapping.fill(CreateServiceRequest.builder(), all).build()))
                .isEqualTo(all);
        assertThat((Object) SdkMapping.read(SdkMapping.fill(UpdateServiceRequest.builder(), updatable)
                        .build()))
                .isEqualTo(updatable);
    }
}
