package steady.ecs.cli.rehearse.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.template.Inputs;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.support.Arns;

/** The types that a rehearsal can provision. Starts their operations with the requests that CloudFormation sends. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class TypeRegistry {
    private static final int RETRIES = 5;

    /** Gives the types for a stack. */
    private final Function<Inputs, List<ResourceType>> types;
    /** Each type's configuration, if it has one, under the type's name. */
    private final Map<String, JsonNode> configurations;

    private final EcsEmulator ecs;
    private final Inputs stack;
    /** Request tokens are derived from this and the number of the request. */
    private final String tokenSeed;

    private final AtomicInteger requests;

    public TypeRegistry(
            Function<Inputs, List<ResourceType>> types,
            Map<String, JsonNode> configurations,
            EcsEmulator ecs,
            Inputs stack,
            String tokenSeed) {
        this(types, configurations, ecs, stack, tokenSeed, new AtomicInteger());
    }

    /** The registry as another stack uses it. No two requests get the same token. */
    public TypeRegistry forStack(Inputs other) {
        return new TypeRegistry(types, configurations, ecs, other, tokenSeed, requests);
    }

    /** A missing node if the type has none. */
    public JsonNode configurationOf(String type) {
        return configurations.getOrDefault(type, MissingNode.getInstance());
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
        JsonNode createOnly = typeOf(to).schema().path("createOnlyProperties");
        return createOnly
                .valueStream()
                .map(pointer -> pointer.asText().substring("/properties".length()))
                .anyMatch(path ->
                        !from.properties().at(path).equals(to.properties().at(path)));
    }

    private Operation start(StackResource resource, Request request) {
        UUID token = UUID.nameUUIDFromBytes((tokenSeed + requests.incrementAndGet()).getBytes(UTF_8));
        Request complete = request.withAccount(stack.account(), Arns.REGION)
                .withCredentials(Credentials.of(ecs.accessKeyId()))
                .withStackId(stack.stackId())
                .withLogicalId(resource.logicalId())
                .withBearerToken(token.toString())
                .withSystemTags(systemTags(resource))
                .withTypeConfiguration(configurations.get(resource.type()));
        return new Operation(typeOf(resource), complete, ecs).retrying(RETRIES);
    }

    private ResourceType typeOf(StackResource resource) {
        return types.apply(stack).stream()
                .filter(type -> type.name().equals(resource.type()))
                .findFirst()
                .orElseThrow();
    }

    private Map<String, String> systemTags(StackResource resource) {
        return Map.of(
                "aws:cloudformation:stack-name", stack.stackName(),
                "aws:cloudformation:stack-id", stack.stackId(),
                "aws:cloudformation:logical-id", resource.logicalId());
    }
}
