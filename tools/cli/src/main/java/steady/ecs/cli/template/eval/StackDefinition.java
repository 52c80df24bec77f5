package steady.ecs.cli.template.eval;

import static java.util.function.Predicate.not;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.InventedText;
import steady.ecs.cli.template.Reference;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.TemplateKeys;
import steady.ecs.cli.template.standin.Placeholders;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.cli.template.syntax.Limits;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/** A template with its parameters, loops and conditions evaluated: the resources that a stack of it would have. */
public final class StackDefinition {
    private static final Pattern DYNAMIC_REFERENCE =
            Pattern.compile("\\{\\{resolve:(?:ssm|ssm-secure|secretsmanager):([^{}]+)}}");
    private static final List<String> POLICIES = List.of("Delete", "Retain", "RetainExceptOnCreate", "Snapshot");

    /** The values of the resources that really exist. Every other resource gets a placeholder. */
    public interface Provisioned {
        Optional<String> valueOf(Reference reference);
    }

    private final StandIns standIns;
    private final ParameterValues parameters;

    @Getter
    private final Template template;

    private final Evaluator beforeResources;
    private final Map<String, Resource> resources;

    public StackDefinition(Template written, StandIns standIns) {
        this.standIns = standIns;
        this.parameters = ParameterValues.resolve(written, standIns);
        this.template = Loops.expand(written, new Evaluator(written, standIns, this::resolveParameter));
        TemplateKeys.check(template);
        this.beforeResources = new Evaluator(template, standIns, this::resolveParameter);
        declarations("Conditions").forEach(condition -> beforeResources.holds(condition.key()));
        this.resources = Dependencies.inOrder(readResources());
    }

    /** Each resource comes after those that it depends on. */
    public Collection<Resource> resources() {
        return resources.values();
    }

    /** Marks values as invented, so that a function that fails on one is not reported as an error in the template. */
    public Provisioned markedAsInvented(Provisioned drafts) {
        return reference -> {
            standIns.countUse();
            return drafts.valueOf(reference);
        };
    }

    /** A resource's properties as CloudFormation sends them to a handler, with every scalar a string. */
    public ObjectNode properties(Resource resource, Provisioned provisioned) {
        JsonNode properties = new Scope(provisioned).evaluator.evaluate(resource.properties(), "");
        if (properties.isMissingNode()) {
            return Values.object();
        }
        if (!properties.isObject()) {
            throw resource.properties().error("Properties must be a mapping of keys to values");
        }
        return (ObjectNode) Values.mapScalars(properties, "", this::asSent);
    }

    /** A part of the resource's declaration, such as {@code Properties}, with the line of each value in it. */
    public Value placed(Resource resource, String part, Provisioned provisioned, Place place) {
        return declaration(resource)
                .find(part)
                .map(node -> new PlacedValues(new Scope(provisioned).evaluator, this::asSent).of(node, place))
                .orElse(Value.absent(place));
    }

    public Mapping declaration(Resource resource) {
        return template.section("Resources").section(resource.logicalId());
    }

    /** What {@code Ref} gives for the resource, or {@code Fn::GetAtt} if the attribute is not empty. */
    public String valueOf(Resource resource, String attribute, Provisioned provisioned) {
        return new Scope(provisioned)
                .resolveResource(new Reference(resource.logicalId(), attribute, resource.span()), "");
    }

    /** Whether the stack has the resource. It is unknown if the resource's condition is. */
    public Answer has(Resource resource) {
        return isEnabled(declaration(resource));
    }

    public Map<String, String> outputs(Provisioned provisioned) {
        Evaluator evaluator = new Scope(provisioned).evaluator;
        Map<String, String> outputs = new LinkedHashMap<>();
        enabledOutputs().forEach(entry -> outputs.put(entry.name(), evaluator.text(entry.required("output", "Value"))));
        return outputs;
    }

    /** {@code Fn::GetStackOutput} is treated as an import of this name. A real export's name has no dot. */
    static String importNameOf(String stackName, String output) {
        return stackName + "." + output;
    }

    /** The name of each output that another stack can read, by the name that it is imported with. */
    public Map<String, String> exports(Provisioned provisioned) {
        Evaluator evaluator = new Scope(provisioned).evaluator;
        Map<String, String> exports = new LinkedHashMap<>();
        enabledOutputs()
                .forEach(entry -> entry.value()
                        .find("Export")
                        .flatMap(export -> export.find("Name"))
                        .ifPresent(name -> exports.put(evaluator.text(name), entry.name())));
        enabledOutputs()
                .forEach(entry -> exports.put(importNameOf(standIns.inputs().stackName(), entry.name()), entry.name()));
        return exports;
    }

    /** The names of the exports that its resources and outputs import. */
    public Set<String> imports(Provisioned provisioned) {
        Evaluator evaluator = new Scope(provisioned).evaluator;
        return Stream.concat(
                        resources().stream().map(Resource::properties),
                        enabledOutputs().map(Entry::value))
                .flatMap(node -> Dependencies.importsIn(node, evaluator))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private Stream<Entry> enabledOutputs() {
        return declarations("Outputs").filter(entry -> !isEnabled(entry.value()).isNo());
    }

    private Stream<Entry> declarations(String section) {
        return template.section(section).entries().stream()
                .filter(entry -> !entry.name().equals(Template.MACRO));
    }

    private Map<String, Resource> readResources() {
        Mapping declared = template.section("Resources");
        int count = declared.entries().size();
        if (count > Limits.RESOURCES) {
            throw declared.error(count + " resources are more than CloudFormation's limit of " + Limits.RESOURCES);
        }
        Map<String, Resource> enabled = new LinkedHashMap<>();
        for (Entry entry : declared.entries()) {
            if (isEnabledResource(entry.name())) {
                enabled.put(entry.name(), readResource(entry));
            }
        }
        return enabled;
    }

    private Resource readResource(Entry entry) {
        Mapping body = entry.value().asMapping("resource " + entry.name());
        Template.requireLogicalId(entry);
        Node type = entry.required("resource", "Type");
        Node properties = body.find("Properties").orElse(Mapping.EMPTY);
        List<Reference> references = Dependencies.referencesIn(properties, beforeResources);
        // Metadata is free in form, so a name in it that is no other resource's is left alone.
        Dependencies.referencesIn(body.find("Metadata").orElse(Mapping.EMPTY), beforeResources).stream()
                .filter(reference -> template.section("Resources").has(reference.name())
                        && !reference.name().equals(entry.name()))
                .forEach(references::add);
        for (Node name : body.oneOrMany("DependsOn")) {
            references.add(new Reference(beforeResources.text(name), "", name.span()));
        }
        Set<String> dependencies = new LinkedHashSet<>();
        for (Reference reference : references) {
            if (parameter(reference).isEmpty() && isDeclared(reference) && isEnabledResource(reference.name())) {
                dependencies.add(reference.name());
            }
        }
        return new Resource(
                entry.name(),
                type.asText("Type"),
                properties,
                dependencies,
                policy(body, "DeletionPolicy"),
                policy(body, "UpdateReplacePolicy"),
                entry.key().span());
    }

    private String policy(Mapping resource, String name) {
        Optional<Node> written = resource.find(name);
        JsonNode policy =
                written.map(node -> beforeResources.evaluate(node, "")).orElse(Values.text("Delete"));
        if (!POLICIES.contains(policy.asText()) && new Text(policy.asText()).isKnown()) {
            String cause = name + " must be one of " + String.join(", ", POLICIES);
            throw InventedText.refusal(policy, written.orElseThrow().error(cause), POLICIES);
        }
        return policy.asText();
    }

    private boolean isEnabledResource(String logicalId) {
        // Fn::Transform includes resources from a file that is not read here.
        return !logicalId.equals(Template.MACRO)
                && !isEnabled(template.section("Resources").section(logicalId)).isNo();
    }

    private Answer isEnabled(Node declaration) {
        return declaration.find("Condition").map(beforeResources::holds).orElse(Answer.YES);
    }

    /** False for a name that a macro may supply. Any other unknown name is an error. */
    private boolean isDeclared(Reference reference) {
        Mapping declared = template.section("Resources");
        if (!declared.has(reference.name()) && template.macros().isEmpty() && !declared.has(Template.MACRO)) {
            throw reference.error("there is no parameter or resource named " + reference.name());
        }
        return declared.has(reference.name());
    }

    private JsonNode resolveParameter(Reference reference, String hint) {
        return parameter(reference)
                .orElseThrow(() -> reference.error(
                        "there is no parameter named " + reference + ", and a resource cannot be used here"));
    }

    private Optional<JsonNode> parameter(Reference reference) {
        Inputs inputs = standIns.inputs();
        return switch (reference.toString()) {
            case "AWS::NoValue" -> Optional.of(MissingNode.getInstance());
            case "AWS::AccountId" -> Optional.of(Values.text(inputs.account()));
            case "AWS::Region" -> Optional.of(Values.text(inputs.region()));
            case "AWS::Partition" -> Optional.of(Values.text(inputs.partition()));
            case "AWS::URLSuffix" -> Optional.of(Values.text(inputs.urlSuffix()));
            case "AWS::StackName" -> Optional.of(Values.text(inputs.stackName()));
            case "AWS::StackId" -> Optional.of(Values.text(inputs.stackId()));
            case "AWS::NotificationARNs" -> Optional.of(Values.array());
            default -> parameters.find(reference.toString());
        };
    }

    /** A scalar as a string with its dynamic references resolved, still marked with the stand-ins that it came from. */
    private JsonNode asSent(String property, JsonNode scalar) {
        return standIns.marking(() -> {
            InventedText.originsOf(scalar).forEach(standIns::use);
            return Values.text(resolveDynamicReferences(property, scalar.asText()));
        });
    }

    private String resolveDynamicReferences(String property, String text) {
        return DYNAMIC_REFERENCE.matcher(text).replaceAll(match -> {
            String name = match.group(1).replaceFirst(":\\d+$", "");
            String value = standIns.invent(name, match.group().equals(text) ? property : "");
            return Matcher.quoteReplacement(standIns.supplyAndRecord(match.group(), "", value));
        });
    }

    /** Resolves every name, for expressions that may refer to resources. */
    @RequiredArgsConstructor
    private final class Scope implements Evaluator.Scope {
        private final Evaluator evaluator = new Evaluator(template, standIns, this);
        private final Map<String, Optional<String>> properties = new HashMap<>();
        private final Provisioned provisioned;

        @Override
        public JsonNode resolve(Reference reference, String hint) {
            return parameter(reference).orElseGet(() -> Values.text(resolveResource(reference, hint)));
        }

        private String resolveResource(Reference reference, String hint) {
            if (!isDeclared(reference)) {
                return standIns.supplyAndRecord(
                        "macro output " + reference, "", standIns.invent(reference.toString(), hint));
            }
            Resource resource = resources.get(reference.name());
            if (resource == null) {
                throw reference.error(reference.name() + " is used here, but its condition is false");
            }
            Optional<String> real = provisioned.valueOf(reference);
            return real.orElseGet(() ->
                    Placeholders.value(reference, resource.type(), name -> property(resource, name), hint, standIns));
        }

        /** Caches the result, since one name may be built from many others. */
        private Optional<String> property(Resource resource, String name) {
            String key = resource.logicalId() + "." + name;
            if (!properties.containsKey(key)) {
                properties.put(
                        key,
                        resource.properties()
                                .find(name)
                                .map(evaluator::text)
                                .map(text -> resolveDynamicReferences(name, text))
                                .filter(not(String::isEmpty)));
            }
            return properties.get(key);
        }
    }
}
