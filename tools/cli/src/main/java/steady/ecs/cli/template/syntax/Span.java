package steady.ecs.cli.template.syntax;

import steady.ecs.cli.support.BadInputException;

/**
 * Where something was written.
 *
 * @param start offset of its first character in {@link Source#text()}
 * @param end offset just past its last character
 */
public record Span(String file, int line, int start, int end) {
    /** The place of a node that no file holds. */
    public static final Span GENERATED = new Span("(generated)", 0, 0, 0);

    static Span ofLine(String file, int line) {
        return new Span(file, line, 0, 0);
    }

    /** An error that names this file and line. */
    public BadInputException error(String cause) {
        return new BadInputException(this + ": " + cause);
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}
