package steady.ecs.cli.watch;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;

/** Redraws a tree in place on a terminal. It changes none of the terminal's modes, so Ctrl-C leaves nothing to restore. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class LiveTree implements View {
    private static final String CLEAR_SCREEN = "\033[H\033[2J";
    private static final String CLEAR_TO_END_OF_LINE = "\033[K";
    private static final String CLEAR_BELOW = "\033[J";

    private final Terminal terminal;
    private final PrintWriter out;
    private final boolean inColour;
    private Size drawnFor;
    private int drawnLines;

    /** Empty unless a person is looking at a terminal. Some CI systems give a job one, and keep every frame in its log. */
    @SuppressWarnings("SystemConsoleNull") // The test only saves starting JLine, which also refuses a pipe.
    static Optional<View> ifOnATerminal(PrintWriter out) {
        if (System.console() == null
                || isSet("CI")
                || !isSet("TERM")
                || System.getenv("TERM").startsWith("dumb")) {
            return Optional.empty();
        }
        try {
            Terminal terminal = TerminalBuilder.builder()
                    .system(true)
                    .systemOutput(TerminalBuilder.SystemOutput.SysOut)
                    .provider(TerminalBuilder.PROP_PROVIDER_EXEC)
                    .nativeSignals(false)
                    .dumb(false)
                    .build();
            return Optional.<View>of(new LiveTree(terminal, out, !isSet("NO_COLOR")))
                    .filter(any -> terminal.getSize().getColumns() > 0);
        } catch (IOException | IllegalStateException noTerminal) {
            return Optional.empty();
        }
    }

    @Override
    public void show(List<Item> items, Instant now, Duration elapsed) {
        Size size = terminal.getSize();
        String footer = "Watching for " + elapsed.toMinutes() + ":"
                + String.format(Locale.ROOT, "%02d", elapsed.toSecondsPart());
        // The cursor rests on the row below the tree.
        List<AttributedString> lines =
                new TreeLayout(size.getColumns(), Math.max(1, size.getRows() - 1), inColour).lines(items, footer);
        StringBuilder frame = new StringBuilder();
        if (drawnLines > 0) {
            // A terminal rewraps its lines when it is resized, so it is no longer known where the tree starts.
            frame.append(size.equals(drawnFor) ? "\r\033[" + drawnLines + "A" : CLEAR_SCREEN);
        }
        lines.forEach(line -> frame.append(TreeLayout.withEscapes(line))
                .append(CLEAR_TO_END_OF_LINE)
                .append('\n'));
        out.print(frame.append(CLEAR_BELOW));
        out.flush();
        drawnFor = size;
        drawnLines = lines.size();
    }

    @Override
    public void close() {
        if (drawnLines > 0) {
            out.println();
        }
    }

    private static boolean isSet(String variable) {
        return !Objects.requireNonNullElse(System.getenv(variable), "").isEmpty();
    }
}
