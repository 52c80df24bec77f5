package steady.ecs.core.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;

class DiagnosisTest {
    @ParameterizedTest
    @CsvSource({
        "EXITED,           starting|./run: Exec format error,    The image is probably built for another",
        "DEPENDENCY_UNMET, exec /run: exec format error,         The image is probably built for another",
        "OUT_OF_MEMORY,    exec /run: exec format error,         Raise the memory",
        "EXITED,           exec /run: no such file or directory, Correct EntryPoint",
        "EXITED,           exec /run: permission denied,         Make the file executable",
        "EXITED,           ready|exec /git: permission denied,   Look at the container's log.",
        "EXITED,           i/o timeout,                          Look at the container's log."
    })
    void theLogChoosesTheFixOfAnExit(Cause cause, String lines, String fix) {
        Diagnosis.LogTail tail = new Diagnosis.LogTail(List.of(lines.split("\\|")), Optional.empty());

        assertThat(diagnosis(cause, "awslogs")
                        .withLogRequested(true)
                        .withLogTail(Optional.of(tail))
                        .fix())
                .startsWith(fix);
    }

    @ParameterizedTest
    @CsvSource({
        "false, awslogs, to see it here.",
        "true,  awslogs, the container's log.",
        "true,         , the container's log.",
        "true,  splunk,  with a stream prefix is quoted here."
    })
    void logLinesIsAdvisedOnlyIfItIsNotSet(boolean requested, String driver, String ending) {
        assertThat(diagnosis(Cause.EXITED, driver).withLogRequested(requested).fix())
                .endsWith(ending);
    }

    @ParameterizedTest
    @CsvSource({"UNKNOWN, app", "IMAGE_DENIED, app", "EXITED,", "TARGET_UNHEALTHY,"})
    void aContainerIsGivenOnlyIfTheHeadlineLacksIt(Cause cause, String container) {
        assertThat(diagnosis(cause, null).containerNotInHeadline()).isEqualTo(Optional.ofNullable(container));
    }

    /** Without a log driver, the task definition is unknown. */
    private static Diagnosis diagnosis(Cause cause, String logDriver) {
        ContainerDefinition app = ContainerDefinition.builder()
                .name("app")
                .logConfiguration(logs -> logs.logDriver(logDriver)
                        .options(Map.of("awslogs-group", "/ecs/shop", "awslogs-stream-prefix", "ecs")))
                .build();
        Finding finding = Finding.ofTask(cause, "exit code 1", Instant.EPOCH, new Finding.TaskRef("abc", "app", null));
        List<ContainerDefinition> containers = logDriver == null ? List.of() : List.of(app);
        return new Diagnosis(finding, 1, Duration.ZERO, "shop:2", containers, Optional.empty());
    }
}
