package steady.ecs.core.check.result;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import lombok.With;
import steady.ecs.core.check.fact.Place;

/** What a check found out about one thing. */
public sealed interface CheckResult {
    record Pass() implements CheckResult {}

    /**
     * A mistake that is proved, or likely.
     *
     * @param place the thing to fix
     * @param fix empty if the problem already says what to do
     */
    @With
    record Fail(
            CheckRule rule,
            Severity severity,
            Place place,
            String problem,
            String fix,
            Doubt doubt,
            Optional<Symptom> symptom)
            implements CheckResult {
        public Fail(CheckRule rule, Place place, String problem, String fix) {
            this(rule, Severity.ERROR, place, problem, fix, Doubt.NONE, Optional.empty());
        }

        public String message() {
            return fix.isEmpty() ? problem : problem + " " + fix;
        }
    }

    /** Each need is a noun phrase for something that would settle the check. */
    record Unknown(CheckRule rule, Place place, List<String> needs) implements CheckResult {}

    enum Severity {
        /** It cannot work, or is a race that is nearly always lost. */
        ERROR,
        /** It is probably wrong, but may work. */
        WARNING
    }

    /** Why a later look might not find the same failure. */
    enum Doubt {
        NONE,
        /** ECS's reads may not show a recent write yet. */
        STALE_READ,
        /** ECR may still be replicating the image from another registry. */
        REPLICATION
    }

    default CheckResult mapFail(UnaryOperator<Fail> change) {
        return this instanceof Fail fail ? change.apply(fail) : this;
    }

    default CheckResult asWarning() {
        return warningIf(true);
    }

    default CheckResult warningIf(boolean mayWork) {
        return mayWork ? mapFail(fail -> fail.withSeverity(Severity.WARNING)) : this;
    }

    default CheckResult shownAs(Symptom symptom) {
        return mapFail(fail -> fail.withSymptom(Optional.of(symptom)));
    }
}
