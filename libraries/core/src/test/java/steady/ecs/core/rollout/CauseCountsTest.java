package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.rollout.PreparedRollout.NO_START;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.Container;
import steady.ecs.core.diagnosis.Cause;

/** ECS has failed the deployment, so every poll gives a message. */
class CauseCountsTest {
    private final PreparedRollout ecs = new PreparedRollout();

    CauseCountsTest() {
        ecs.ours.rolloutState("FAILED");
    }

    @Test
    void theMainCauseIsRememberedAfterItsTasksHaveLeftTheSample() {
        IntStream.range(0, 3).forEach(each -> ecs.exited(0, 10 + each, 7));
        ecs.pollAt(20);
        ecs.stopped.clear();
        ecs.failedToStart(20, 40, NO_START);

        assertThat(ecs.textAt(40)).contains("exit code 7 (3 tasks in 40 s, last 00000003");
    }

    @Test
    void eachContainerIsCountedApart() {
        ecs.exited(0, 10, 7);
        ecs.exited(0, 11, 7);
        ecs.exited(0, 12, 9)
                .containers(Container.builder().name("proxy").exitCode(9).build());

        assertThat(ecs.textAt(20)).startsWith("Container \"app\" keeps crashing: exit code 7 (2 tasks");
    }

    @ParameterizedTest
    @CsvSource({"1, 30, NETWORK_INTERFACE", "2, 30, EXITED", "2, 25, NETWORK_INTERFACE"})
    void aFailureToStartHasHealedOnceTwoLaterTasksHaveStarted(int crashes, int launchedAt, Cause cause) {
        IntStream.range(0, 5).forEach(each -> ecs.failedToStart(0, 25, NO_START));
        IntStream.range(0, crashes).forEach(each -> ecs.exited(launchedAt, 40, 1));

        assertThat(((Verdict.Failed) ecs.pollAt(40)).cause()).isEqualTo(cause);
    }

    @Test
    void crashesThatATaskHasOutlivedHaveHealed() {
        IntStream.range(0, 5).forEach(each -> ecs.exited(0, 10, 1));
        ecs.running(20);
        ecs.failedToStart(100, 125, NO_START);

        assertThat(((Verdict.Failed) ecs.pollAt(125)).cause()).isEqualTo(Cause.NETWORK_INTERFACE);
    }

    @Test
    void onlyTheLeadingCausesAreKept() {
        IntStream.range(0, 20)
                .forEach(each -> ecs.exited(0, each, 1)
                        .containers(Container.builder()
                                .name(each + "x".repeat(250))
                                .exitCode(1)
                                .build()));

        ecs.pollAt(20);

        assertThat(ecs.state.strikes().causes().counts())
                .hasSize(4)
                .allMatch(count -> count.key().container().length() <= 40);
    }
}
