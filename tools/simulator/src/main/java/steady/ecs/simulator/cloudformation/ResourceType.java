package steady.ecs.simulator.cloudformation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A registered type: its schema and the handlers behind it. */
public record ResourceType(JsonNode schema, Provider provider) {
    private static final int DEFAULT_TIMEOUT_MINUTES = 120;
    private static final String PROPERTIES = "/properties";

    public String name() {
        return schema.path("typeName").asText();
    }

    /** How long CloudFormation lets one operation run. */
    public Duration timeout(Action action) {
        JsonNode handler = schema.path("handlers").path(action.name().toLowerCase(Locale.ROOT));
        return Duration.ofMinutes(handler.path("timeoutInMinutes").asInt(DEFAULT_TIMEOUT_MINUTES));
    }

    /** What {@code Ref} returns for this model, or nothing if a part of the primary identifier is missing. */
    public Optional<String> identifierOf(JsonNode model) {
        List<String> parts = new ArrayList<>();
        for (JsonNode pointer : schema.path("primaryIdentifier")) {
            JsonNode part = model.at(pointer.asText().substring(PROPERTIES.length()));
            if (part.isMissingNode() || part.isNull()) {
                return Optional.empty();
            }
            parts.add(part.asText());
        }
        return parts.isEmpty() ? Optional.empty() : Optional.of(String.join("|", parts));
    }

    /** A copy of the model with the parts of this primary identifier set. */
    ObjectNode withIdentifier(ObjectNode model, String identifier) {
        ObjectNode identified = model.deepCopy();
        JsonNode pointers = schema.path("primaryIdentifier");
        String[] parts = identifier.split("\\|", pointers.size());
        for (int part = 0; part < parts.length; part++) {
            identified.put(pointers.get(part).asText().substring(PROPERTIES.length() + 1), parts[part]);
        }
        return identified;
    }

    /** One invocation with no callback loop, which is all that a read or a list gets. */
    public Reply invoke(Request request) {
        return Reply.parse(provider.invoke(request.toBytes()));
    }
}
