package steady.ecs.cli.rehearse.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import steady.ecs.cli.rehearse.SimulatedEcs;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.TestTemplates;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.support.Json;

/**
 * A stack whose cluster and service handlers follow a script, to test CloudFormation's part alone. An operation takes
 * 30 s unless it is told to fail, and is known by a label such as {@code ROLLBACK Web}.
 */
public final class ScriptedStack implements AutoCloseable {
    private static final Inputs INPUTS = TestTemplates.inputs(Map.of());
    private static final int STEP_SECONDS = 10;

    private record ScriptedFailure(int step, String errorCode) {}

    public final SimulatedEcs ecs = new SimulatedEcs();
    public final StackEvents events = new StackEvents(INPUTS, ecs, new StackEvents.Listener() {});
    public final TypeRegistry registry;
    public final Stack stack;

    /** The label and physical id of each operation, as it starts. */
    final List<String> operations = new ArrayList<>();

    /** The {@code requestData} with which each label last started. */
    final Map<String, JsonNode> requests = new HashMap<>();

    private final Map<String, ScriptedFailure> failures = new HashMap<>();
    private final Map<String, Integer> generations = new HashMap<>();

    public ScriptedStack() {
        List<ResourceType> types = new ArrayList<>(
                List.of(new TaskDefinitionType(ecs, "s").type(), new ProviderAssociationsType(ecs).type()));
        for (ResourceKind type : ResourceKind.values()) {
            types.add(new ResourceType(schema(type), payload -> handle(type, payload)));
        }
        registry = new TypeRegistry(any -> types, Map.of(), ecs, INPUTS, "");
        stack = new Stack(registry, events, ecs);
    }

    /** Reads the body of a Resources section, in which Service and Cluster are short for Steady's types. */
    public static StackSource source(String resources) {
        String text =
                "Resources:\n" + resources.indent(2).replaceAll("Type: (Service|Cluster)", "Type: Steady::ECS::$1");
        return StackSource.of(TestTemplates.of(text), INPUTS, ScriptedStack::schema);
    }

    static CheckedTemplate template(String resources) {
        return source(resources).check();
    }

    private static JsonNode schema(ResourceKind type) {
        return Installation.locate().schema(type);
    }

    String create(String resources) {
        return stack.create(template(resources), StackSurroundings.NONE, Instant.MAX);
    }

    /** Forgets earlier operations first. */
    String update(String resources) {
        operations.clear();
        return stack.update(template(resources), StackSurroundings.NONE, Instant.MAX);
    }

    /** A create that fails at 0 s has returned no identifier. */
    void fail(String label, int afterSeconds, String errorCode) {
        failures.put(label, new ScriptedFailure(afterSeconds / STEP_SECONDS, errorCode));
    }

    List<String> eventsOf(String logicalId) {
        return events.events().stream()
                .filter(event -> event.logicalId().equals(logicalId))
                .map(event -> (event.seconds() + " " + event.status() + " " + event.reason()).strip())
                .toList();
    }

    private byte[] handle(ResourceKind type, byte[] payload) {
        JsonNode request = Json.parse(new String(payload, UTF_8));
        String logicalId = request.at("/requestData/logicalResourceId").asText();
        String action = request.path("rollback").asBoolean()
                ? "ROLLBACK"
                : request.get("action").asText();
        String label = action + " " + logicalId;
        ObjectNode model = request.withObject("/requestData/resourceProperties").deepCopy();
        int step = request.at("/callbackContext/step").asInt();
        if (step == 0) {
            if (action.equals("CREATE")) {
                model.put(type.identifier(), logicalId + generations.merge(logicalId, 1, Integer::sum));
            }
            operations.add(action + " " + model.path(type.identifier()).asText());
            requests.put(label, request.get("requestData"));
        }
        ObjectNode reply = Json.object();
        ScriptedFailure failure = failures.get(label);
        if (failure != null && failure.step() == step) {
            reply.put("status", "FAILED").put("errorCode", failure.errorCode()).put("message", "scripted");
        } else {
            reply.put("status", step == 3 ? "SUCCESS" : "IN_PROGRESS").put("callbackDelaySeconds", STEP_SECONDS);
            reply.put("message", step < 2 ? "starting" : "nearly").set("resourceModel", model);
            reply.putObject("callbackContext").put("step", step + 1);
        }
        return reply.toString().getBytes(UTF_8);
    }

    @Override
    public void close() {
        ecs.close();
    }
}
