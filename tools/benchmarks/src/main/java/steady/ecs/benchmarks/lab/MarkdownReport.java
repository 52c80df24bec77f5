package steady.ecs.benchmarks.lab;

import java.io.PrintStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import lombok.RequiredArgsConstructor;

/** Prints results as Markdown, ready for docs/benchmarks.md, and remembers whether every target was reached. */
@RequiredArgsConstructor
public final class MarkdownReport {
    private final PrintStream out;
    private boolean allReached = true;

    /** Formats a time for a table, such as 2:05, or 61:30 past the hour. */
    public static String minutesAndSeconds(Duration time) {
        return "%d:%02d".formatted(time.toMinutes(), time.toSecondsPart());
    }

    public void paragraph(String text) {
        out.println(text);
        out.println();
    }

    public void table(List<String> headings, List<List<String>> rows) {
        row(headings);
        row(Collections.nCopies(headings.size(), "---"));
        rows.forEach(this::row);
        out.println();
    }

    public void target(String description, boolean reached) {
        allReached &= reached;
        paragraph((reached ? "Reached: " : "MISSED: ") + description);
    }

    public boolean allReached() {
        return allReached;
    }

    private void row(List<String> cells) {
        out.println("| " + String.join(" | ", cells) + " |");
    }
}
