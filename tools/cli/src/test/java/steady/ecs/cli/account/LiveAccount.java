package steady.ecs.cli.account;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ExitCode;
import steady.ecs.cli.watch.WatchCommand;
import steady.ecs.cli.why.WhyCommand;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.example.ExampleSurroundings;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Timeline;

/** A simulated account in which Steady's types have never run, and the commands that read it. Their waits move its clock. */
public final class LiveAccount implements AutoCloseable {
    /** The arguments that select the service. */
    public static final String WEB = "web --cluster prod";

    public static final String ROLLS_BACK =
            "{deploymentConfiguration: {deploymentCircuitBreaker: {enable: true, rollback: true}}}";

    /** How a command ended. Bad input gives exit code 2, with its message as the output. */
    public record Run(int exitCode, String output) {
        /** The last line, with --json. */
        public JsonNode verdict() {
            return Json.parse(output.lines().reduce((earlier, later) -> later).orElseThrow());
        }

        public String cause() {
            return verdict().get("cause").asText();
        }

        public Run exits(int expected) {
            assertThat(exitCode).as("%s", output).isEqualTo(expected);
            return this;
        }
    }

    private static final EmbeddedEcs SHARED = EmbeddedEcs.start();

    public final EmbeddedEcs server;
    public final Account ecs;
    private int revisions;

    /** With the example's surroundings, and its cluster. */
    public LiveAccount() {
        this(SHARED);
    }

    public LiveAccount(EmbeddedEcs server) {
        this(server, server.newAccount(1));
        ExampleSurroundings.putIn(ecs);
        call("CreateCluster", "{clusterName: 'prod'}");
    }

    public LiveAccount(EmbeddedEcs server, Account ecs) {
        this.server = server;
        this.ecs = ecs;
    }

    /** Registers the next revision of shop, with these fields of its container changed. */
    public String register(String container) {
        return ExampleSurroundings.register(ecs, "v" + ++revisions, definition -> {
            definition.withObject("/containerDefinitions/0").setAll(ExampleSurroundings.json(container));
            return definition;
        });
    }

    /** Creates a service with these further fields, and returns its ARN. */
    public String create(String name, String revision, String fields) {
        ObjectNode request =
                ExampleSurroundings.serviceRequest(name, revision).setAll(ExampleSurroundings.json(fields));
        return ecs.call("CreateService", request).at("/service/serviceArn").asText();
    }

    /** Creates the service web on a new revision, and lets it settle. */
    public String running(String fields) {
        String arn = create("web", register("{}"), fields);
        ecs.advance(Duration.ofMinutes(30));
        return arn;
    }

    public void deploy(String revision) {
        call("UpdateService", "{cluster: 'prod', service: 'web', taskDefinition: '" + revision + "'}");
    }

    /** Deploys a new revision that has a fault, and returns it. */
    public String deploy(Fault fault) {
        String revision = register("{}");
        ecs.inject(fault, revision);
        deploy(revision);
        return revision;
    }

    public JsonNode call(String operation, String request) {
        return ecs.call(operation, ExampleSurroundings.json(request));
    }

    /** The arguments are separated by spaces. */
    public Run watch(String arguments) {
        return watch(ecs, arguments);
    }

    /** With waits that pass on this timeline. */
    public Run watch(Timeline timeline, String arguments) {
        return run(new WatchCommand(timeline), arguments);
    }

    public Run why(String arguments) {
        return run(new WhyCommand(ecs), arguments);
    }

    /** The packaged command, in a process of its own with real waits. */
    public Program packaged(Object... arguments) throws IOException {
        return Program.steady(arguments)
                .env("AWS_ENDPOINT_URL", server.endpoint())
                .env("AWS_ACCESS_KEY_ID", ecs.accessKeyId());
    }

    private Run run(Callable<Integer> command, String arguments) {
        server.setDefaultAccount(ecs);
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output, true);
        int exitCode = new CommandLine(command)
                .setOut(writer)
                .setErr(writer)
                .setExecutionExceptionHandler((error, line, parsed) -> {
                    if (!(error instanceof BadInputException)) {
                        throw new AssertionError(output.toString(), error);
                    }
                    writer.println(error.getMessage());
                    return ExitCode.BAD_INPUT;
                })
                .execute((arguments + " --endpoint-url " + server.endpoint())
                        .strip()
                        .split(" ", -1));
        return new Run(exitCode, output.toString());
    }

    @Override
    public void close() {
        server.remove(ecs);
    }
}
