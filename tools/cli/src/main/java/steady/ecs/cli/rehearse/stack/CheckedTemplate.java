package steady.ecs.cli.rehearse.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lombok.Getter;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.Reference;
import steady.ecs.cli.template.SchemaCheck;
import steady.ecs.cli.template.eval.Resource;
import steady.ecs.cli.template.eval.StackDefinition;
import steady.ecs.cli.template.eval.StackDefinition.Provisioned;
import steady.ecs.cli.template.stacks.NestedTemplates;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.simulator.scenario.OtherResource;

/**
 * One stack's template, with its nested stacks. Everything is evaluated once on construction, so that bad input is found
 * before any change. A native cluster or service has Steady's type here.
 */
public final class CheckedTemplate {
    private static final Pattern DESCRIBED_TYPES = Pattern.compile(
            "AWS::(EC2::(?!Instance|LaunchTemplate)|(ECR|EFS|ElasticLoadBalancingV2|IAM|KMS|SecretsManager)::).*");

    @Getter
    private final StackDefinition definition;

    @Getter
    private final Inputs inputs;

    @Getter
    private final StandIns standIns;

    private final NestedStacks nestedStacks;

    private final Map<String, Resource> resources = new LinkedHashMap<>();
    private final Map<String, Set<String>> prerequisites = new HashMap<>();
    /** The properties of each provisioned resource, evaluated before any physical id is known. */
    private final Map<String, ObjectNode> drafts = new HashMap<>();
    /** Each nested stack, evaluated with drafts of its parameters. */
    private final Map<String, CheckedTemplate> children = new LinkedHashMap<>();

    private Map<String, PassedValue> draftOutputs;

    CheckedTemplate(StackSource source, StandIns standIns) {
        this.definition = new StackDefinition(source.template(), standIns);
        this.inputs = source.inputs();
        this.standIns = standIns;
        this.nestedStacks = new NestedStacks(source, definition, standIns);
        draftAll(source.schemas());
    }

    private void draftAll(Function<ResourceKind, JsonNode> schemas) {
        definition.resources().forEach(CheckedTemplate::refuseUnknownType);
        for (Resource written : definition.resources()) {
            Resource resource = withSteadysType(written);
            resources.put(resource.logicalId(), resource);
            Set<String> all = new HashSet<>(resource.dependencies());
            resource.dependencies().forEach(direct -> all.addAll(prerequisites.get(direct)));
            prerequisites.put(resource.logicalId(), all);
            if (ReturnValues.of(resource.type()).isPresent()) {
                ObjectNode draft = definition.properties(resource, this::draftValue);
                drafts.put(resource.logicalId(), draft);
                ResourceKind.ofTypeName(resource.type())
                        .map(schemas)
                        .ifPresent(schema -> new SchemaCheck(schema)
                                .check(draft, schema, resource.properties(), resource.logicalId()));
            }
            nested(resource, this::draftValue).ifPresent(child -> addChild(resource, child));
        }
        definition.outputs(this::draftValue);
    }

    private void addChild(Resource resource, CheckedTemplate child) {
        children.put(resource.logicalId(), child);
        int count = withNested().values().stream()
                .mapToInt(stack -> stack.resources.size())
                .sum();
        NestedTemplates.checkResourceCount(count, resource.span()::error);
    }

    public String file() {
        return definition.template().source().name();
    }

    /** This stack and those nested in it at any depth, each by what the paths of its resources start with. */
    public Map<String, CheckedTemplate> withNested() {
        Map<String, CheckedTemplate> all = new LinkedHashMap<>(Map.of("", this));
        children.forEach((id, child) -> child.withNested().forEach((path, each) -> all.put(id + "/" + path, each)));
        return all;
    }

    /** The resources that a rehearsal really creates, each after those that it depends on. */
    public List<Resource> provisioned() {
        return resources.values().stream()
                .filter(resource -> provisions(resource.logicalId()))
                .toList();
    }

    public List<Resource> placeholders() {
        return resources.values().stream()
                .filter(resource -> !provisions(resource.logicalId()))
                .toList();
    }

    /** Whether it has a cluster, service or task definition of its own. */
    public boolean usesEcs() {
        return !drafts.isEmpty();
    }

    /** What is not rehearsed as it is written, apart from placeholders and stand-ins. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        String swapped = definition.resources().stream()
                .filter(resource -> ResourceKind.ofNativeName(resource.type()).isPresent())
                .map(Resource::logicalId)
                .collect(Collectors.joining(", "));
        if (!swapped.isEmpty()) {
            notes.add(file() + ": the native types of " + swapped
                    + " are swapped for Steady's in memory. 'steady migrate' does that to the file");
        }
        definition.template().macros().forEach(macro -> notes.add(file() + ": the transform " + macro + " is not run"));
        notes.addAll(nestedStacks.notes());
        return notes;
    }

    /** The values that other stacks can import from this one and its nested stacks, before any of them exists. */
    public Map<String, PassedValue> draftExports() {
        Map<String, PassedValue> exports = new HashMap<>();
        withNested().values().forEach(stack -> exports.putAll(stack.exports(stack::draftValue)));
        return exports;
    }

    /** The names of what this stack and its nested stacks import, as {@link #exports} spells them. */
    public Set<String> imports() {
        Set<String> imports = new LinkedHashSet<>();
        for (CheckedTemplate stack : withNested().values()) {
            imports.addAll(stack.definition.imports(stack::draftValue));
            imports.addAll(stack.standIns().imports());
        }
        return imports;
    }

    /** Its own exports by name, and its outputs as {@code STACK.OUTPUT}, which is what Fn::GetStackOutput asks for. */
    Map<String, PassedValue> exports(Provisioned existing) {
        Map<String, PassedValue> outputs = outputs(existing);
        Map<String, PassedValue> exports = new HashMap<>();
        definition
                .exports(existing)
                .forEach((name, output) ->
                        Optional.ofNullable(outputs.get(output)).ifPresent(value -> exports.put(name, value)));
        return exports;
    }

    Map<String, PassedValue> outputs(Provisioned existing) {
        return new PassedValues(definition, standIns()).outputs(markingIds(existing));
    }

    /** The stack that a resource is, given the resources that exist now. Empty unless it has a local template. */
    Optional<CheckedTemplate> nested(Resource resource, Provisioned existing) {
        return nestedStacks.open(resource, markingIds(existing));
    }

    /** What a reference to a nested stack gives. */
    Optional<String> valueOf(Reference reference, CheckedTemplate child, Map<String, PassedValue> outputs) {
        return nestedStacks.valueOf(reference, child, outputs);
    }

    /** Another stack gets an id as it got the id's draft, so that it is evaluated in the same way both times. */
    private Provisioned markingIds(Provisioned existing) {
        return reference -> (drafts.containsKey(reference.name()) ? definition.markedAsInvented(existing) : existing)
                .valueOf(reference);
    }

    boolean provisions(String logicalId) {
        return drafts.containsKey(logicalId) || children.containsKey(logicalId);
    }

    /** The drafts of the resources of a type, by the draft of what {@code Ref} gives for each. */
    Map<String, ObjectNode> drafts(String type) {
        Map<String, ObjectNode> found = new LinkedHashMap<>();
        resources.values().stream()
                .filter(resource -> resource.type().equals(type))
                .forEach(resource -> found.put(
                        draftId(new Reference(resource.logicalId(), "", resource.span())),
                        drafts.get(resource.logicalId())));
        return found;
    }

    /** Everything that must exist before a resource, however many placeholders lie between. */
    Set<String> prerequisites(Resource resource) {
        return prerequisites.get(resource.logicalId());
    }

    /** A resource as this template wants it, given the resources that exist now. It has no model yet. */
    StackResource desired(Resource resource, Provisioned existing) {
        ObjectNode properties = definition.properties(resource, existing);
        return new StackResource(resource, prerequisites(resource), properties, properties.objectNode());
    }

    /** A placeholder as the services around ECS would describe it. Empty for one that they have no part in. */
    Optional<OtherResource> described(Resource resource, Provisioned existing) {
        if (!DESCRIBED_TYPES.matcher(resource.type()).matches()) {
            return Optional.empty();
        }
        String attribute = resource.type().equals("AWS::EC2::VPC") ? "DefaultSecurityGroup" : "Arn";
        return Optional.of(new OtherResource(
                resource.type(),
                definition.valueOf(resource, "", existing),
                definition.properties(resource, existing),
                Map.of(attribute, definition.valueOf(resource, attribute, existing)),
                resource.logicalId()));
    }

    /** Refuses, as CloudFormation does, an update that gives a resource another type. */
    public void checkCanFollow(CheckedTemplate earlier) {
        for (Resource resource : resources.values()) {
            Resource before = earlier.resources.get(resource.logicalId());
            if (before != null && !before.type().equals(resource.type())) {
                String cause = "%s is a %s in %s, and CloudFormation cannot change a resource's Type";
                throw resource.span().error(cause.formatted(resource.logicalId(), before.type(), earlier.file()));
            }
        }
        children.forEach(
                (id, child) -> Optional.ofNullable(earlier.children.get(id)).ifPresent(child::checkCanFollow));
    }

    public boolean hasPreDeployTask() {
        return withNested().values().stream()
                .flatMap(stack -> stack.drafts.values().stream())
                .anyMatch(draft -> draft.has("PreDeployTask"));
    }

    public boolean sharesResourceWith(CheckedTemplate other) {
        return !Collections.disjoint(resources.keySet(), other.resources.keySet());
    }

    public boolean registersTaskDefinitionAfter(Optional<CheckedTemplate> earlier) {
        boolean inNested = children.entrySet().stream()
                .anyMatch(child -> child.getValue()
                        .registersTaskDefinitionAfter(earlier.map(template -> template.children.get(child.getKey()))));
        return inNested
                || provisioned().stream()
                        .filter(resource -> resource.type().equals(TaskDefinitionType.TYPE))
                        .map(Resource::logicalId)
                        .anyMatch(id -> earlier.map(template -> template.drafts.get(id))
                                .map(before -> TaskDefinitionType.needsNewRevision(before, drafts.get(id)))
                                .orElse(true));
    }

    private static Resource withSteadysType(Resource written) {
        return new Resource(
                written.logicalId(),
                ResourceKind.ofNativeName(written.type())
                        .map(ResourceKind::typeName)
                        .orElse(written.type()),
                written.properties(),
                written.dependencies(),
                written.deletionPolicy(),
                written.updateReplacePolicy(),
                written.span());
    }

    private static void refuseUnknownType(Resource resource) {
        if (resource.type().matches("(?i)Steady::.*")
                && ResourceKind.ofTypeName(resource.type()).isEmpty()) {
            String known = ResourceKind.CLUSTER.typeName() + " and " + ResourceKind.SERVICE.typeName();
            throw resource.span().error("there is no type " + resource.type() + ", only " + known);
        }
    }

    private Optional<String> draftValue(Reference reference) {
        CheckedTemplate child = children.get(reference.name());
        if (child != null) {
            return valueOf(reference, child, child.draftOutputs());
        }
        return definition
                .markedAsInvented(any -> Optional.of(reference)
                        .filter(known -> drafts.containsKey(known.name()))
                        .map(this::draftId))
                .valueOf(reference);
    }

    private Map<String, PassedValue> draftOutputs() {
        if (draftOutputs == null) {
            draftOutputs = outputs(this::draftValue);
        }
        return draftOutputs;
    }

    /** Stands for a value that is known only once the resource exists, and changes whenever that one might. */
    private String draftId(Reference reference) {
        String type = resources.get(reference.name()).type();
        reference.requireAttributeAmong(ReturnValues.of(type).orElseThrow().attributes());
        return "%s-%x".formatted(reference, drafts.get(reference.name()).hashCode());
    }
}
