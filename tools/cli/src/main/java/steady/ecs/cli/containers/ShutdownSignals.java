package steady.ecs.cli.containers;

import java.util.List;

/** The signals that end the JVM: Ctrl-C, a plain {@code kill}, and the closing of the terminal. */
final class ShutdownSignals {
    private static final List<String> NAMES = List.of("INT", "TERM", "HUP");

    private ShutdownSignals() {}

    /**
     * Makes this process ignore them until it ends. A process that it starts then ignores them from its first moment,
     * which a handler that does nothing would not achieve.
     */
    static void ignore() {
        try {
            // Java has no other way to do this, and javac's warning about naming these classes cannot be suppressed.
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            for (String name : NAMES) {
                signal.getMethod("handle", signal, handler)
                        .invoke(
                                null,
                                signal.getConstructor(String.class).newInstance(name),
                                handler.getField("SIG_IGN").get(null));
            }
        } catch (ReflectiveOperationException e) {
            // A JVM that is run with -Xrs refuses. The caller's work must still be done.
            return;
        }
    }
}
