package steady.ecs.core.check.result;

import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Place;

/** What a finding is about. Each kind of check has a table of these, from which the manual's page is generated. */
public interface CheckRule {
    /** When a mistake shows. */
    enum Effect {
        /** ECS or CloudFormation refuses the resource, even if the service has no tasks. */
        REFUSED,
        /** Tasks cannot be placed, start or become healthy. A service with a desired count of 0 still deploys. */
        TASKS_FAIL
    }

    /**
     * A row of the table.
     *
     * @param code what users see and silence, so it may not change. It is the code of the {@code Cause} that the same
     *     fault has in a deployment, if it has one.
     * @param requirement what must be true, in a sentence or two
     * @param source the address of the page that says so
     */
    record Entry(String code, Effect effect, String requirement, String source) {}

    Entry entry();

    default String code() {
        return entry().code();
    }

    /** An error if the answer is yes. The fix is empty if the problem already says what to do. */
    default CheckResult failIf(Answer broken, Place place, String problem, String fix) {
        if (broken.isUnknown()) {
            return new CheckResult.Unknown(this, place, broken.needs());
        }
        return broken.isYes() ? new CheckResult.Fail(this, place, problem, fix) : new CheckResult.Pass();
    }
}
