package steady.ecs.cli.template;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Guesses which name a misspelt one was meant to be. */
final class Suggestions {
    /** Gives -1 for names that are more than two edits apart. */
    private static final LevenshteinDistance DISTANCE = new LevenshteinDistance(2);

    /** The end of an error message that names the nearest known name, ignoring case, if one is near enough. */
    static Optional<String> advice(String name, Collection<String> known) {
        String folded = foldCase(name);
        ToIntFunction<String> edits = candidate -> DISTANCE.apply(folded, foldCase(candidate));
        return known.stream()
                .filter(candidate -> edits.applyAsInt(candidate) >= 0)
                // Of names that are equally near, prefer one with the same first letter.
                .min(Comparator.comparingInt(edits)
                        .thenComparing(candidate -> !name.regionMatches(true, 0, candidate, 0, 1)))
                .map(candidate -> "; did you mean " + candidate + "?");
    }

    /** Folds each character alone, since {@code String.toLowerCase} turns a Turkish dotted I into two. */
    private static String foldCase(String name) {
        int[] folded = name.chars()
                .map(Character::toUpperCase)
                .map(Character::toLowerCase)
                .toArray();
        return new String(folded, 0, folded.length);
    }
}
