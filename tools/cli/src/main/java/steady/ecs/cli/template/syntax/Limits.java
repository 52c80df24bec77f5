package steady.ecs.cli.template.syntax;

/** Bounds on input. None refuses a template that CloudFormation, with its limit of 1 MB, would take. */
public final class Limits {
    static final int FILE_MEGABYTES = 4;
    static final int FILE_BYTES = FILE_MEGABYTES << 20;
    static final int NESTING = 200;

    /** Characters in a template once its aliases or loops are written out, and in any one computed value. */
    static final int EXPANDED_CHARACTERS = FILE_BYTES;

    /** CloudFormation's own quota. */
    public static final int RESOURCES = 500;

    public static void checkNesting(int depth, Span where) {
        if (depth > NESTING) {
            throw where.error("nested more than " + NESTING + " levels deep");
        }
    }

    public static void checkExpansion(long characters, Span where, String cause) {
        if (characters > EXPANDED_CHARACTERS) {
            throw where.error(cause + " would expand the template past the limit of " + FILE_MEGABYTES + " MB");
        }
    }
}
