package steady.ecs.cli.support;

/** Makes text from a template safe to print on one line of a terminal or of a CI log. */
public final class PlainText {
    /** Writes out control characters, and breaks up the marks that start a command in GitHub's and Azure's logs. */
    public static String of(String text) {
        StringBuilder plain = new StringBuilder();
        text.codePoints().forEach(character -> plain.append(visible(character)));
        return plain.toString().replace("##[", "##\\[").replace("##vso[", "##vso\\[");
    }

    private static String visible(int character) {
        return switch (Character.getType(character)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR,
                    Character.SURROGATE -> character == '\n' ? "\\n" : "\\u%04X".formatted(character);
            default -> Character.toString(character);
        };
    }
}
