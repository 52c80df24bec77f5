package steady.ecs.cli.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.syntax.Values;

/** Text that is, or was made from, a stand-in. It equals ordinary text with the same characters. */
public final class InventedText extends TextNode {
    private static final long serialVersionUID = 1L;

    private final transient Set<StandIn> origins;

    private InventedText(String text, Set<StandIn> origins) {
        super(text);
        this.origins = origins;
    }

    /** Marks text, or each item of a list, as made from these stand-ins. */
    public static JsonNode mark(JsonNode value, Set<StandIn> origins) {
        if (origins.isEmpty() || !(value.isTextual() || value.isArray())) {
            return value;
        }
        return value.isTextual()
                ? new InventedText(value.asText(), origins)
                : Values.array()
                        .addAll(value.valueStream()
                                .map(item -> mark(item, origins))
                                .toList());
    }

    /** The stand-ins that went into a value, or into the items of a list. */
    public static Stream<StandIn> originsOf(JsonNode value) {
        if (value instanceof InventedText invented) {
            return invented.origins.stream();
        }
        return value.isArray() ? value.valueStream().flatMap(InventedText::originsOf) : Stream.empty();
    }

    /**
     * What to throw for a value that is refused: the error as it is if the template gave the value, and an
     * {@link UnfitStandInException} if Steady had a part in it.
     *
     * @param fitting values that would be accepted here, the best first
     */
    public static BadInputException refusal(JsonNode value, BadInputException error, List<String> fitting) {
        return originsOf(value)
                .filter(standIn -> standIn.value().equals(value.asText()))
                .<BadInputException>map(whole -> new UnfitStandInException(error, whole, fitting))
                .findFirst()
                .or(() -> originsOf(value).findFirst().map(part -> new UnfitStandInException(error, part, List.of())))
                .orElse(error);
    }
}
