package steady.ecs.core.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.SimulatedAws.WEB;

import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import steady.ecs.core.SimulatedAws;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.simulator.scenario.ApiFaults;

/** Finding a deployment in the service deployment API. */
class ServiceDeploymentLookUpTest {
    @AutoClose
    private final SimulatedAws aws = new SimulatedAws();

    private final EcsReader ecs = aws.calls.ecs();

    ServiceDeploymentLookUpTest() {
        aws.register("registry.example.com/shop:v1");
        aws.createService();
    }

    @Test
    void aRecordIsFoundOnShortPagesInTheMiddleOfALongHistory() {
        deployOften();
        TaskGroup ours = primary();
        deployOften();
        aws.account.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.SHORT_PAGE, 0.5));

        assertThat(ecs.serviceDeploymentArn(WEB, ours.id(), ours.createdAt())
                        .flatMap(ecs::serviceDeployment)
                        .orElseThrow()
                        .targetServiceRevision()
                        .arn())
                .endsWith(ours.id().substring("ecs-svc".length()));
    }

    @Test
    void aDeploymentThatIsTooOldForTheFilterIsLookedForWithoutIt() {
        aws.account.advance(Duration.ofDays(100));
        TaskGroup old = primary();

        ecs.serviceDeploymentArn(WEB, old.id(), old.createdAt());

        assertThat(aws.account.calls().get(1).request().has("createdAt")).isFalse();
    }

    private void deployOften() {
        for (int i = 0; i < 400; i++) {
            aws.account.advance(Duration.ofMinutes(10));
            aws.call("UpdateService", "{'cluster': 'prod', 'service': 'web', 'forceNewDeployment': true}");
        }
    }

    private TaskGroup primary() {
        return TaskGroup.primaryOf(ecs.service(WEB).orElseThrow()).orElseThrow();
    }
}
