package steady.ecs.cli.template.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Node.Sequence;

/**
 * Writes a template out. YAML keeps each unquoted scalar unquoted, so that CloudFormation reads it exactly as it read
 * the original and sees no change.
 */
public final class TemplateWriter {

    public static String json(Node root) {
        return Values.literal(root).toPrettyString() + "\n";
    }

    public static String yaml(Node root) {
        List<Event> events = new ArrayList<>();
        events.add(new StreamStartEvent());
        events.add(new DocumentStartEvent(false, Optional.empty(), Map.of()));
        addEvents(root, events);
        events.add(new DocumentEndEvent(false));
        events.add(new StreamEndEvent());
        return new Present(DumpSettings.builder().setSplitLines(false).build()).emitToString(events.iterator());
    }

    private static void addEvents(Node node, List<Event> events) {
        if (node instanceof Mapping mapping) {
            events.add(new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
            for (Entry entry : mapping.entries()) {
                addEvents(entry.key(), events);
                addEvents(entry.value(), events);
            }
            events.add(new MappingEndEvent());
        } else if (node instanceof Sequence sequence) {
            events.add(new SequenceStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
            sequence.items().forEach(item -> addEvents(item, events));
            events.add(new SequenceEndEvent());
        } else {
            Scalar scalar = (Scalar) node;
            events.add(new ScalarEvent(
                    Optional.empty(), Optional.empty(), new ImplicitTuple(true, true), scalar.text(), styleOf(scalar)));
        }
    }

    private static ScalarStyle styleOf(Scalar scalar) {
        Scalar unquoted = new Scalar(scalar.text(), true, scalar.span());
        boolean word = scalar.text().matches("[A-Za-z][\\w:./-]+") && !unquoted.isBoolean() && !unquoted.isNull();
        if (scalar.bare() || word) {
            return ScalarStyle.PLAIN;
        }
        return scalar.text().contains("\n") ? ScalarStyle.LITERAL : ScalarStyle.SINGLE_QUOTED;
    }
}
