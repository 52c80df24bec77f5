package steady.ecs.core.check.fact;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;

/**
 * One character of a {@link Text}, or one unknown part of it.
 *
 * <p>An unknown part is encoded in the string itself, so that it survives joining and substitution. It starts and ends
 * with noncharacters, which Unicode keeps for a program's own use, and its description is shifted into a private plane.
 * So it holds no character that a delimiter or a regular expression could match.
 *
 * @param content the character, or else the description: id, label and needs
 */
record Symbol(Kind kind, String content) {
    private static final char END = 0xFDEF;
    private static final int PRIVATE_PLANE = 0xF0000;
    private static final String SEPARATOR = "\0";
    private static final Pattern ENCODED =
            Pattern.compile("([\\x{FDD0}-\\x{FDD2}])([\\x{F0000}-\\x{FFFFF}]*+)\\x{FDEF}");

    /** Each kind of unknown part is encoded with a start of its own. */
    @RequiredArgsConstructor
    enum Kind {
        /** Any text, or none. */
        ANYTHING((char) 0xFDD0),
        /** Any text without a colon, a slash or a random character. */
        WORD((char) 0xFDD1),
        /** One character that AWS will choose, and that nobody can have written beforehand. */
        RANDOM((char) 0xFDD2),
        CHARACTER((char) 0);

        private final char start;

        static Kind startingWith(char start) {
            return Stream.of(values())
                    .filter(kind -> kind.start == start)
                    .findFirst()
                    .orElseThrow();
        }
    }

    static String encode(Kind kind, String id, String label, List<String> needs) {
        StringBuilder encoded = new StringBuilder().append(kind.start);
        String description = id + SEPARATOR + label + SEPARATOR + String.join(SEPARATOR, needs);
        description.chars().forEach(character -> encoded.appendCodePoint(PRIVATE_PLANE + character));
        return encoded.append(END).toString();
    }

    static boolean hasUnknownPart(String encoded) {
        return encoded.indexOf(END) >= 0 && ENCODED.matcher(encoded).find();
    }

    static List<Symbol> decode(String encoded) {
        List<Symbol> symbols = new ArrayList<>();
        Matcher part = ENCODED.matcher(encoded);
        int position = 0;
        while (part.find()) {
            addCharacters(encoded.substring(position, part.start()), symbols);
            StringBuilder description = new StringBuilder();
            part.group(2).codePoints().forEach(shifted -> description.append((char) (shifted - PRIVATE_PLANE)));
            symbols.add(new Symbol(Kind.startingWith(part.group(1).charAt(0)), description.toString()));
            position = part.end();
        }
        addCharacters(encoded.substring(position), symbols);
        return symbols;
    }

    private static void addCharacters(String text, List<Symbol> symbols) {
        text.codePoints().forEach(character -> symbols.add(new Symbol(Kind.CHARACTER, Character.toString(character))));
    }

    boolean is(String character) {
        return kind == Kind.CHARACTER && content.equals(character);
    }

    boolean hasAnyLength() {
        return kind == Kind.ANYTHING || kind == Kind.WORD;
    }

    String label() {
        return kind == Kind.CHARACTER ? content : fields().get(1);
    }

    List<String> needs() {
        return kind == Kind.CHARACTER
                ? List.of()
                : fields().stream().skip(2).filter(need -> !need.isEmpty()).toList();
    }

    private List<String> fields() {
        return List.of((content + SEPARATOR).split(SEPARATOR, -1));
    }
}
