package steady.ecs.benchmarks.soak;

import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.simulator.Account;

/** What the parts of one life cycle share. */
final class LifeCycleContext {
    private final AccountFixture fixture;
    private final RandomChoices random;
    private final SoakStatistics statistics;
    private final Trace trace;
    private String step = "Setting up";

    LifeCycleContext(AccountFixture fixture, RandomChoices random, SoakStatistics statistics, Trace trace) {
        this.fixture = fixture;
        this.random = random;
        this.statistics = statistics;
        this.trace = trace;
    }

    /** Names what happens next, for the totals, the trace and the report of a broken invariant. */
    void begin(String name) {
        step = name;
        statistics.count(name);
        trace.step(() -> name);
    }

    /** Lets time pass between operations: often too little for reads to catch up. */
    void pause() {
        account().advance(random.percent(50) ? random.seconds(1, 10) : random.seconds(60, 600));
    }

    /** Lets reads catch up with every write so far. */
    void waitOutStaleReads() {
        account().advance(RandomApiFaults.LONGEST_STALENESS.plusSeconds(1));
    }

    String step() {
        return step;
    }

    AccountFixture fixture() {
        return fixture;
    }

    Account account() {
        return fixture.account();
    }

    RandomChoices random() {
        return random;
    }

    SoakStatistics statistics() {
        return statistics;
    }

    Trace trace() {
        return trace;
    }
}
