package steady.ecs.cli.rehearse.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import steady.ecs.cli.template.Inputs;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.cloudformation.ResourceType;

/** The types that a rehearsal can provision. Starts their operations with the requests that CloudFormation sends. */
public final class TypeRegistry {
    private static final int RETRIES = 5;

    private final Map<String, ResourceType> types = new HashMap<>();
    private final Map<String, JsonNode> configurations;
    private final EcsEmulator ecs;
    private final Inputs stack;
    private final String tokenSeed;
    private int requests;

    /** Each type's configuration, if it has one, is under the type's name. */
    public TypeRegistry(List<ResourceType> types, Map<String, JsonNode> configurations, EcsEmulator ecs, Inputs stack) {
        types.forEach(type -> this.types.put(type.name(), type));
        this.configurations = configurations;
        this.ecs = ecs;
        this.stack = stack;
        // The same tokens make a simulated rehearsal repeat exactly. Another emulator would remember them.
        this.tokenSeed = ecs.isSimulated() ? "" : UUID.randomUUID().toString();
    }

    Operation create(StackResource desired) {
        return start(desired, Request.create(desired.type(), desired.properties()));
    }

    Operation update(StackResource from, StackResource to, boolean rollback) {
        Request request = Request.update(to.type(), from.identifiedProperties(), to.identifiedProperties());
        return start(to, request.withPreviousSystemTags(systemTags(from)).withRollback(rollback));
    }

    Operation delete(StackResource resource) {
        return start(resource, Request.delete(resource.type(), resource.identifiedProperties()));
    }

    boolean needsReplacement(StackResource from, StackResource to) {
        if (to.type().equals(TaskDefinitionType.TYPE)) {
            return TaskDefinitionType.needsNewRevision(from.properties(), to.properties());
        }
        return types.get(to.type())
                .schema()
                .path("createOnlyProperties")
                .valueStream()
                .map(pointer -> pointer.asText().substring("/properties".length()))
                .anyMatch(path ->
                        !from.properties().at(path).equals(to.properties().at(path)));
    }

    private Operation start(StackResource resource, Request request) {
        UUID token = UUID.nameUUIDFromBytes((tokenSeed + ++requests).getBytes(UTF_8));
        Request complete = request.withStackId(stack.stackId())
                .withLogicalId(resource.logicalId())
                .withBearerToken(token.toString())
                .withSystemTags(systemTags(resource))
                .withTypeConfiguration(configurations.get(resource.type()));
        return new Operation(types.get(resource.type()), complete, ecs).retrying(RETRIES);
    }

    private Map<String, String> systemTags(StackResource resource) {
        return Map.of(
                "aws:cloudformation:stack-name", stack.stackName(),
                "aws:cloudformation:stack-id", stack.stackId(),
                "aws:cloudformation:logical-id", resource.logicalId());
    }
}
