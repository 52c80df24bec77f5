package steady.ecs.cli.migrate.standin;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/**
 * A resource of a stack.
 *
 * @param values what {@code Ref} gives, under the empty name, and the attributes
 * @param declaration as the template writes it
 * @param properties as they were evaluated
 */
public record DeployedResource(String type, Map<String, String> values, JsonNode declaration, JsonNode properties) {
    public String physicalId() {
        return values.get("");
    }

    boolean isRetained() {
        return declaration.path("DeletionPolicy").asText().equals("Retain");
    }
}
