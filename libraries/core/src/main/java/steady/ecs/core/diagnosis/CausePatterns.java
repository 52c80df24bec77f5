package steady.ecs.core.diagnosis;

import java.util.Locale;

/** What the patterns of {@link Cause} share, and the form of the text that they are matched against. */
final class CausePatterns {
    static final String LOGS = "logger args|logging driver";
    static final String SECRET = "secrets? from (asm|ssm)";
    static final String PULL = "cannotpull|registry auth";
    static final String ENV_FILE = "failed to download env(ironment)? file";
    static final String EFS = "efs utils|mount\\.nfs";
    static final String EXEC = "exec: |\\bexec \\.?/|exec user process";
    static final String LAUNCH = "unable to launch instance";
    static final String NO_ROUTE =
            "i/o timeout|dial tcp|no such host|connection issue|request (context )?cancell?ed|context deadline exceeded";

    /** ECS cuts a container's reason at this length. */
    private static final int LONGEST_REASON = 1024;

    /** Matches one pattern and, anywhere after it, another. Only the first's earliest match is tried, so time is linear. */
    static String inOrder(String first, String second) {
        return "\\A(?>.*?(?:" + first + ")).*?(?:" + second + ")";
    }

    /** The text in lower case. A long one loses its middle, since ECS names what failed first and the error last. */
    static String toMatch(String text) {
        String ends = text.length() <= 2 * LONGEST_REASON
                ? text
                : text.substring(0, LONGEST_REASON) + "\n" + text.substring(text.length() - LONGEST_REASON);
        return ends.toLowerCase(Locale.ROOT);
    }
}
