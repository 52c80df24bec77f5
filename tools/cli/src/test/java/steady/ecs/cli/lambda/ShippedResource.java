package steady.ecs.cli.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Timeline;

/** One resource, taken through its life as a stack would take it. Create, update and delete must succeed. */
final class ShippedResource {
    private final ResourceType type;
    private final Timeline timeline;
    private final UnaryOperator<Request> customiseRequest;
    private final List<String> progress = new ArrayList<>();
    private ObjectNode model;

    ShippedResource(ResourceType type, Timeline timeline, UnaryOperator<Request> customiseRequest) {
        this.type = type;
        this.timeline = timeline;
        this.customiseRequest = customiseRequest;
    }

    static ObjectNode json(String text) {
        return (ObjectNode) Json.parse(text);
    }

    void create(String properties) {
        succeeded(tryToCreate(properties));
    }

    Reply tryToCreate(String properties) {
        model = json(properties);
        Reply reply = run(Request.create(type.name(), model));
        if (reply.model() != null) {
            model.set(identifierName(), reply.model().get(identifierName()));
        }
        return reply;
    }

    /** Sets these properties and keeps the others. */
    void update(String changes) {
        ObjectNode desired = model.deepCopy().setAll(json(changes));
        succeeded(run(Request.update(type.name(), model, desired)));
        model = desired;
    }

    Reply read() {
        return run(Request.read(type.name(), model.deepCopy().retain(identifierName())));
    }

    boolean isListed() {
        JsonNode identifier = model.get(identifierName());
        String token = null;
        do {
            Reply page = succeeded(run(Request.list(type.name()).withNextToken(token)));
            if (page.models().stream().anyMatch(listed -> identifier.equals(listed.get(identifierName())))) {
                return true;
            }
            token = page.nextToken();
        } while (token != null);
        return false;
    }

    void delete() {
        succeeded(run(Request.delete(type.name(), model)));
    }

    /** The messages of the IN_PROGRESS replies so far. */
    List<String> progress() {
        return progress;
    }

    private String identifierName() {
        return type.schema().at("/primaryIdentifier/0").asText().replace("/properties/", "");
    }

    private Reply run(Request request) {
        Operation operation = new Operation(type, customiseRequest.apply(request.withScalarsAsStrings()), timeline);
        Reply reply = operation.step();
        while (!operation.isDone()) {
            progress.add(reply.message());
            reply = operation.step();
        }
        return reply;
    }

    private static Reply succeeded(Reply reply) {
        assertThat(reply.status())
                .as("%s: %s", reply.errorCode(), reply.message())
                .isEqualTo(Reply.Status.SUCCESS);
        return reply;
    }
}
