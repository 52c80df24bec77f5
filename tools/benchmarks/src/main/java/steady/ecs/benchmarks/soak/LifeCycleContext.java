package steady.ecs.benchmarks.soak;

import java.time.Duration;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.simulator.Account;

/** What the parts of one life cycle share. */
record LifeCycleContext(
        AccountFixture fixture,
        RandomChoices random,
        RandomApiFaults apiFaults,
        SoakStatistics statistics,
        Trace trace) {

    /** Names the step that starts now, for the statistics, the trace and the report of a broken invariant. */
    void begin(String step) {
        statistics.count(step);
        trace.begin(step);
    }

    /**
     * Registers a revision for a template, 5 s before the service's operation begins. A missing revision must fail within
     * 5 min, so no handler could wait for one that stayed hidden for the whole of them.
     */
    String newRevision() {
        String revision = fixture.newRevision();
        account().advance(Duration.ofSeconds(5));
        return revision;
    }

    /** Lets time pass between operations. Half of the pauses are so short that reads can still be stale. */
    void pause() {
        account().advance(random.percent(50) ? random.seconds(1, 10) : random.seconds(60, 600));
    }

    /** Lets enough time pass that every read shows every write so far. */
    void waitOutStaleReads() {
        account().advance(apiFaults.longestStaleness().plusSeconds(1));
    }

    Account account() {
        return fixture.account();
    }
}
