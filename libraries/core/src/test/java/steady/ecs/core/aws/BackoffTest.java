package steady.ecs.core.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.core.SimulatedAws;
import steady.ecs.simulator.scenario.ApiFaults;

class BackoffTest {
    private final List<Long> pauses = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({"1, 100", "2, 200", "5, 1600", "6, 3200", "7, 3200", "100, 3200"})
    void pausesDoubleUpToALimitAndAreJittered(int attempts, long longest) {
        Backoff backoff = new Backoff(() -> Duration.ofHours(1), pauses::add);

        for (int sample = 0; sample < 50; sample++) {
            assertThat(backoff.pauseAfter(attempts)).isTrue();
        }

        assertThat(pauses).allSatisfy(pause -> assertThat(pause).isBetween(longest / 2, longest));
        assertThat(pauses.stream().distinct()).hasSizeGreaterThan(1);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 40, 1000, 17_000})
    void pausesUseMostOfTheTimeLeftAndNeverMore(long millis) {
        Backoff backoff = new Backoff(() -> Duration.ofMillis(millis - slept()), pauses::add);

        int attempts = 1;
        while (backoff.pauseAfter(attempts)) {
            attempts++;
        }

        assertThat(slept()).isBetween(Math.max(0, millis - 3200), millis);
    }

    @Test
    void anInterruptEndsTheRetriesAndIsKept() {
        Backoff backoff = new Backoff(() -> Duration.ofHours(1), millis -> {
            throw new InterruptedException();
        });

        assertThat(backoff.pauseAfter(1)).isFalse();
        assertThat(Thread.interrupted()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"THROTTLE, true, ThrottlingException", "SERVER_ERROR, false, ServerException"})
    void aReadWithTimeForOneCallMakesItAndReportsThatCallsError(ApiFaults.Kind fault, boolean sleeps, String code) {
        try (SimulatedAws aws = new SimulatedAws()) {
            aws.account.clearCalls();
            aws.account.injectNext("DescribeClusters", 5, fault);
            AwsCalls calls = aws.callsWithin(Clients.CALL_TIMEOUT);
            if (sleeps) {
                calls.allowSleep();
            }

            assertThatThrownBy(() -> calls.ecs().cluster("prod")).hasMessageContaining(code);
            assertThat(aws.operations()).hasSize(1);
        }
    }

    private long slept() {
        return pauses.stream().mapToLong(Long::longValue).sum();
    }
}
