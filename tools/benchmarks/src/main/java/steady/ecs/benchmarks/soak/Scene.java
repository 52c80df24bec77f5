package steady.ecs.benchmarks.soak;

import steady.ecs.benchmarks.lab.Site;
import steady.ecs.simulator.Account;

/** What the parts of one life cycle share. */
final class Scene {
    private final Site site;
    private final Dice dice;
    private final Totals totals;
    private final Trace trace;
    private String act = "Setting up";

    Scene(Site site, Dice dice, Totals totals, Trace trace) {
        this.site = site;
        this.dice = dice;
        this.totals = totals;
        this.trace = trace;
    }

    /** Names what happens next, for the totals, the trace and the report of a broken invariant. */
    void begin(String name) {
        act = name;
        totals.count(name);
        trace.step(() -> name);
    }

    /** Lets time pass between operations: often too little for reads to catch up. */
    void pause() {
        account().advance(dice.percent(50) ? dice.seconds(1, 10) : dice.seconds(60, 600));
    }

    /** Lets reads catch up with every write so far. */
    void outwaitStaleReads() {
        account().advance(BadDay.LONGEST_STALENESS.plusSeconds(1));
    }

    String act() {
        return act;
    }

    Site site() {
        return site;
    }

    Account account() {
        return site.account();
    }

    Dice dice() {
        return dice;
    }

    Totals totals() {
        return totals;
    }

    Trace trace() {
        return trace;
    }
}
