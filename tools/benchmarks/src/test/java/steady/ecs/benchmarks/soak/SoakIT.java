package steady.ecs.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.Installation;

/** Runs a few of the soak's seeds, and checks that each invariant catches handlers that break it. */
class SoakIT {
    /** Seeds 5 to 8 include a cancelled update, a doomed update and a doomed create. */
    private static final SeedRange SEEDS =
            Boolean.getBoolean("steady.thorough") ? new SeedRange(1, 30) : new SeedRange(5, 8);

    @AutoClose
    private static final TestEnvironment ENVIRONMENT = new TestEnvironment(Installation.locate());

    @AutoClose
    private static final SoakWorker WORKER = new SoakWorker(Installation.locate(), ENVIRONMENT);

    @Test
    void lifeCyclesHoldEveryInvariantUnderApiFaults() {
        SoakStatistics statistics = new SoakStatistics();

        assertThat(violations(statistics, LifeCycle.Interceptor.NONE)).isEmpty();
        assertThat(statistics.rows())
                .extracting(row -> row.get(0))
                .contains(
                        "Calls that drew lost reply",
                        "Calls that drew stale read",
                        "Calls that drew hung call",
                        "Invocations delivered twice",
                        "Service updates, doomed and rolled back",
                        "Service updates, cancelled and rolled back");
    }

    @Test
    void aCreateThatIsCancelledAfterOneRefusedAndOneAcceptedDeliveryLeavesNothing() {
        List<String> lines = new ArrayList<>();

        assertThat(LifeCycle.run(
                        WORKER, 14_122, new SoakStatistics(), Optional.of(lines::add), LifeCycle.Interceptor.NONE))
                .isEmpty();
        assertThat(String.join("\n", lines))
                .containsSubsequence(
                        "refused in one delivery", "-> InvalidParameterException", "CreateService", "DeleteService");
    }

    /** In this seed a cluster's rollback is delivered twice, and the second delivery reads the strategy that the first replaced. */
    @Test
    void aStaleStrategyIsNotSentBack() {
        assertThat(LifeCycle.run(WORKER, 23_982, new SoakStatistics(), Optional.empty(), LifeCycle.Interceptor.NONE))
                .isEmpty();
    }

    @Test
    void aSeedReplaysTheSameTrace() {
        assertThat(traceOf(7))
                .isEqualTo(traceOf(7))
                .isNotEqualTo(traceOf(8))
                .anyMatch(line -> line.contains("CreateService"));
    }

    @ParameterizedTest
    @EnumSource
    void anInvariantCatchesHandlersThatBreakIt(Invariant invariant) {
        assertThat(violations(new SoakStatistics(), BrokenHandlers.of(invariant))
                        .findFirst())
                .map(LifeCycle.Violation::invariant)
                .contains(invariant);
    }

    private static Stream<LifeCycle.Violation> violations(
            SoakStatistics statistics, LifeCycle.Interceptor interceptor) {
        return LongStream.rangeClosed(SEEDS.first(), SEEDS.last())
                .mapToObj(seed -> LifeCycle.run(WORKER, seed, statistics, Optional.empty(), interceptor))
                .flatMap(Optional::stream);
    }

    /** Leaves out the handlers' log, because its request ids are numbered across all accounts and differ each time. */
    private static List<String> traceOf(long seed) {
        List<String> lines = new ArrayList<>();
        LifeCycle.run(WORKER, seed, new SoakStatistics(), Optional.of(lines::add), LifeCycle.Interceptor.NONE);
        return lines.stream().filter(line -> !line.contains(" log ")).toList();
    }
}
