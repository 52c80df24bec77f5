package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import steady.ecs.simulator.cloudformation.Operation;

/** Updates of the properties that no read shows, where a new deployment is no proof that our write arrived. */
class WriteOnlyPropertiesTest {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    static Stream<String> changes() {
        return Stream.of(
                "GatewayConnectors: [{PortName: 'http'}]",
                "Monitoring: {MetricConfigurations: [{MetricNames: ['CPUUtilization'], ResolutionSeconds: 20}]}");
    }

    @ParameterizedTest
    @MethodSource("changes")
    void theChangeIsSentAlthoughSomeoneDeploysJustBeforeIt(String change) {
        fixture.running("");
        Operation update = fixture.web.startUpdate(fargate(change));
        update.step();
        fixture.ecs.advance(Duration.ofSeconds(2));
        fixture.outOfBand("forceNewDeployment: true");

        succeeded(update.run());

        assertThat(fixture.calls("UpdateService")).hasSize(1);
    }

    @ParameterizedTest
    @MethodSource("changes")
    void anUpdateThatIsDeliveredTwiceStartsOneRollout(String change) {
        fixture.running("");

        succeeded(fixture.web.startUpdate(fargate(change)).deliveringTwice(1, 1).run());

        assertThat(fixture.ecs.rollouts("web")).hasSize(2);
    }
}
