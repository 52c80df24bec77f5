package steady.ecs.core.check.rules;

import java.util.Collection;
import java.util.List;

/** Wording that several checks share. */
final class Phrases {
    private static final int MOST_LISTED = 3;

    private Phrases() {}

    /** Gives "a, b and c", or for a long list its start and a count. Repeats are left out. */
    static String listed(Collection<String> items) {
        List<String> all = items.stream().distinct().toList();
        if (all.size() > MOST_LISTED + 1) {
            return String.join(", ", all.subList(0, MOST_LISTED)) + " and " + (all.size() - MOST_LISTED) + " more";
        }
        int last = all.size() - 1;
        return last == 0 ? all.get(0) : String.join(", ", all.subList(0, last)) + " and " + all.get(last);
    }
}
