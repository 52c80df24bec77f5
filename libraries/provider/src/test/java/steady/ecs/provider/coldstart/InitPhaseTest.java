package steady.ecs.provider.coldstart;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import lombok.Lombok;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class InitPhaseTest {
    private final AtomicBoolean first = new AtomicBoolean(true);
    private Duration jvmAge = Duration.ofSeconds(1);
    private int stepsDone;

    @ParameterizedTest
    @CsvSource({"500, 4", "4000, 3", "4001, 3", "6999, 1", "7000, 0", "9000, 0", "3600000, 0"})
    void noStepBeginsOnceTheJvmIsSevenSecondsOld(long ageMillis, int steps) {
        jvmAge = Duration.ofMillis(ageMillis);

        construct(this::fourStepsOfASecond);

        assertThat(stepsDone).isEqualTo(steps);
    }

    @Test
    void onlyTheFirstEntryPointWarmsUpOrHasAnInitPhase() {
        construct(this::fourStepsOfASecond);

        InitPhase second = construct(this::fourStepsOfASecond);

        assertThat(stepsDone).isEqualTo(4);
        assertThat(second.takeTimeWaited()).isZero();
    }

    static Stream<Throwable> failures() {
        return Stream.of(new IllegalStateException(), new IOException(), new NoClassDefFoundError());
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aFailedWarmUpLeavesAWorkingEntryPoint(Throwable failure) {
        InitPhase phase = construct(check -> {
            throw Lombok.sneakyThrow(failure);
        });

        assertThat(phase.takeTimeWaited()).isEqualTo(jvmAge);
    }

    @ParameterizedTest
    @CsvSource({
        "the request waited for the init phase, 1, 1, 6",
        "the init phase was too slow to warm up, 9, 0, 9",
        "Lambda initialised well ahead of the request, 1, 3, 0",
        "the jar was loaded into a long-lived JVM, 10, 0, 0"
    })
    void theFirstInvocationIsChargedFromTheJvmsStartOnlyIfItWaited(String when, int age, int gap, int charged) {
        jvmAge = Duration.ofSeconds(age);
        InitPhase phase = construct(this::fourStepsOfASecond);
        jvmAge = jvmAge.plusSeconds(gap);

        assertThat(phase.takeTimeWaited()).as(when).hasSeconds(charged);
        assertThat(phase.takeTimeWaited()).isZero();
    }

    private InitPhase construct(Consumer<Runnable> warmUp) {
        return InitPhase.warmUp(warmUp, first, () -> jvmAge);
    }

    private void fourStepsOfASecond(Runnable check) {
        for (int step = 0; step < 4; step++) {
            jvmAge = jvmAge.plusSeconds(1);
            stepsDone++;
            check.run();
        }
    }
}
