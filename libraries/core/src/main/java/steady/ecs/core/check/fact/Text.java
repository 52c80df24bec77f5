package steady.ecs.core.check.fact;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import steady.ecs.core.check.fact.Symbol.Kind;

/**
 * Text of which parts may be unknown, such as an ARN that holds a parameter without a value. Two unknown parts with the
 * same id are the same text, so {@code ${Env}-web} equals itself and differs from {@code ${Env}-api}.
 *
 * @param encoded an ordinary string, in which an unknown part has no ordinary character. It can be joined with others,
 *     split at a delimiter or matched with a regular expression, and each piece made a text again.
 */
public record Text(String encoded) {
    public static final Text EMPTY = new Text("");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d{1,9}");

    /**
     * Text of which nothing is known. It may be empty.
     *
     * @param label what a message shows in its place
     * @param needs noun phrases for what would make it known
     */
    public static Text unknown(String id, String label, List<String> needs) {
        return new Text(Symbol.encode(Kind.ANYTHING, id, label, needs));
    }

    /** Unknown text without a colon or a slash, such as a Region. */
    public static Text unknownWord(String id, String label, List<String> needs) {
        return new Text(Symbol.encode(Kind.WORD, id, label, needs));
    }

    /** A name or id that AWS will make up. A wildcard may match it, but no text that was written beforehand does. */
    public static Text generated(String id, String label) {
        return new Text(Symbol.encode(Kind.WORD, id, label, List.of()) + randomCharacters(id, "", 1).encoded);
    }

    /** Characters that AWS will choose at random. The label stands for each. */
    public static Text randomCharacters(String id, String label, int count) {
        return new Text(Symbol.encode(Kind.RANDOM, id, label, List.of()).repeat(count));
    }

    public boolean isKnown() {
        return !Symbol.hasUnknownPart(encoded);
    }

    public Optional<String> known() {
        return isKnown() ? Optional.of(encoded) : Optional.empty();
    }

    /** Whether some part could be anything, even a delimiter. A Region or a generated name could not. */
    public boolean hasArbitraryPart() {
        return !isKnown() && symbols().stream().anyMatch(symbol -> symbol.kind() == Kind.ANYTHING);
    }

    /** Whether AWS will make up some part of it, so that a template can give it only by a reference. */
    public boolean hasGeneratedPart() {
        return symbols().stream().anyMatch(symbol -> symbol.kind() == Kind.RANDOM);
    }

    public OptionalInt wholeNumber() {
        String digits = encoded.strip();
        return WHOLE_NUMBER.matcher(digits).matches() ? OptionalInt.of(Integer.parseInt(digits)) : OptionalInt.empty();
    }

    /** What would make the text known. Nothing would for a generated name. */
    public List<String> needs() {
        return isKnown()
                ? List.of()
                : symbols().stream()
                        .flatMap(symbol -> symbol.needs().stream())
                        .distinct()
                        .toList();
    }

    /** Whether a part depends on something that its label does not name, as a choice depends on its condition. */
    boolean needsMoreThanItShows() {
        return symbols().stream()
                .anyMatch(symbol -> symbol.needs().stream()
                        .anyMatch(need -> !need.contains(symbol.label().replaceAll("^\\$\\{|}$", ""))));
    }

    public Answer is(String other) {
        return equalTo(new Text(other));
    }

    public Answer equalTo(Text other) {
        if (equals(other) || (isKnown() && other.isKnown())) {
            return Answer.of(equals(other));
        }
        return compare(other, false);
    }

    /** Whether it matches a pattern in which {@code *} stands for any text and {@code ?} for one character. */
    public Answer matches(Text pattern) {
        return pattern.encoded.equals("*") || equals(pattern) ? Answer.YES : compare(pattern, true);
    }

    private Answer compare(Text other, boolean wildcards) {
        TextComparison comparison = TextComparison.of(other, this, wildcards);
        if (comparison.isTooLong()) {
            return Answer.unknown("a shorter name or pattern");
        }
        if (!comparison.mayMatch()) {
            return Answer.NO;
        }
        return comparison.mustMatch() ? Answer.YES : Answer.unknown(new Text(encoded + other.encoded).needs());
    }

    List<Symbol> symbols() {
        return Symbol.decode(encoded);
    }

    /** The text for a message, with a label in place of each unknown part. */
    @Override
    public String toString() {
        return isKnown() ? encoded : symbols().stream().map(Symbol::label).collect(Collectors.joining());
    }
}
