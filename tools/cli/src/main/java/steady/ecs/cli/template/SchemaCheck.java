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
    /** Every constraint that the two schemas use. {@link LooseTypeKeyword} also checks numbers' bounds. */
    private static final Dialect DIALECT = Dialect.builder("urn:steady:schema-check")
            .specificationVersion(SpecificationVersion.DRAFT_7)
            .keywords(List.of(KeywordType.REF, KeywordType.ITEMS, KeywordType.ENUM, new LooseTypeKeyword()))
            .keywords(List.of(KeywordType.PROPERTIES, KeywordType.ADDITIONAL_PROPERTIES, KeywordType.REQUIRED))
            .keywords(List.of(KeywordType.PATTERN_PROPERTIES, KeywordType.MIN_PROPERTIES, KeywordType.MAX_PROPERTIES))
            .keywords(List.of(KeywordType.MIN_LENGTH, KeywordType.MAX_LENGTH, KeywordType.PATTERN))
            .keywords(List.of(KeywordType.MIN_ITEMS, KeywordType.MAX_ITEMS, KeywordType.UNIQUE_ITEMS))
            .unknownKeywordFactory((name, context) -> new AnnotationKeyword(name))
            .build();

    /** Loose typing lets the string "20" match the number 20 in an {@code enum}. */
    private static final SchemaRegistryConfig CONFIG =
            SchemaRegistryConfig.builder().typeLoose(true).preloadSchema(false).build();

    /** Its loader refuses every address, so a {@code $ref} is never fetched. */
    private static final SchemaRegistry VALIDATORS = SchemaRegistry.withDialect(
            DIALECT,
            registry -> registry.schemaRegistryConfig(CONFIG).schemaLoader(loader -> loader.block(address -> true)));

    /**
     * Checks a value that was evaluated from {@code written}, and which messages call {@code name}. A {@code POJONode} in
     * it stands for a value that is not known, and passes.
     */
    public void check(JsonNode value, JsonNode schema, Node written, String name) {
        ObjectNode root = Values.object().setAll((ObjectNode) schema);
        root.set("definitions", document.path("definitions"));
        // A long list can break one keyword millions of times, and only the first of those can be the one reported.
        Map<NodePath, Error> firstByKeyword = new LinkedHashMap<>();
        ExecutionContext execution = new ExecutionContext() {
            @Override
            public void addError(Error error) {
                if (!dependsOnUnknownValue(error)) {
                    firstByKeyword.putIfAbsent(getEvaluationPath(), error);
                }
            }
        };
        VALIDATORS.getSchema(root).validate(execution, value);
        Optional<Error> first =
                firstByKeyword.values().stream().min(comparing(error -> position(error, value), Arrays::compare));
        if (first.isPresent()) {
            throw explain(first.get(), root, value, written, name);
        }
    }

    /** An unknown value may be {@code AWS::NoValue}, so what holds one cannot be counted. */
    private static boolean dependsOnUnknownValue(Error error) {
        JsonNode value = error.getInstanceNode();
        boolean isCount = error.getKeyword().matches("(min|max)(Items|Properties)");
        return value.isPojo()
                || (isCount && value.valueStream().anyMatch(JsonNode::isPojo))
                || (error.getKeyword().equals("uniqueItems") && hasUnknownPart(value));
    }

    private static boolean hasUnknownPart(JsonNode value) {
        return value.isPojo() || value.valueStream().anyMatch(SchemaCheck::hasUnknownPart);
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
        String found = value.isValueNode() ? ", but is " + value : "";
        BadInputException refusal = written.error(name + " must be " + requirement(error) + found);
        // No stand-in among its items can be why a list is too long, or is not text.
        return value.isValueNode() || error.getKeyword().equals("uniqueItems")
                ? InventedText.refusal(value, refusal, FittingValues.of(schemaOf(error, schema)))
                : refusal;
    }

    /** Words that follow "must be". */
    private static String requirement(Error error) {
        JsonNode limit = error.getSchemaNode();
        return switch (error.getKeyword()) {
            case "enum" -> oneOf(limit);
            case "minLength" -> "at least " + count(limit, "character") + " long";
            case "maxLength" -> "at most " + count(limit, "character") + " long";
            case "pattern" -> "text that matches " + limit.asText();
            case "minItems" -> "a list of at least " + count(limit, "item");
            case "maxItems" -> "a list of at most " + count(limit, "item");
            case "uniqueItems" -> "a list with no item repeated";
            case "minProperties" -> "a mapping of at least " + count(limit, "key");
            case "maxProperties" -> "a mapping of at most " + count(limit, "key");
            default -> error.getArguments()[0].toString();
        };
    }

    private static String count(JsonNode number, String noun) {
        return number + " " + noun + (number.asInt() == 1 ? "" : "s");
    }

    private static String oneOf(JsonNode allowed) {
        return allowed.valueStream().map(JsonNode::asText).collect(joining(", ", "one of ", ""));
    }

    private static boolean isUnknownProperty(Error error) {
        return error.getKeyword().equals("additionalProperties");
    }

    private static List<String> knownProperties(Error error, JsonNode schema) {
        return names(schemaOf(error, schema).path("properties"));
    }

    /** The part of the schema that holds the keyword that was broken. */
    private static JsonNode schemaOf(Error error, JsonNode schema) {
        return schema.at(error.getSchemaLocation().getFragment().getParent().toString());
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
