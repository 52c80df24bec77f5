package steady.ecs.cli.template.eval;

import static java.nio.charset.StandardCharsets.UTF_8;
import static steady.ecs.cli.template.eval.UnknownArgumentException.known;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.cli.template.InventedText;
import steady.ecs.cli.template.Reference;
import steady.ecs.cli.template.Substitution;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.cli.template.syntax.Limits;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Node.Sequence;
import steady.ecs.cli.template.syntax.Span;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;

/**
 * Evaluates intrinsic functions. {@code AWS::NoValue} is a missing node, which drops out of lists and mappings.
 *
 * <p>A {@code hint} is the name of the property whose whole value is being computed, or empty. It shapes stand-ins. An
 * expression is lenient about an invented argument, since a wrong stand-in is no mistake of the template's author.
 * Where values are left unknown instead, text keeps its unknown parts, and any other function of one is unknown.
 */
final class Evaluator {
    private static final Set<String> LIST_PROPERTIES = Set.of("Subnets", "SecurityGroups", "CapacityProviders");

    /** Functions that return one of several values unchanged, so that what chose it is not part of the result. */
    private static final Set<String> CHOICES = Set.of("Fn::If", "Fn::Select", "Fn::FindInMap");

    /** Resolves the names of parameters and resources. */
    interface Scope {
        JsonNode resolve(Reference reference, String hint);
    }

    /** A result, and whether a stand-in went into it. */
    private record Traced<T>(T value, boolean invented) {}

    private final Template template;
    private final StandIns standIns;
    private final Scope scope;
    private final Conditions conditions;
    private long charactersComputed;

    Evaluator(Template template, StandIns standIns, Scope scope) {
        this.template = template;
        this.standIns = standIns;
        this.scope = scope;
        this.conditions = new Conditions(template.section("Conditions"), this);
    }

    JsonNode evaluate(Node node, String hint) {
        if (node instanceof Mapping mapping) {
            if (mapping.has(Template.MACRO)) {
                return macro(mapping.byName().get(Template.MACRO).key().span());
            }
            return mapping.call()
                    .map(call -> CHOICES.contains(call.name())
                            ? applyIfKnown(call, mapping, hint)
                            : standIns.marking(() -> applyIfKnown(call, mapping, hint)))
                    .orElseGet(() -> object(mapping));
        }
        if (node instanceof Sequence sequence) {
            Stream<JsonNode> items = sequence.items().stream().map(item -> evaluate(item, hint));
            return Values.array()
                    .addAll(items.filter(item -> !item.isMissingNode()).toList());
        }
        if (((Scalar) node).isNull()) {
            throw node.error("a value is missing: CloudFormation allows no null in a template");
        }
        return Values.literal(node);
    }

    Answer holds(Node conditionName) {
        return conditions.holds(conditionName);
    }

    String text(Node node) {
        return text(node, "");
    }

    private String text(Node node, String hint) {
        return asText(evaluate(node, hint), node.span());
    }

    List<String> texts(Node node) {
        return list(node, "")
                .valueStream()
                .map(item -> asText(item, node.span()))
                .toList();
    }

    /** The branch of an {@code Fn::If} that its condition picks, or both if the condition is unknown. */
    List<Node> branches(Entry call) {
        List<Node> arguments = arguments(call, 3, 3);
        Answer condition = holds(arguments.get(0));
        return condition.isUnknown() ? arguments.subList(1, 3) : List.of(arguments.get(condition.isYes() ? 1 : 2));
    }

    /** The text in a value, at any depth, joined. */
    static Text allText(JsonNode value) {
        return new Text(
                value.isContainerNode()
                        ? value.valueStream()
                                .map(item -> allText(item).encoded())
                                .collect(Collectors.joining())
                        : value.asText());
    }

    static List<Node> arguments(Entry call, int least, int most) {
        List<Node> arguments = call.value().asList("the argument of " + call.name());
        if (arguments.size() < least || arguments.size() > most) {
            String expected = least == most ? String.valueOf(least) : least + " to " + most;
            throw call.key().error(call.name() + " takes a list of " + expected + ", not " + arguments.size());
        }
        return arguments;
    }

    private ObjectNode object(Mapping mapping) {
        ObjectNode object = Values.object();
        for (Entry entry : mapping.entries()) {
            if (entry.name().startsWith("Fn::")) {
                throw entry.key().error(entry.name() + " must be the only key of its mapping");
            }
            Traced<JsonNode> result = trace(() -> evaluate(entry.value(), entry.name()));
            if (result.invented() && result.value().isTextual() && LIST_PROPERTIES.contains(entry.name())) {
                object.putArray(entry.name()).add(result.value());
            } else if (!result.value().isMissingNode()) {
                object.set(entry.name(), result.value());
            }
        }
        return object;
    }

    private JsonNode macro(Span where) {
        return standIns.unreadable(
                "the output of the macro at " + where,
                where.error("Fn::Transform runs a macro, which only CloudFormation can do; use the processed"
                        + " template (aws cloudformation get-template --template-stage Processed)"));
    }

    private JsonNode applyIfKnown(Entry call, Mapping whole, String hint) {
        try {
            return apply(call, whole, hint);
        } catch (UnknownArgumentException e) {
            return standIns.unknownResult(call.name(), e.needs());
        }
    }

    private JsonNode apply(Entry call, Mapping whole, String hint) {
        Node argument = call.value();
        Span where = call.key().span();
        return switch (call.name()) {
            case "Ref", "Fn::GetAtt" -> scope.resolve(Reference.of(call, name -> known(text(name))), hint);
            case "Fn::If" -> evaluate(branch(arguments(call, 3, 3)), hint);
            case "Fn::Equals", "Fn::And", "Fn::Or", "Fn::Not" -> BooleanNode.valueOf(known(conditions.test(whole)));
            case "Fn::Sub" -> substitute(Substitution.of(argument), hint);
            case "Fn::Join" -> join(arguments(call, 2, 2));
            case "Fn::Split" -> split(arguments(call, 2, 2), hint);
            case "Fn::Select" -> select(arguments(call, 2, 2), hint);
            case "Fn::FindInMap" -> findInMap(arguments(call, 3, 4), hint);
            case "Fn::ImportValue", "Fn::GetStackOutput" -> standIns.importValue(importedName(call), hint);
            case "Fn::GetAZs" -> standIns.zones(text(argument));
            case "Fn::Cidr" -> cidr(arguments(call, 3, 3), where);
            case "Fn::Base64" ->
                countedText(Base64.getEncoder().encodeToString(text(argument).getBytes(UTF_8)), where);
            case "Fn::Length" -> {
                template.requireLanguageExtensions(call.name(), where);
                JsonNode list = list(argument, "");
                known(allText(list).encoded());
                yield IntNode.valueOf(list.size());
            }
            case "Fn::ToJsonString" -> {
                template.requireLanguageExtensions(call.name(), where);
                yield countedText(evaluate(argument, "").toString(), where);
            }
            default -> throw where.error("there is no function named " + call.name());
        };
    }

    private Node branch(List<Node> arguments) {
        return arguments.get(known(holds(arguments.get(0))) ? 1 : 2);
    }

    private JsonNode substitute(Substitution sub, String hint) {
        String wholeHint = sub.text().matches("\\$\\{[^{}]*}") ? hint : "";
        Map<String, String> values = new HashMap<>();
        sub.variables().byName().forEach((name, variable) -> values.put(name, text(variable.value(), wholeHint)));
        String text = sub.replaceVariables(name -> {
            String value = values.containsKey(name)
                    ? values.get(name)
                    : asText(scope.resolve(Reference.parse(name, sub.span()), wholeHint), sub.span());
            countCharacters(value.length(), sub.span());
            // Doubles the "!", so that unescaping the literals below leaves the value as it was.
            return value.replace("${!", "${!!");
        });
        return Values.text(text.replace("${!", "${"));
    }

    private JsonNode join(List<Node> arguments) {
        String delimiter = text(arguments.get(0));
        List<String> items = texts(arguments.get(1));
        long length = items.stream().mapToLong(String::length).sum() + (long) items.size() * delimiter.length();
        countCharacters(length, arguments.get(1).span());
        return Values.text(String.join(delimiter, items));
    }

    private JsonNode split(List<Node> arguments, String hint) {
        String delimiter = known(text(arguments.get(0)));
        if (delimiter.isEmpty()) {
            throw arguments.get(0).error("the delimiter of Fn::Split is empty");
        }
        String text = text(arguments.get(1), delimiter.equals(",") ? hint : "");
        return Values.texts(List.of(text.split(Pattern.quote(delimiter), -1)));
    }

    private JsonNode select(List<Node> arguments, String hint) {
        JsonNode position = wholeNumber(arguments.get(0), "0");
        int index = position.asInt();
        if (arguments.get(1) instanceof Sequence written
                && index < written.items().size()) {
            return evaluate(written.items().get(index), hint);
        }
        Traced<JsonNode> list = trace(() -> list(arguments.get(1), hint));
        int size = list.value().size();
        // A part that could be anything could hold delimiters, and so any number of items.
        list.value()
                .valueStream()
                .limit(index + 1L)
                .map(Evaluator::allText)
                .filter(Text::hasArbitraryPart)
                .forEach(item -> known(item.encoded()));
        if (index < size) {
            return list.value().get(index);
        }
        if (list.invented()) {
            return standIns.missingItem(list.value(), index, hint);
        }
        String cause = "Fn::Select cannot take item %d from a list of %d".formatted(index, size);
        throw InventedText.refusal(position, arguments.get(0).error(cause), List.of("0"));
    }

    private JsonNode findInMap(List<Node> arguments, String hint) {
        Optional<Node> fallback = arguments.stream().skip(3).findFirst().flatMap(last -> {
            template.requireLanguageExtensions("A DefaultValue in Fn::FindInMap", last.span());
            return last.asMapping("the fourth argument of Fn::FindInMap").find("DefaultValue");
        });
        Node level = template.section("Mappings");
        String path = "Mappings";
        for (Node keyNode : arguments.subList(0, 3)) {
            Traced<String> key = trace(() -> known(text(keyNode)));
            Mapping mapping = level.asMapping(path);
            Optional<Node> next = mapping.find(key.value())
                    .or(() -> mapping.entries().stream()
                            .filter(entry -> entry.key().value().equals(key.value()))
                            .map(Entry::value)
                            .findFirst());
            if (next.isEmpty() && fallback.isPresent()) {
                return evaluate(fallback.get(), hint);
            }
            String missing = "Fn::FindInMap finds no key \"" + key.value() + "\" in " + path;
            level = next.or(() -> mapping.children().stream()
                            .filter(any -> key.invented())
                            .findFirst())
                    .orElseThrow(() -> keyNode.error(missing));
            path += "." + key.value();
        }
        return Values.literal(level);
    }

    /** What a call of {@code Fn::ImportValue} or {@code Fn::GetStackOutput} asks for. */
    String importedName(Entry call) {
        if (call.name().equals("Fn::ImportValue")) {
            return text(call.value());
        }
        JsonNode fields = object(call.value().asMapping("the argument of " + call.name()));
        return StackDefinition.importNameOf(
                fields.path("StackName").asText(), fields.path("OutputName").asText());
    }

    private JsonNode cidr(List<Node> arguments, Span where) {
        Traced<String> block = trace(() -> known(text(arguments.get(0))));
        int count = wholeNumber(arguments.get(1), "1").asInt();
        int hostBits = wholeNumber(arguments.get(2), "8").asInt();
        String standInBlock = hostBits > 32 ? "2001:db8::/32" : "10.0.0.0/8";
        return Values.texts(Cidr.split(block.invented() ? standInBlock : block.value(), count, hostBits, where));
    }

    private JsonNode list(Node node, String hint) {
        Traced<JsonNode> result = trace(() -> evaluate(node, hint));
        if (result.value().isArray()) {
            return result.value();
        }
        if (result.invented() || !allText(result.value()).isKnown()) {
            return Values.array().add(result.value());
        }
        throw node.error("a list is needed here");
    }

    /** A stand-in that is not a whole number is corrected to {@code fitting}. */
    private JsonNode wholeNumber(Node node, String fitting) {
        JsonNode value = evaluate(node, "");
        String text = known(asText(value, node.span()));
        if (!text.matches("\\d{1,9}")) {
            String cause = "a whole number is needed here, not \"" + text + "\"";
            throw InventedText.refusal(value, node.error(cause), List.of(fitting));
        }
        return value;
    }

    private static String asText(JsonNode value, Span where) {
        if (value.isContainerNode()) {
            throw where.error("text is needed here, not a " + (value.isArray() ? "list" : "mapping"));
        }
        return value.asText();
    }

    private <T> Traced<T> trace(Supplier<T> work) {
        int before = standIns.uses();
        T value = work.get();
        return new Traced<>(value, standIns.uses() != before);
    }

    private JsonNode countedText(String text, Span where) {
        countCharacters(text.length(), where);
        return Values.text(text);
    }

    private void countCharacters(long characters, Span where) {
        charactersComputed += characters;
        Limits.checkExpansion(charactersComputed, where, "functions");
    }
}
