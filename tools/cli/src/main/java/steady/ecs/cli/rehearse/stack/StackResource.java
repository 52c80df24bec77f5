package steady.ecs.cli.rehearse.stack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Set;
import lombok.With;
import steady.ecs.cli.template.eval.Resource;
import steady.ecs.cli.template.stacks.NestedTemplates;
import steady.ecs.simulator.support.Json;

/**
 * What CloudFormation remembers of one physical resource.
 *
 * @param properties as last sent
 * @param model what its create returned, which has the {@code Ref} and {@code GetAtt} values; empty before that
 */
record StackResource(
        Resource declaration,
        Set<String> prerequisites,
        ObjectNode properties,
        @With ObjectNode model) {

    private static final String STACK_ID = "StackId";

    /** A nested stack. No properties are kept, since its own resources' decide what an update changes. */
    static StackResource ofStack(Resource declaration, Set<String> prerequisites, String stackId) {
        return new StackResource(
                declaration, prerequisites, Json.object(), Json.object().put(STACK_ID, stackId));
    }

    boolean isStack() {
        return NestedTemplates.TYPES.contains(type());
    }

    String logicalId() {
        return declaration.logicalId();
    }

    String type() {
        return declaration.type();
    }

    /** Empty until a handler has returned it. */
    String physicalId() {
        return model.path(identifier()).asText();
    }

    boolean exists() {
        return !physicalId().isEmpty();
    }

    /** What an update or delete sends: the properties, and the identifier. */
    ObjectNode identifiedProperties() {
        return properties.deepCopy().put(identifier(), physicalId());
    }

    boolean dependsOn(StackResource other) {
        return prerequisites.contains(other.logicalId());
    }

    private String identifier() {
        return isStack() ? STACK_ID : ReturnValues.of(type()).orElseThrow().identifier();
    }
}
