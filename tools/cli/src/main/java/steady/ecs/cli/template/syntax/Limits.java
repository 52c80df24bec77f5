package steady.ecs.cli.template.syntax;

/** Bounds on input. None refuses a template that CloudFormation, with its limit of 1 MB, would take. */
public final class Limits {
    static final int FILE_MEGABYTES = 4;
    static final int FILE_BYTES = FILE_MEGABYTES << 20;
    private static final int NESTING = 200;

    /** CloudFormation's own quota. */
    public static final int RESOURCES = 500;

    public static void checkNesting(int depth, Span where) {
        if (depth > NESTING) {
            throw where.error("nested more than " + NESTING + " levels deep");
        }
    }

    /** Bounds a template once its aliases or loops are written out, and the text that its functions compute. */
    public static void checkExpansion(long characters, Span where, String cause) {
        if (characters > FILE_BYTES) {
            throw where.error(cause + " would expand the template past the limit of " + FILE_MEGABYTES + " MB");
        }
    }
}
