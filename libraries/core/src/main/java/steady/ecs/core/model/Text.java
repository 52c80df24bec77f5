package steady.ecs.core.model;

import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** Formats the numbers, lists and quotations in messages. */
public final class Text {
    /** The longest message that Steady gives, which is as much as a stack event shows. */
    public static final int MESSAGE_LIMIT = 1000;

    private static final int MOST_NAMED = 5;
    private static final Pattern GAPS = Pattern.compile("[\\s\\p{Cntrl}]+");

    /** The text on one line, cut to the limit with an ellipsis. */
    public static String clip(String text, int limit) {
        String line = GAPS.matcher(text).replaceAll(" ").strip();
        if (line.length() <= limit) {
            return line;
        }
        int end = limit - 3;
        return line.substring(0, Character.isLowSurrogate(line.charAt(end)) ? end - 1 : end) + "...";
    }

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    public static String duration(Duration duration) {
        long seconds = Math.max(0, duration.toSeconds());
        return seconds < 120 ? seconds + " s" : Math.round(seconds / 60.0) + " min";
    }

    /** The first few names, and how many more there are. */
    public static String some(List<String> names) {
        String first = String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMED)));
        return names.size() > MOST_NAMED ? first + " and " + (names.size() - MOST_NAMED) + " more" : first;
    }
}
