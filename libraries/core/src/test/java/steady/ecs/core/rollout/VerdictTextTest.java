package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import steady.ecs.core.diagnosis.Diagnosis;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Text;

class VerdictTextTest {
    private static final String CRASH =
            "Container \"app\" keeps crashing: exit code 1 (task 00000001; ECS ended the deployment: Failed";

    private final PreparedRollout ecs = new PreparedRollout();

    VerdictTextTest() {
        ecs.ours.rolloutState("FAILED").rolloutStateReason("Failed");
    }

    @ParameterizedTest
    @CsvSource({
        "awslogs, ecs, '; logs /ecs/shop, stream ecs/app/00000001ffff).'",
        "awslogs, , '; logs /ecs/shop).'",
        "splunk, ecs, )."
    })
    void aCrashSaysWhereItsLogIs(String driver, String prefix, String ending) {
        ecs.definition(
                container("proxy", "awslogs", "/ecs/proxy", "ecs"), container("app", driver, "/ecs/shop", prefix));
        ecs.exited(0, 5, 1);

        assertThat(ecs.textAt(10)).startsWith(CRASH + ending);
    }

    @Test
    void aMissingLogGroupIsOneOfThoseInTheTaskDefinition() {
        ecs.definition(
                container("a", "awslogs", "/one", null),
                container("b", "awslogs", "/two", null),
                container("c", "awslogs", "/one", null));
        ecs.failedToStart(0, 5, "The log group does not exist")
                .containers(Container.builder().name("a").build());

        assertThat(ecs.textAt(10))
                .startsWith("Log group /one or /two does not exist")
                .doesNotContain("logs /one")
                .endsWith("in task definition shop:2.");
    }

    @ParameterizedTest
    @CsvSource({
        "b:1, , Image b:1 does",
        "c:1, , Image of task definition shop:2 does",
        "c:1, $1{image}, Image $1{image} does"
    })
    void anImageIsTheContainersElseOneThatEcsNames(String inReason, String ofContainer, String start) {
        ecs.definition(container("a", "none", "", null), container("b", "none", "", null));
        ecs.failedToStart(0, 5, "CannotPullContainerError: " + inReason + " not found")
                .containers(Container.builder().image(ofContainer).build());

        assertThat(ecs.textAt(10)).startsWith(start);
    }

    @Test
    void anUnknownContainerIsLeftOut() {
        ecs.stoppedAfterRunning(0, 5, "OutOfMemoryError");

        assertThat(ecs.textAt(10)).startsWith("Container keeps crashing: out of memory");
    }

    @ParameterizedTest
    @CsvSource({"Task failed ELB health checks, true", "OutOfMemoryError, false"})
    void onlyAnUnhealthyTargetGetsTheLoadBalancersReason(String stoppedReason, boolean quoted) {
        ecs.event(4, "(service web) (port 80) is unhealthy in (target-group a) due to (reason Request timed out).");
        ecs.event(5, PreparedRollout.NO_INSTANCES);
        ecs.stoppedAfterRunning(0, 5, stoppedReason);

        assertThat(ecs.textAt(10).contains("; Request timed out).")).isEqualTo(quoted);
    }

    @Test
    void aLogTailKeepsTheLastLinesThatFit() {
        String message = "m".repeat(Text.MESSAGE_LIMIT - 6 - 53);
        List<String> lines = List.of("first", "a".repeat(25), "b".repeat(30));

        assertThat(LogTailText.after(message, new Diagnosis.LogTail(lines, Optional.empty())))
                .isEqualTo(" Log: " + "a".repeat(17) + "... | " + "b".repeat(30));
        assertThat(LogTailText.fitsAfter("m".repeat(974))).isTrue();
        assertThat(LogTailText.fitsAfter("m".repeat(975))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "Fatal, , Log: Fatal",
        ", , The log is empty.",
        ", AccessDenied, The log could not be read (AccessDenied)."
    })
    void aLogTailOrItsAbsenceEndsTheMessage(String line, String error, String ending) {
        ecs.exited(0, 5, 1);
        Verdict.Failed failed = (Verdict.Failed) ecs.pollAt(10);
        Diagnosis.LogTail tail = new Diagnosis.LogTail(Stream.ofNullable(line).toList(), Optional.ofNullable(error));

        String text = VerdictText.of(
                failed.withDiagnosis(failed.diagnosis().map(diagnosis -> diagnosis.withLogTail(Optional.of(tail)))));

        assertThat(VerdictText.hasRoomForLog(failed)).isTrue();
        assertThat(text).startsWith(CRASH).endsWith("Look at the container's log. " + ending);
    }

    @ParameterizedTest
    @CsvSource({"true, and another has taken its name.", "false, by something other than this stack."})
    void aDeletedServiceIsNamedWithItsCluster(boolean nameWasReused, String ending) {
        assertThat(VerdictText.of(new Verdict.ServiceDeleted(new ServiceRef("prod", "web"), nameWasReused)))
                .isEqualTo("Service web in cluster prod was deleted during the rollout, " + ending);
    }

    private static ContainerDefinition container(String name, String driver, String group, String prefix) {
        Map<String, String> options = prefix == null
                ? Map.of("awslogs-group", group)
                : Map.of("awslogs-group", group, "awslogs-stream-prefix", prefix);
        return ContainerDefinition.builder()
                .name(name)
                .image(name + ":1")
                .logConfiguration(logs -> logs.logDriver(driver).options(options))
                .build();
    }

    @Test
    void aReasonThatIsOneContainersNamesThatContainerWhateverItsCause() {
        ecs.failedToStart(0, 5, "Task failed to start")
                .containers(
                        Container.builder().name("app").build(),
                        Container.builder().name("metrics").reason("FluxError").build());

        assertThat(ecs.textAt(10)).startsWith("Tasks keep failing: FluxError").contains("(container \"metrics\"; task");
    }
}
