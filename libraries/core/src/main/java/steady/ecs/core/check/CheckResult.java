package steady.ecs.core.check;

/** What a check found out about one thing. */
public sealed interface CheckResult {
    record Pass() implements CheckResult {}

    /** The fix is an empty string if the problem already says what to do. */
    record Fail(String problem, String fix) implements CheckResult {
        public String message() {
            return fix.isEmpty() ? problem : problem + " " + fix;
        }
    }

    record Unknown(String why) implements CheckResult {}
}
