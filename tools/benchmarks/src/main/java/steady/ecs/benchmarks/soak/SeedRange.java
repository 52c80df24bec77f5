package steady.ecs.benchmarks.soak;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import steady.ecs.cli.support.BadInputException;

/** The seeds of the life cycles to run, both ends included. */
record SeedRange(long first, long last) {
    static final String VARIABLE = "SOAK_SEEDS";
    static final SeedRange ALL = new SeedRange(1, 10_000);

    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    static SeedRange parse(String text) {
        Matcher range = RANGE.matcher(text);
        if (range.matches()) {
            long first = Long.parseLong(range.group(1));
            long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
            if (first <= last) {
                return new SeedRange(first, last);
            }
        }
        throw new BadInputException(
                VARIABLE + " must be a seed such as 42 or a rising range such as 1-500, not '" + text + "'.");
    }

    long count() {
        return last - first + 1;
    }
}
