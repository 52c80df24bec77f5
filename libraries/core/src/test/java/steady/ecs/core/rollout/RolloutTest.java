package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.rollout.PreparedRollout.at;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.Service;

class RolloutTest {
    private final Service.Builder service = Service.builder()
            .taskDefinition("shop:0")
            .createdAt(at(-1000))
            .desiredCount(4)
            .deployments(deployment -> deployment
                    .id("ecs-svc/2")
                    .status("PRIMARY")
                    .taskDefinition("shop:2")
                    .createdAt(at(5))
                    .runningCount(3)
                    .rolloutState("COMPLETED"));

    @Test
    void aNewDeploymentBeginsWhenEcsCreatedIt() {
        assertThat(Rollout.of(service.build(), at(0), 4, "ecs-svc/1"))
                .isEqualTo(new Rollout("ecs-svc/2", "shop:2", at(5), at(-1000), 4, null, 0, false, null));
    }

    @Test
    void aChangeOfCountBeginsAtTheCallWithTheTasksThatAlreadyRun() {
        assertThat(Rollout.of(service.build(), at(60), 3, "ecs-svc/2"))
                .isEqualTo(new Rollout("ecs-svc/2", "shop:2", at(60), at(-1000), 4, 3, 3, true, null));
    }

    @Test
    void aServiceWithTaskSetsHasNoDeploymentToFollow() {
        service.deploymentController(controller -> controller.type("CODE_DEPLOY"))
                .deployments(List.of());

        assertThat(Rollout.of(service.build(), at(0), null, null))
                .isEqualTo(new Rollout(null, "shop:0", at(0), at(-1000), 4, null, 0, false, null));
    }

    @ParameterizedTest
    @CsvSource({"CODE_DEPLOY, false, ecs-svc/2", "EXTERNAL, false, ecs-svc/2", "EXTERNAL, true,"})
    void aServiceThatLeftTheEcsControllerKeepsItsDeploymentUntilItHasATaskSet(
            String type, boolean hasTaskSet, String id) {
        service.deploymentController(controller -> controller.type(type));
        if (hasTaskSet) {
            service.taskSets(set -> set.id("ecs-svc/7").status("PRIMARY"));
        }

        assertThat(Rollout.of(service.build(), at(60), 3, "ecs-svc/2").deploymentId())
                .isEqualTo(id);
    }

    @ParameterizedTest
    @CsvSource({
        "ecs-svc/2, 5, 3, true",
        "ecs-svc/2, 5, 4, false",
        "ecs-svc/3, 6, 3, false",
        "ecs-svc/3, 4, 3, true",
        ", 6, 3, true"
    })
    void aReadShowsARolloutIfItHasItsCountAndItsDeploymentOrALaterOne(
            String id, int beganAt, int countBefore, boolean shown) {
        Rollout rollout = new Rollout(id, "shop:2", at(beganAt), at(-1000), 6, countBefore, 0, false, null);

        assertThat(rollout.isShownBy(service.build())).isEqualTo(shown);
    }
}
