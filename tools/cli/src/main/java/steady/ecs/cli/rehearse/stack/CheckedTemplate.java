package steady.ecs.cli.rehearse.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import lombok.Getter;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Reference;
import steady.ecs.cli.template.SchemaCheck;
import steady.ecs.cli.template.eval.Resource;
import steady.ecs.cli.template.eval.StackDefinition;

/** One template of a rehearsal. Its constructor evaluates everything once, so that bad input is found before any change. */
public final class CheckedTemplate {
    @Getter
    private final StackDefinition definition;

    private final Map<String, Resource> resources = new HashMap<>();
    private final Map<String, Set<String>> prerequisites = new HashMap<>();
    /** The properties of each provisioned resource, evaluated before any physical id is known. */
    private final Map<String, ObjectNode> drafts = new HashMap<>();

    public CheckedTemplate(StackDefinition definition, Function<ResourceKind, JsonNode> schemas) {
        this.definition = definition;
        definition.resources().forEach(this::refuseUnusableType);
        StackDefinition.Provisioned draftValues = definition.markedAsInvented(this::draftValue);
        for (Resource resource : definition.resources()) {
            resources.put(resource.logicalId(), resource);
            Set<String> all = new HashSet<>(resource.dependencies());
            resource.dependencies().forEach(direct -> all.addAll(prerequisites.get(direct)));
            prerequisites.put(resource.logicalId(), all);
            if (isProvisioned(resource)) {
                ObjectNode draft = definition.properties(resource, draftValues);
                drafts.put(resource.logicalId(), draft);
                JsonNode schema =
                        ResourceKind.ofTypeName(resource.type()).map(schemas).orElse(null);
                if (schema != null) {
                    new SchemaCheck(schema).check(draft, schema, resource.properties(), resource.logicalId());
                }
            }
        }
        definition.outputs(draftValues);
    }

    public String file() {
        return definition.template().source().name();
    }

    /** The resources that a rehearsal really creates, each after those that it depends on. */
    public List<Resource> provisioned() {
        return definition.resources().stream()
                .filter(CheckedTemplate::isProvisioned)
                .toList();
    }

    public List<Resource> placeholders() {
        return definition.resources().stream()
                .filter(resource -> !isProvisioned(resource))
                .toList();
    }

    boolean provisions(String logicalId) {
        return drafts.containsKey(logicalId);
    }

    /** Everything that must exist before a resource, however many placeholders lie between. */
    Set<String> prerequisites(Resource resource) {
        return prerequisites.get(resource.logicalId());
    }

    /** A resource as this template wants it, given the resources that exist now. It has no model yet. */
    StackResource desired(Resource resource, StackDefinition.Provisioned existing) {
        ObjectNode properties = definition.properties(resource, existing);
        return new StackResource(resource, prerequisites(resource), properties, properties.objectNode());
    }

    /** Refuses, as CloudFormation does, an update that gives a resource another type. */
    public void checkCanFollow(CheckedTemplate earlier) {
        for (Resource resource : definition.resources()) {
            Resource before = earlier.resources.get(resource.logicalId());
            if (before != null && !before.type().equals(resource.type())) {
                String cause = "%s is a %s in %s, and CloudFormation cannot change a resource's Type";
                throw resource.span().error(cause.formatted(resource.logicalId(), before.type(), earlier.file()));
            }
        }
    }

    public boolean registersTaskDefinitionAfter(Optional<CheckedTemplate> earlier) {
        return provisioned().stream()
                .filter(resource -> resource.type().equals(TaskDefinitionType.TYPE))
                .map(Resource::logicalId)
                .anyMatch(id -> earlier.map(template -> template.drafts.get(id))
                        .map(before -> TaskDefinitionType.needsNewRevision(before, drafts.get(id)))
                        .orElse(true));
    }

    private static boolean isProvisioned(Resource resource) {
        return ReturnValues.of(resource.type()).isPresent();
    }

    private void refuseUnusableType(Resource resource) {
        if (ResourceKind.ofNativeName(resource.type()).isPresent()) {
            throw resource.span()
                    .error("%s still has the native type %s. Run 'steady migrate %s -o NEW_FILE' and rehearse that."
                            .formatted(resource.logicalId(), resource.type(), file()));
        }
        if (resource.type().matches("(?i)Steady::.*") && !isProvisioned(resource)) {
            String known = ResourceKind.CLUSTER.typeName() + " and " + ResourceKind.SERVICE.typeName();
            throw resource.span().error("there is no type " + resource.type() + ", only " + known);
        }
    }

    /** Stands for a value that is known only once the resource exists, and changes whenever that one might. */
    private Optional<String> draftValue(Reference reference) {
        return Optional.ofNullable(drafts.get(reference.name())).map(draft -> {
            String type = resources.get(reference.name()).type();
            reference.requireAttributeAmong(ReturnValues.of(type).orElseThrow().attributes());

            return "%s-%x".formatted(reference, draft.hashCode());
        });
    }
}
