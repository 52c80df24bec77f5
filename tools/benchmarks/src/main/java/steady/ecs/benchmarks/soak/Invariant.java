package steady.ecs.benchmarks.soak;

import java.util.function.Supplier;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** What must hold in every life cycle. */
@RequiredArgsConstructor
enum Invariant {
    SOUND_SUCCEEDS("A sound operation succeeds"),
    DOOMED_FAILS("A doomed operation fails"),
    FAILS_EARLY("A doomed operation fails within an hour"),
    CAUSE_NAMED("A failure names its cause, unless the tasks could not be seen for a minute"),
    RIGHT_STATE("After a success, ECS and a read match the template"),
    HEALTHY("After a success, the template's tasks run and no others, and ECS has not failed their deployment"),
    ROLLBACK_SUCCEEDS("A rollback succeeds"),
    ONE_RESOURCE("No second resource"),
    ONE_ROLLOUT("No second rollout, and none where none is needed"),
    ONE_PRE_DEPLOY_RUN("No second run of a pre-deploy task, and none in a rollback or where none is needed"),
    PRE_DEPLOY_FIRST(
            "No task of a new revision starts, and no operation succeeds, before its pre-deploy task has succeeded"),
    PRE_DEPLOY_FINISHES("Only a time-out or a delete stops a pre-deploy task"),
    NOTHING_LEAKED("A delete leaves no task or resource"),
    STRANGER_UNTOUCHED("No stranger's resource is changed or claimed"),
    ROLE_ALLOWS("A role with a cluster prefix allows every call that the handlers make"),
    ROLE_CONFINES("That role denies each of those calls in another cluster"),
    IDENTIFIER_KEPT("No identifier is lost"),
    IDENTIFIED_AT_ONCE("Every IN_PROGRESS reply of a create has the identifiers"),
    SMALL_CONTEXT("Every callback context is under 8 KB"),
    NO_CREDENTIAL("No credential is in a reply or a log"),
    IN_TIME("No invocation passes its time limit");

    /** Ends the life cycle, because later checks would be unreliable once an invariant is broken. */
    static final class Broken extends RuntimeException {
        private static final long serialVersionUID = 1L;

        @Getter
        private final Invariant invariant;

        private Broken(Invariant invariant, String evidence) {
            super(evidence, null, false, false);
            this.invariant = invariant;
        }
    }

    @Getter
    private final String statement;

    void require(boolean holds, Supplier<String> evidence) {
        if (!holds) {
            throw new Broken(this, evidence.get());
        }
    }

    void requireEqual(String what, Object actual, Object expected) {
        require(actual.equals(expected), () -> what + ": " + actual + " instead of " + expected);
    }
}
