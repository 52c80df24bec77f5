package steady.ecs.cli.rehearse.stack;

/** A value that one stack gives another, as a parameter, an output or an export. */
public record PassedValue(String text, Origin origin) {
    enum Origin {
        /** The templates or the user gave all of it. */
        WRITTEN,
        /** It holds a resource's id or a stand-in, so it is no error of the stack that gets it if it does not fit. */
        DERIVED,
        /** It is only a stand-in. The stack that gets it invents its own, to suit its own use. */
        STAND_IN
    }
}
