package steady.ecs.benchmarks.verdict;

import java.util.Locale;
import steady.ecs.benchmarks.lab.Lab;
import steady.ecs.benchmarks.lab.Shop;
import steady.ecs.simulator.scenario.Fault;

/** One judge's ruling on one rollout with a fault. */
record Trial(Fault fault, Shop.Change change, Judge judge, Judge.Ruling ruling, String cause) {
    private static final int TASKS = 2;

    /** Every judge gets an account of its own with the same seed. */
    static Trial run(Lab lab, Fault fault, Shop.Change change, Judge judge) {
        try (Shop shop = new Shop(lab.newSite(1), change, TASKS)) {
            shop.account().inject(fault, shop.revision());
            String cause = shop.account().expectedInMessage(fault, shop.revision());
            return new Trial(fault, change, judge, judge.rule(lab, shop), cause);
        }
    }

    boolean isRight() {
        return ruling.outcome() == (fault.doomed() ? Judge.Ruling.Outcome.FAILED : Judge.Ruling.Outcome.SUCCEEDED);
    }

    boolean isUndecided() {
        return ruling.outcome() == Judge.Ruling.Outcome.NONE;
    }

    boolean isWrong() {
        return !isRight() && !isUndecided();
    }

    boolean namesCause() {
        return fault.doomed()
                && isRight()
                && ruling.message().toLowerCase(Locale.ROOT).contains(cause.toLowerCase(Locale.ROOT));
    }

    boolean beats(Trial other) {
        return isRight() && ruling.time().toSeconds() < other.ruling.time().toSeconds();
    }
}
