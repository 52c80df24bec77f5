package steady.ecs.cli.rehearse.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Provider;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.support.Json;

/** A native type that a rehearsal provisions, since services need it. Each of its operations is at most one call to ECS. */
@RequiredArgsConstructor
public abstract class NativeType implements Provider {
    private static final int BUSY_SECONDS = 5;

    private final String name;
    private final String identifier;
    final EcsEmulator ecs;

    /** Makes the call, and on a create puts the identifier into the model. */
    abstract void apply(Action action, ObjectNode model, String logicalId);

    public ResourceType type() {
        ObjectNode schema = Json.object().put("typeName", name);
        schema.putArray("primaryIdentifier").add("/properties/" + identifier);
        schema.putArray("createOnlyProperties").add("/properties/" + identifier);
        return new ResourceType(schema, this);
    }

    @Override
    public byte[] invoke(byte[] payload) {
        ObjectNode reply = Json.object();
        try {
            JsonNode request = Json.MAPPER.readTree(payload);
            ObjectNode model = request.withObject("/requestData/resourceProperties");
            String logicalId = request.at("/requestData/logicalResourceId").asText();
            apply(Action.valueOf(request.path("action").asText()), model, logicalId);
            reply.put("status", "SUCCESS").set("resourceModel", model);
        } catch (EcsEmulator.CallFailedException e) {
            if (e.getMessage().contains("in a busy state")) {
                reply.put("status", "IN_PROGRESS").put("callbackDelaySeconds", BUSY_SECONDS);
            } else {
                reply.put("status", "FAILED").put("errorCode", "InvalidRequest").put("message", e.getMessage());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return reply.toString().getBytes(UTF_8);
    }
}
