package steady.ecs.core.check.fact;

import java.util.List;
import steady.ecs.core.check.fact.Symbol.Kind;

/**
 * Compares a text with another, or with a pattern, when either has unknown parts.
 *
 * @param wildcards whether {@code *} and {@code ?} in the pattern stand for any text and for one character
 */
record TextComparison(List<Symbol> pattern, List<Symbol> text, boolean wildcards) {
    /** The work grows with the product of the lengths. No ARN or name comes near this. */
    private static final long LARGEST_PRODUCT = 1 << 22;

    /** Drops the common start, since an unknown part that both have in the same position is the same text. */
    static TextComparison of(Text pattern, Text text, boolean wildcards) {
        List<Symbol> left = pattern.symbols();
        List<Symbol> right = text.symbols();
        int common = 0;
        while (common < Math.min(left.size(), right.size())
                && left.get(common).equals(right.get(common))
                && !(wildcards && left.get(common).is("*"))) {
            common++;
        }
        return new TextComparison(left.subList(common, left.size()), right.subList(common, right.size()), wildcards);
    }

    boolean isTooLong() {
        return (long) pattern.size() * text.size() > LARGEST_PRODUCT;
    }

    /** Whether they match whatever the unknown parts are. */
    boolean mustMatch() {
        return match(false);
    }

    /** Whether some values of the unknown parts make them match. */
    boolean mayMatch() {
        return match(true);
    }

    /** Entry {@code j} of a row says whether the pattern so far can match the first {@code j} symbols of the text. */
    private boolean match(boolean unknownPartsVary) {
        boolean[] row = new boolean[text.size() + 1];
        row[0] = true;
        for (int i = 0; i <= pattern.size(); i++) {
            boolean[] next = new boolean[row.length];
            for (int j = 0; j < row.length; j++) {
                if (row[j]) {
                    advance(i, j, unknownPartsVary, row, next);
                }
            }
            row = i < pattern.size() ? next : row;
        }
        return row[text.size()];
    }

    private void advance(int i, int j, boolean unknownPartsVary, boolean[] row, boolean[] next) {
        boolean inPattern = i < pattern.size();
        boolean inText = j < text.size();
        if (inPattern
                && (isWildcard(pattern.get(i), "*")
                        || (unknownPartsVary && pattern.get(i).hasAnyLength()))) {
            next[j] = true;
            if (inText && canHold(pattern.get(i), text.get(j))) {
                row[j + 1] = true;
            }
        }
        if (inText && unknownPartsVary && text.get(j).hasAnyLength()) {
            row[j + 1] = true;
            next[j] |= inPattern && canHold(text.get(j), pattern.get(i));
        }
        if (inPattern && inText) {
            next[j + 1] |= pattern.get(i).equals(text.get(j))
                    || (isWildcard(pattern.get(i), "?") && !text.get(j).hasAnyLength());
        }
    }

    private boolean isWildcard(Symbol symbol, String character) {
        return wildcards && symbol.is(character);
    }

    private static boolean canHold(Symbol part, Symbol inside) {
        return part.kind() != Kind.WORD || !(inside.kind() == Kind.RANDOM || inside.is(":") || inside.is("/"));
    }
}
