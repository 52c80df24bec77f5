package steady.ecs.cli.watch;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.support.JsonText;
import steady.ecs.cli.support.PlainText;

/** Prints a line, of text or of JSON, for each item that is new or has changed. */
@RequiredArgsConstructor
final class ChangeLines implements View {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** A countdown differs at every poll, so it does not count as a change. */
    private static final Pattern COUNTDOWN = Pattern.compile("for another \\d+ (s|min)");

    private final PrintWriter out;
    private final boolean asJson;

    /** The state of each item when it was last printed. */
    private final Map<List<Object>, String> printed = new HashMap<>();

    private boolean hasPrinted;

    /** What is in a service comes before the service itself, whose state sums it up. */
    @Override
    public void show(List<Item> items, Instant now, Duration elapsed) {
        for (Item top : items) {
            Stream.concat(top.withDescendants().skip(1), Stream.of(top)).forEach(item -> {
                String state = COUNTDOWN.matcher(item.state()).replaceAll("");
                if (!state.equals(printed.put(List.of(top.id(), item.kind(), item.id()), state))) {
                    out.println(asJson ? json(top, item, now) : text(top, item, now));
                    hasPrinted = true;
                }
            });
        }
    }

    @Override
    public void close() {
        if (hasPrinted && !asJson) {
            out.println();
        }
    }

    private static String text(Item top, Item item, Instant now) {
        return PlainText.of(TIME.format(now) + "  " + top.label() + (item.equals(top) ? "" : "  " + item.label()) + ": "
                + item.state());
    }

    private static String json(Item top, Item item, Instant now) {
        return JsonText.onOneLine(JsonNodeFactory.instance
                .objectNode()
                .put("time", now.truncatedTo(ChronoUnit.SECONDS).toString())
                .put("service", top.kind() == Item.Kind.SERVICE ? top.label() : null)
                .put("kind", item.kind().word())
                .put("id", item.id())
                .put("message", item.label() + ": " + item.state()));
    }
}
