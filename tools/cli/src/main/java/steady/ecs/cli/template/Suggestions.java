package steady.ecs.cli.template;

import java.util.Collection;
import java.util.Optional;

/** Guesses which name was meant. */
public final class Suggestions {
    private Suggestions() {}

    /** An ending for a complaint about {@code name}, if it is a slip for one that is known. */
    public static Optional<String> advice(String name, Collection<String> known) {
        return known.stream()
                .filter(candidate -> isSlip(name, candidate))
                .findFirst()
                .map(candidate -> "; did you mean " + candidate + "?");
    }

    /** Whether two names differ only in case, or in one spot of at most two letters. */
    private static boolean isSlip(String a, String b) {
        int shorter = Math.min(a.length(), b.length());
        int head = 0;
        while (head < shorter && a.regionMatches(true, head, b, head, 1)) {
            head++;
        }
        int tail = 0;
        while (head + tail < shorter && a.regionMatches(true, a.length() - 1 - tail, b, b.length() - 1 - tail, 1)) {
            tail++;
        }
        return Math.max(a.length(), b.length()) - head - tail <= 2;
    }
}
