package steady.ecs.cli.support;

/** The command's exit codes, other than 0 for success. */
public final class ExitCode {
    /** The deployment or registration failed. */
    public static final int FAILED = 1;
    /** A {@link BadInputException}, such as output that cannot be written, or a wrong argument. */
    public static final int BAD_INPUT = 2;
    /** A deployment has neither converged nor failed. */
    public static final int NO_VERDICT = 3;

    /** A defect in Steady itself. It has its own code so that scripts do not take it for a failed deployment. */
    public static final int INTERNAL_ERROR = 70;
}
