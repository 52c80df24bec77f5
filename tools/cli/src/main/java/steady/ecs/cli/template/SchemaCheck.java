package steady.ecs.cli.template;

import static java.util.Comparator.comparing;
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
import java.util.Arrays;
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

    /** Loose typing lets the string "20" match the number 20 in an {@code enum}. */
    private static final SchemaRegistryConfig CONFIG =
            SchemaRegistryConfig.builder().typeLoose(true).preloadSchema(false).build();

    /** Its loader refuses every address, so a {@code $ref} is never fetched. */
    private static final SchemaRegistry VALIDATORS = SchemaRegistry.withDialect(
            DIALECT,
            registry -> registry.schemaRegistryConfig(CONFIG).schemaLoader(loader -> loader.block(address -> true)));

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
        // A map's keys are left to the handlers, so only a schema with named properties has unknown ones.
        Optional<Error> first = firstByKeyword.values().stream()
                .filter(error -> !isUnknownProperty(error)
                        || !knownProperties(error, root).isEmpty())
                .min(comparing(error -> position(error, value), Arrays::compare));
        if (first.isPresent()) {
            throw explain(first.get(), root, value, written, name);
        }
    }

    /** Orders errors as their values were written. A missing property comes after the properties that are there. */
    private static int[] position(Error error, JsonNode whole) {
        NodePath location = error.getInstanceLocation();
        NodePath path = isUnknownProperty(error) ? location.append(error.getProperty()) : location;
        int[] position = new int[path.getNameCount() + 1];
        JsonNode value = whole;
        for (int i = 0; i < path.getNameCount(); i++) {
            position[i] = path.getElement(i) instanceof Integer index
                    ? index
                    : names(value).indexOf(path.getName(i));
            value = value.isArray() ? value.get(position[i]) : value.get(path.getName(i));
        }
        // A value of the wrong type is outside its enum too, and the type is what to report.
        position[path.getNameCount()] = error.getKeyword().equals("type") ? -1 : Integer.MAX_VALUE;
        return position;
    }

    /** Follows the error's location through the value and through what was written, to find its name and line. */
    private static BadInputException explain(Error error, JsonNode schema, JsonNode value, Node written, String name) {
        NodePath location = error.getInstanceLocation();
        for (int i = 0; i < location.getNameCount(); i++) {
            if (location.getElement(i) instanceof Integer index) {
                if (written instanceof Sequence list && list.items().size() == value.size()) {
                    written = list.items().get(index);
                }
                value = value.get(index);
                name += "[" + index + "]";
            } else {
                written = find(written, location.getName(i)).map(Entry::value).orElse(written);
                value = value.get(location.getName(i));
                name += "." + location.getName(i);
            }
        }
        String property = error.getProperty();
        if (isUnknownProperty(error)) {
            Node key = find(written, property).<Node>map(Entry::key).orElse(written);
            String advice =
                    Suggestions.advice(property, knownProperties(error, schema)).orElse("");
            return key.error(name + " has no property " + property + advice);
        }
        if (error.getKeyword().equals("required")) {
            return written.error(name + " needs the property " + property);
        }
        Object wanted = error.getKeyword().equals("enum") ? oneOf(error.getSchemaNode()) : error.getArguments()[0];
        return written.error(name + " must be " + wanted + (value.isValueNode() ? ", but is " + value : ""));
    }

    private static String oneOf(JsonNode allowed) {
        return allowed.valueStream().map(JsonNode::asText).collect(joining(", ", "one of ", ""));
    }

    private static boolean isUnknownProperty(Error error) {
        return error.getKeyword().equals("additionalProperties");
    }

    private static List<String> knownProperties(Error error, JsonNode schema) {
        return names(schema.at(error.getSchemaLocation().getFragment().getParent() + "/properties"));
    }

    private static List<String> names(JsonNode object) {
        return object.propertyStream().map(Map.Entry::getKey).toList();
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
}
