package steady.ecs.cli.template;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Error;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.keyword.AnnotationKeyword;
import com.networknt.schema.keyword.KeywordType;
import com.networknt.schema.path.NodePath;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Sequence;
import steady.ecs.cli.template.syntax.Values;

/**
 * Finds a misspelt or missing property, or a wrong value, before anything is created, and says on which line. The
 * handlers validate in full, but they cannot name a line.
 *
 * @param document the schema file, in which {@code $ref} is looked up
 */
public record SchemaCheck(JsonNode document) {
    /** The keywords that are checked. Every other keyword is ignored. */
    private static final Dialect DIALECT = Dialect.builder("urn:steady:schema-check")
            .specificationVersion(SpecificationVersion.DRAFT_7)
            .keywords(List.of(KeywordType.REF, KeywordType.ITEMS, KeywordType.ENUM, new LooseTypeKeyword()))
            .keywords(List.of(KeywordType.PROPERTIES, KeywordType.ADDITIONAL_PROPERTIES, KeywordType.REQUIRED))
            .unknownKeywordFactory((name, context) -> new AnnotationKeyword(name))
            .build();

    private static final SchemaRegistry VALIDATORS = SchemaRegistry.withDialect(
            DIALECT,
            registry -> registry.schemaRegistryConfig(SchemaRegistryConfig.builder()
                            .typeLoose(true)
                            .preloadSchema(false)
                            .build())
                    .schemaLoader(loader -> loader.block(address -> true)));

    /** Checks a value that was evaluated from {@code written}, and which messages call {@code name}. */
    public void check(JsonNode value, JsonNode schema, Node written, String name) {
        ObjectNode root = Values.object().setAll((ObjectNode) schema);
        root.set("definitions", document.path("definitions"));
        // A long list can break one keyword millions of times, and only the first of those can be the one reported.
        Map<NodePath, Error> firstByKeyword = new LinkedHashMap<>();
        ExecutionContext execution = new ExecutionContext() {
            @Override
            public void addError(Error error) {
                firstByKeyword.putIfAbsent(getEvaluationPath(), error);
            }
        };
        VALIDATORS.getSchema(root).validate(execution, value);
        List<Violation> violations = firstByKeyword.values().stream()
                .map(error -> new Violation(error, root))
                .filter(violation ->
                        !violation.isUnknownProperty() || violation.schema().has("properties"))
                .toList();
        if (!violations.isEmpty()) {
            throw first(violations, 0, value, written, name);
        }
    }

    /** Follows the violations down to the first as written. A missing property comes after those that are there. */
    private static BadInputException first(
            List<Violation> violations, int depth, JsonNode value, Node written, String path) {
        Map<Object, List<Violation>> byChild = violations.stream()
                .filter(violation -> violation.location().getNameCount() > depth)
                .collect(groupingBy(violation -> violation.location().getElement(depth)));
        for (int i = 0; value.isArray() && i < value.size(); i++) {
            if (byChild.containsKey(i)) {
                Node item = written instanceof Sequence list && list.items().size() == value.size()
                        ? list.items().get(i)
                        : written;
                return first(byChild.get(i), depth + 1, value.get(i), item, path + "[" + i + "]");
            }
        }
        for (Map.Entry<String, JsonNode> member : value.properties()) {
            List<Violation> inside = byChild.get(member.getKey());
            if (inside != null) {
                Optional<Entry> entry = find(written, member.getKey());
                if (inside.get(0).isUnknownProperty()
                        && inside.get(0).location().getNameCount() == depth + 1) {
                    Node key = entry.<Node>map(Entry::key).orElse(written);
                    return key.error(path + inside.get(0).describe(value));
                }
                Node child = entry.map(Entry::value).orElse(written);
                return first(inside, depth + 1, member.getValue(), child, path + "." + member.getKey());
            }
        }
        // A value of the wrong type is outside its enum too, and the type is what to report.
        Violation own = violations.stream()
                .min(Comparator.comparing(
                        violation -> !violation.error().getKeyword().equals("type")))
                .orElseThrow();
        return written.error(path + own.describe(value));
    }

    /** The nearest entry of this name, which may lie inside a function. */
    private static Optional<Entry> find(Node node, String name) {
        if (node instanceof Mapping mapping && mapping.has(name)) {
            return Optional.of(mapping.byName().get(name));
        }
        return node.children().stream()
                .flatMap(child -> find(child, name).stream())
                .findFirst();
    }

    /** One of the library's errors, and the schema that was validated against. */
    private record Violation(Error error, JsonNode root) {
        boolean isUnknownProperty() {
            return error.getKeyword().equals("additionalProperties");
        }

        /** The part of the schema that holds the keyword. */
        JsonNode schema() {
            return root.at(error.getSchemaLocation().getFragment().getParent().toString());
        }

        NodePath location() {
            NodePath location = error.getInstanceLocation();
            return isUnknownProperty() ? location.append(error.getProperty()) : location;
        }

        String describe(JsonNode value) {
            String name = error.getProperty();
            String butIs = value.isValueNode() ? ", but is " + value : "";
            return switch (error.getKeyword()) {
                case "additionalProperties" -> {
                    List<String> known = schema().get("properties")
                            .propertyStream()
                            .map(Map.Entry::getKey)
                            .toList();
                    yield " has no property " + name
                            + Suggestions.advice(name, known).orElse("");
                }
                case "required" -> " needs the property " + name;
                case "enum" ->
                    " must be one of "
                            + error.getSchemaNode()
                                    .valueStream()
                                    .map(JsonNode::asText)
                                    .collect(joining(", ")) + butIs;
                default -> " must be " + error.getArguments()[0] + butIs;
            };
        }
    }
}
