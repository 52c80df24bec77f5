package steady.ecs.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import steady.ecs.cli.Program;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.rehearse.SimulatedEcs;
import steady.ecs.cli.rehearse.stack.CheckedTemplate;
import steady.ecs.cli.rehearse.stack.Stack;
import steady.ecs.cli.rehearse.stack.StackEvents;
import steady.ecs.cli.rehearse.stack.StackSource;
import steady.ecs.cli.rehearse.stack.StackSurroundings;
import steady.ecs.cli.rehearse.stack.TaskDefinitionType;
import steady.ecs.cli.rehearse.stack.TypeRegistry;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.TestTemplates;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.cloudformation.ResourceType;

/**
 * The rules that version 2 of AWS's contract tests has for reads. The shipped handlers get every input set, on an
 * embedded ECS that has the cluster and the task definitions of the inputs' dependencies.
 */
class ContractReadsIT {
    private final SimulatedEcs ecs = new SimulatedEcs();
    private final ShippedHandlers handlers = new ShippedHandlers(Installation.locate(), ecs.endpoint(), line -> {});
    private final Set<String> pathsRead = new HashSet<>();
    private ResourceKind kind;
    private int requests;

    @AfterEach
    void close() {
        handlers.close();
        ecs.close();
    }

    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void readsMatchTheInputsCoverTheSchemaAndWorkAsCreates(ResourceKind tested) throws IOException {
        kind = tested;
        ContractInputs inputs = new ContractInputs(kind);
        Map<String, String> variables = deployDependencies(inputs);
        for (Path file : inputs.files("_create.json")) {
            Path updateFile = Path.of(file.toString().replace("_create.json", "_update.json"));
            live(ContractInputs.read(file, variables), ContractInputs.read(updateFile, variables));
        }

        assertThat(SchemaPaths.without(schema(), "writeOnlyProperties"))
                .filteredOn(path -> !pathsRead.contains(path))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void theDependenciesPassCfnLint(ResourceKind tested) throws Exception {
        Program.Result lint = Program.of(
                        Program.pythonTool("cfn", "cfn-lint"), new ContractInputs(tested).dependencies())
                .run();

        assertThat(lint.exitCode()).as(lint.output()).isZero();
    }

    /** Creates, updates and deletes a resource, and then creates another from each of its two reads. */
    private void live(ObjectNode create, ObjectNode update) {
        ObjectNode identifier = create(create);
        ObjectNode created = readBack(identifier, create);
        run(Request.update(
                kind.typeName(),
                create.deepCopy().setAll(identifier),
                update.deepCopy().setAll(identifier)));
        ObjectNode updated = readBack(identifier, update);
        run(Request.delete(kind.typeName(), identifier));

        for (ObjectNode read : List.of(created, updated)) {
            ObjectNode template = without(read, "readOnlyProperties");
            ObjectNode copy = create(template);
            readBack(copy, template);
            run(Request.delete(kind.typeName(), copy));
        }
    }

    private ObjectNode create(ObjectNode properties) {
        return run(Request.create(kind.typeName(), properties)).deepCopy().retain(kind.identifier());
    }

    private ObjectNode readBack(ObjectNode identifier, ObjectNode sent) {
        ObjectNode read = run(Request.read(kind.typeName(), identifier));
        List<String> paths = SchemaPaths.in(read).toList();
        assertThat(paths).containsAll(SchemaPaths.listed(schema(), "readOnlyProperties"));
        assertThat(read).isEqualTo(without(read, "writeOnlyProperties"));
        without(sent, "writeOnlyProperties")
                .forEachEntry((name, value) -> assertThat(holds(read.path(name), value))
                        .as("%s was sent as %s and read as %s", name, value, read.path(name))
                        .isTrue());
        pathsRead.addAll(paths);
        return read;
    }

    /** Whether a read has all that was sent. It may add defaults, and reorder a list. */
    private static boolean holds(JsonNode read, JsonNode sent) {
        if (sent.isObject()) {
            return sent.propertyStream().allMatch(member -> holds(read.path(member.getKey()), member.getValue()));
        }
        if (sent.isArray()) {
            return read.size() == sent.size()
                    && sent.valueStream().allMatch(item -> read.valueStream().anyMatch(found -> holds(found, item)));
        }
        return sent.isNumber() ? read.isNumber() && read.asDouble() == sent.asDouble() : read.equals(sent);
    }

    private ObjectNode without(ObjectNode model, String listName) {
        Stream<String> names = SchemaPaths.listed(schema(), listName).stream().map(path -> path.substring(1));
        return model.deepCopy().remove(names.toList());
    }

    /** The contract tests send no stack id. */
    private ObjectNode run(Request request) {
        Request sent = request.withStackId(null).withBearerToken("request-" + ++requests);
        Reply reply =
                new Operation(handlers.type(kind), sent.withCredentials(Credentials.of(ecs.accessKeyId())), ecs).run();
        assertThat(reply.isSuccess())
                .as("%s of %s: %s", request.action(), request.properties(), reply.message())
                .isTrue();
        return reply.model();
    }

    private JsonNode schema() {
        return handlers.type(kind).schema();
    }

    /** Returns the value of each variable that an input can use. */
    private Map<String, String> deployDependencies(ContractInputs inputs) throws IOException {
        Inputs stackInputs = TestTemplates.inputs(Map.of());
        String text = Files.readString(inputs.dependencies())
                .replace("Type: " + ResourceKind.CLUSTER.nativeName(), "Type: " + ResourceKind.CLUSTER.typeName());
        CheckedTemplate template = StackSource.of(TestTemplates.of(text), stackInputs, Installation.locate()::schema)
                .check();
        List<ResourceType> types =
                List.of(handlers.type(ResourceKind.CLUSTER), new TaskDefinitionType(ecs, "dependencies").type());
        StackEvents events = new StackEvents(stackInputs, ecs, new StackEvents.Listener() {});
        Stack stack = new Stack(new TypeRegistry(any -> types, Map.of(), ecs, stackInputs, ""), events, ecs);

        assertThat(stack.create(template, StackSurroundings.NONE, Instant.MAX))
                .as("%s", events.events())
                .isEqualTo("CREATE_COMPLETE");

        Map<String, String> variables = new HashMap<>(ContractInputs.BUILT_IN);
        Map<String, String> outputs = stack.outputs(template);
        inputs.exportNames().forEach((output, export) -> variables.put(export, outputs.get(output)));
        return variables;
    }
}
