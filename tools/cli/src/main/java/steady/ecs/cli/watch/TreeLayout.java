package steady.ecs.cli.watch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;
import steady.ecs.cli.support.PlainText;
import steady.ecs.core.model.TargetGroups;

/** Lays items out as a tree that fits a window. What needs attention is kept when the rest is left out. */
record TreeLayout(int columns, int rows, boolean inColour) {
    /** The turn of what is in a service that has converged beside others. */
    private static final int LAST_TURN = 1000;

    /**
     * An item that could be given a row.
     *
     * @param turn how many of the same health come before it or its parent, so that failures do not crowd out the rest
     */
    private record Candidate(Item item, int depth, int turn) {}

    List<AttributedString> lines(List<Item> all, String footer) {
        List<Item> items = all.stream().map(TreeLayout::withLatestEventOnly).toList();
        Set<Item> shown = mostUrgent(items, Math.max(1, rows - 1));
        List<AttributedString> lines = new ArrayList<>();
        items.stream().filter(shown::contains).forEach(item -> draw(item, "", "", shown, lines));
        long leftOut = items.stream().flatMap(Item::withDescendants).count() - shown.size();
        lines.add(faint(footer + (leftOut == 0 ? "" : ", " + leftOut + " not shown")));
        return lines.stream().limit(rows).map(this::cut).toList();
    }

    /** JLine's own conversion would replace the branches with ASCII. */
    static String withEscapes(AttributedString line) {
        StringBuilder text = new StringBuilder();
        for (int start = 0; start < line.length(); start = line.runLimit(start)) {
            AttributedStyle style = line.styleAt(start);
            String run = line.toString().substring(start, line.runLimit(start));
            text.append(style.equals(AttributedStyle.DEFAULT) ? run : "\033[" + style.toAnsi() + "m" + run + "\033[0m");
        }
        return text.toString();
    }

    /** Every service gets a row before anything in one does, and no item is shown without its parent. */
    private static Set<Item> mostUrgent(List<Item> items, int count) {
        Queue<Candidate> next = new PriorityQueue<>(Comparator.comparing((Candidate each) -> each.depth() > 0)
                .thenComparing(each -> each.depth() > 0 ? each.turn() : 0)
                .thenComparing(Candidate::depth)
                .thenComparing(each -> each.item().health())
                .thenComparing(Candidate::turn));
        offer(items, 0, 0, next);
        Set<Item> chosen = Collections.newSetFromMap(new IdentityHashMap<>());
        while (chosen.size() < count && !next.isEmpty()) {
            Candidate best = next.remove();
            chosen.add(best.item());
            boolean isDone = best.depth() == 0 && best.item().health() == Item.Health.GOOD && items.size() > 1;
            offer(best.item().children(), best.depth() + 1, isDone ? LAST_TURN : best.turn(), next);
        }
        return chosen;
    }

    private static void offer(List<Item> siblings, int depth, int parentsTurn, Queue<Candidate> candidates) {
        Map<Item.Health, Integer> turns = new EnumMap<>(Map.of(Item.Health.PAST, 1));
        siblings.forEach(item -> candidates.add(
                new Candidate(item, depth, parentsTurn + turns.merge(item.health(), 1, Integer::sum) - 1)));
    }

    private void draw(Item item, String branch, String indent, Set<Item> shown, List<AttributedString> lines) {
        lines.add(line(branch, item));
        List<Item> children = item.children().stream().filter(shown::contains).toList();
        for (int i = 0; i < children.size(); i++) {
            boolean isLast = i == children.size() - 1;
            draw(children.get(i), indent + (isLast ? "└─ " : "├─ "), indent + (isLast ? "   " : "│  "), shown, lines);
        }
    }

    private static Item withLatestEventOnly(Item item) {
        Stream<Item> latest = item.children().stream()
                .filter(child -> child.kind() == Item.Kind.EVENT)
                .reduce((earlier, later) -> later)
                .stream();
        return item.withChildren(Stream.concat(
                        item.children().stream().filter(child -> child.kind() != Item.Kind.EVENT), latest)
                .toList());
    }

    private AttributedString line(String branches, Item item) {
        AttributedStyle colour =
                switch (item.health()) {
                    case BAD -> AttributedStyle.DEFAULT.foreground(AttributedStyle.RED);
                    case CHANGING -> AttributedStyle.DEFAULT.foreground(AttributedStyle.YELLOW);
                    case GOOD -> AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN);
                    case PAST -> AttributedStyle.DEFAULT.faint();
                };
        // A whole ARN would push what follows it out of the window.
        String state = TargetGroups.withNamesForArns(item.state());
        return new AttributedStringBuilder()
                .append(faint(branches))
                .append(
                        PlainText.of(item.label()),
                        styled(branches.isEmpty() ? AttributedStyle.BOLD : AttributedStyle.DEFAULT))
                .append("  ", AttributedStyle.DEFAULT)
                .append(PlainText.of(state), styled(colour))
                .toAttributedString();
    }

    private AttributedString faint(String text) {
        return new AttributedString(text, styled(AttributedStyle.DEFAULT.faint()));
    }

    private AttributedStyle styled(AttributedStyle style) {
        return inColour ? style : AttributedStyle.DEFAULT;
    }

    /** The last column stays empty, since terminals differ in when a full line wraps. */
    private AttributedString cut(AttributedString line) {
        return line.columnLength() < columns
                ? line
                : new AttributedStringBuilder()
                        .append(line.columnSubSequence(0, Math.max(0, columns - 2)))
                        .append("…")
                        .toAttributedString();
    }
}
