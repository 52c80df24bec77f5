package steady.ecs.cli.migrate;

import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.StreamDataWriter;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.emitter.Emitter;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Node.Sequence;
import steady.ecs.cli.template.syntax.Values;

/**
 * Writes a template out. YAML keeps each unquoted scalar unquoted, so that CloudFormation reads it exactly as it read
 * the original and sees no change.
 */
final class TemplateWriter implements StreamDataWriter {
    private final StringBuilder text = new StringBuilder();

    private TemplateWriter() {}

    static String json(Node root) {
        return Values.literal(root).toPrettyString() + "\n";
    }

    static String yaml(Node root) {
        TemplateWriter writer = new TemplateWriter();
        Emitter emitter =
                new Emitter(DumpSettings.builder().setSplitLines(false).build(), writer);
        emitter.emit(new StreamStartEvent());
        emitter.emit(new DocumentStartEvent(false, Optional.empty(), Map.of()));
        emit(root, emitter);
        emitter.emit(new DocumentEndEvent(false));
        emitter.emit(new StreamEndEvent());
        return writer.text.toString();
    }

    private static void emit(Node node, Emitter emitter) {
        if (node instanceof Mapping mapping) {
            emitter.emit(new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
            for (Entry entry : mapping.entries()) {
                emit(entry.key(), emitter);
                emit(entry.value(), emitter);
            }
            emitter.emit(new MappingEndEvent());
        } else if (node instanceof Sequence sequence) {
            emitter.emit(new SequenceStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
            sequence.items().forEach(item -> emit(item, emitter));
            emitter.emit(new SequenceEndEvent());
        } else {
            Scalar scalar = (Scalar) node;
            emitter.emit(new ScalarEvent(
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

    @Override
    public void write(String piece) {
        text.append(piece);
    }

    @Override
    public void write(String piece, int offset, int length) {
        text.append(piece, offset, offset + length);
    }
}
