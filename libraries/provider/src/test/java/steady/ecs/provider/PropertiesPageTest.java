package steady.ecs.provider;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.testing.Schema;

/** Writes docs/properties.md from the schemas when steady.record is true, and otherwise holds it to them. */
class PropertiesPageTest {
    private static final String INTRODUCTION = """
            # Properties

            Every property of both types. Apart from `OnDelete` and `Convergence` they are those of `AWS::ECS::Cluster` and
            `AWS::ECS::Service`; [differences.md](differences.md) says where they behave differently. `[]` marks the items of a
            list. The order of a list matters only where it says so.

            This page is generated from `schemas/`. [Development](development.md#generated-and-pinned-files) says how.
            """;

    private static final List<Map.Entry<String, String>> MARKS = List.of(
            Map.entry("primaryIdentifier", "Returned by `Ref`."),
            Map.entry("readOnlyProperties", "Read-only, for `Fn::GetAtt`."),
            Map.entry("createOnlyProperties", "A change replaces the resource."),
            Map.entry("conditionalCreateOnlyProperties", "A change may replace the resource."),
            Map.entry("writeOnlyProperties", "Write-only."));

    @Test
    void thePageMatchesTheSchemas() throws IOException {
        Path file = Path.of(System.getProperty("steady.root"), "docs", "properties.md");
        String page = INTRODUCTION + sectionOf(Schema.committed("cluster")) + sectionOf(Schema.committed("service"));
        if (Boolean.getBoolean("steady.record")) {
            Files.writeString(file, page);
        }

        assertThat(file)
                .as("The page is stale. docs/development.md says how to rewrite it")
                .hasContent(page);
    }

    private static String sectionOf(Schema schema) {
        StringBuilder text =
                new StringBuilder("\n## " + schema.root().get("typeName").asText() + "\n");
        List<String> top = membersOf(schema, "").stream()
                .filter(path -> !path.contains("."))
                .toList();
        text.append(table(schema, top, ""));
        for (String property : top) {
            List<String> members = membersOf(schema, property);
            if (!members.isEmpty()) {
                text.append("\n### ").append(property).append('\n').append(table(schema, members, property));
            }
        }
        text.append("\n### Type configuration\n\n| Setting | Meaning |\n|---|---|\n");
        schema.root()
                .at("/typeConfiguration/properties")
                .forEachEntry((name, setting) -> text.append("| `%s` | %s |\n"
                        .formatted(name, setting.get("description").asText())));
        return text.toString();
    }

    private static List<String> membersOf(Schema schema, String property) {
        return schema.paths().keySet().stream()
                .filter(path -> !path.endsWith("[]") && !path.equals(property))
                .filter(path -> property.isEmpty() || Schema.isUnder(path, property))
                .toList();
    }

    private static String table(Schema schema, List<String> paths, String under) {
        return paths.stream()
                .map(path -> "| `%s` | %s | %s |\n"
                        .formatted(
                                path.substring(under.length()).replaceFirst("^(\\[])?\\.", ""),
                                valuesOf(schema, path),
                                meaningOf(schema, path)))
                .collect(Collectors.joining("", "\n| Property | Values | Meaning |\n|---|---|---|\n", ""));
    }

    private static String valuesOf(Schema schema, String path) {
        JsonNode keywords = schema.paths().get(path);
        JsonNode type = keywords.get("type");
        if (keywords.has("items")) {
            return (keywords.path("insertionOrder").asBoolean(true) ? "ordered list" : "list")
                    + range(keywords, "minItems", "maxItems", " items") + ": " + valuesOf(schema, path + "[]");
        } else if (keywords.has("enum")) {
            return "`" + String.join("`, `", Json.texts(keywords.get("enum"))) + "`";
        }
        return (type.isArray() ? String.join(" or ", Json.texts(type)) : type.asText())
                + range(keywords, "minimum", "maximum", "")
                + range(keywords, "minLength", "maxLength", " characters");
    }

    private static String range(JsonNode keywords, String minimal, String most, String unit) {
        if (!keywords.has(minimal)) {
            return "";
        }
        return " (" + keywords.get(minimal) + (keywords.has(most) ? " to " + keywords.get(most) : " or more") + unit
                + ")";
    }

    private static String meaningOf(Schema schema, String path) {
        JsonNode keywords = schema.paths().get(path);
        List<String> sentences =
                new ArrayList<>(List.of(keywords.get("description").asText()));
        if (schema.isRequired(path)) {
            sentences.add("Required.");
        }
        if (keywords.has("default")) {
            sentences.add("Default `" + keywords.get("default").asText() + "`.");
        }
        MARKS.stream()
                .filter(mark -> schema.listed(mark.getKey()).contains(path))
                .map(Map.Entry::getValue)
                .forEach(sentences::add);
        return String.join(" ", sentences);
    }
}
