package steady.ecs.core.check;

import lombok.With;

/** What a check found out about one thing. */
public sealed interface CheckResult {
    record Pass() implements CheckResult {}

    /** The fix is an empty string if the problem already says what to do. */
    record Fail(String problem, String fix, @With Doubt doubt) implements CheckResult {
        public Fail(String problem, String fix) {
            this(problem, fix, Doubt.NONE);
        }

        public String message() {
            return fix.isEmpty() ? problem : problem + " " + fix;
        }
    }

    /** Why a later look might not find the same failure. */
    enum Doubt {
        NONE,
        /** ECS's reads may not show a recent write yet. */
        STALE_READ,
        /** ECR may still be replicating the image from another registry. */
        REPLICATION
    }

    record Unknown(String why) implements CheckResult {}
}
