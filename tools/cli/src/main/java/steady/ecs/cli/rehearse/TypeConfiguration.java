package steady.ecs.cli.rehearse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.SchemaCheck;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Source;
import steady.ecs.cli.template.syntax.Values;

/** Reads account-wide settings from one file, and gives each type those that its schema has. */
final class TypeConfiguration {
    /** The configurations by type name. */
    static Map<String, JsonNode> read(Path file, Installation installation) {
        Mapping written = Source.read(file).parse().asMapping("a type configuration");
        Map<String, JsonNode> configurations = new HashMap<>();
        Set<String> known = new HashSet<>();
        for (ResourceKind kind : ResourceKind.values()) {
            JsonNode document = installation.schema(kind);
            JsonNode schema = document.path("typeConfiguration");
            ObjectNode configuration = (ObjectNode) Values.literal(written);
            configuration
                    .properties()
                    .removeIf(setting -> !schema.path("properties").has(setting.getKey()));
            new SchemaCheck(document).check(configuration, schema, written, "TypeConfiguration");
            configuration.fieldNames().forEachRemaining(known::add);
            configurations.put(kind.typeName(), configuration);
        }
        for (Entry entry : written.entries()) {
            if (!known.contains(entry.name())) {
                throw entry.key().error("neither type has a setting named " + entry.name());
            }
        }
        return configurations;
    }
}
