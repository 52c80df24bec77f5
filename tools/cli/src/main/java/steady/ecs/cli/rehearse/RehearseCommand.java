package steady.ecs.cli.rehearse;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.rehearse.TemplateOptions.Loaded;
import steady.ecs.cli.rehearse.stack.CheckedTemplate;
import steady.ecs.cli.rehearse.stack.EcsEmulator;
import steady.ecs.cli.rehearse.stack.ProviderAssociationsType;
import steady.ecs.cli.rehearse.stack.Stack;
import steady.ecs.cli.rehearse.stack.StackEvents;
import steady.ecs.cli.rehearse.stack.TaskDefinitionType;
import steady.ecs.cli.rehearse.stack.TypeRegistry;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ExitCode;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.scenario.Fault;

/** {@code steady rehearse}. */
@Command(
        name = "rehearse",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = {
            "Create, update and delete a template's ECS resources on a simulated ECS.",
            "Runs the real handlers, and rolls back as CloudFormation would. Other resources get placeholders. Nothing"
                    + " reaches AWS, and nothing is stored.",
            "Exits with 0 on success, 1 if the deployment failed, and 2 on bad input."
        })
public final class RehearseCommand implements Callable<Integer> {
    private CommandSpec spec;

    @Mixin
    private TemplateOptions templateOptions;

    @Option(
            names = "--fault",
            paramLabel = "NAME",
            description = "Bring a fault, listed below, on the task definition revisions that the last template adds.")
    private String faultName;

    @Option(
            names = "--cancel-after",
            paramLabel = "SECONDS",
            description = "Cancel the last template's deployment after this long.")
    private Integer cancelAfter;

    @Option(
            names = "--type-configuration",
            paramLabel = "FILE",
            description = "The types' account-wide settings, in JSON or YAML.")
    private Path typeConfiguration;

    @Option(
            names = "--endpoint-url",
            paramLabel = "URL",
            description = "Use another emulator of ECS, such as moto, with dummy credentials and real waiting.")
    private URI endpoint;

    @Option(names = "--json", description = "Print one JSON document in place of text.")
    private boolean json;

    @Option(names = "--logs", description = "Print the handlers' logs on standard error.")
    private boolean logs;

    @Spec
    void setSpec(CommandSpec spec) {
        this.spec = spec;
        spec.usageMessage()
                .footer(
                        "%nFaults that must fail a deployment:",
                        listFaults(true), "%nFaults that it must ride out:", listFaults(false));
    }

    private static String listFaults(boolean doomed) {
        return Arrays.stream(Fault.values())
                .filter(fault -> fault.doomed() == doomed)
                .map(fault -> "  %-22s %s"
                        .formatted(fault.label(), fault.description().replace("%", "%%")))
                .collect(joining("%n"));
    }

    @Override
    public Integer call() {
        if (cancelAfter != null && cancelAfter < 0) {
            throw new BadInputException("--cancel-after cannot be negative");
        }
        Installation installation = Installation.locate();
        Loaded loaded = templateOptions.load(installation);
        Optional<Fault> fault = Optional.ofNullable(faultName).map(name -> fault(name, loaded.checkedTemplates()));
        Map<String, JsonNode> configurations =
                typeConfiguration == null ? Map.of() : TypeConfiguration.read(typeConfiguration, installation);
        PrintWriter err = spec.commandLine().getErr();
        Consumer<String> log = logs ? message -> err.println(message.stripTrailing()) : message -> {};
        try (EcsEmulator ecs = endpoint == null ? new SimulatedEcs() : RemoteEcs.connect(endpoint);
                ShippedHandlers handlers = new ShippedHandlers(installation, ecs.endpoint(), log)) {
            TaskDefinitionType taskDefinitions =
                    new TaskDefinitionType(ecs, loaded.inputs().stackName());
            List<ResourceType> types = List.of(
                    handlers.type(ResourceKind.CLUSTER),
                    handlers.type(ResourceKind.SERVICE),
                    taskDefinitions.type(),
                    new ProviderAssociationsType(ecs).type());
            Runnable injectFault = () -> fault.ifPresent(
                    chosen -> taskDefinitions.onRegistered(arn -> ((SimulatedEcs) ecs).inject(chosen, arn)));
            // The same tokens make a simulated rehearsal repeat exactly. Another emulator would remember them.
            String tokenSeed = endpoint == null ? "" : UUID.randomUUID().toString();
            TypeRegistry registry = new TypeRegistry(types, configurations, ecs, loaded.inputs(), tokenSeed);
            Rehearsal.Result result = rehearse(loaded, ecs, registry, injectFault);
            if (result.succeeded()) {
                warnOfOptionsWithNoEffect(fault, err);
            }
            return result.succeeded() ? 0 : ExitCode.FAILED;
        }
    }

    private void warnOfOptionsWithNoEffect(Optional<Fault> fault, PrintWriter err) {
        if (cancelAfter != null) {
            err.println("steady: nothing was cancelled: the deployment took less than " + cancelAfter + " seconds");
        }
        fault.filter(Fault::doomed)
                .ifPresent(doomed -> err.println("steady: the fault " + doomed.label()
                        + " failed nothing: no service ran a task that it affects, or Convergence lets that pass"));
    }

    private Rehearsal.Result rehearse(Loaded loaded, EcsEmulator ecs, TypeRegistry registry, Runnable beforeLast) {
        PrintWriter out = spec.commandLine().getOut();
        RehearsalReport report = json ? new JsonReport(out) : new TextReport(out, loaded.logicalIds());
        report.rehearsalStarted(loaded.assumptions(endpoint == null));
        StackEvents events = new StackEvents(loaded.inputs(), ecs, report);
        Optional<Duration> limit = Optional.ofNullable(cancelAfter).map(Duration::ofSeconds);
        Rehearsal.Result result = new Rehearsal(new Stack(registry, events, ecs), events, ecs, beforeLast, limit)
                .run(loaded.checkedTemplates(), report);
        report.rehearsalEnded(result);
        return result;
    }

    /** Refuses a fault that could have no effect, since the rehearsal would then pass for the wrong reason. */
    private Fault fault(String name, List<CheckedTemplate> checkedTemplates) {
        Fault fault = Fault.named(name)
                .orElseThrow(() -> new BadInputException("There is no fault named " + name + ". The faults are "
                        + Arrays.stream(Fault.values()).map(Fault::label).collect(joining(", "))));
        int last = checkedTemplates.size() - 1;
        Optional<CheckedTemplate> previous = last == 0 ? Optional.empty() : Optional.of(checkedTemplates.get(last - 1));
        if (endpoint != null) {
            throw new BadInputException("--fault needs the embedded ECS, so it cannot be used with --endpoint-url");
        }
        if (fault.onlyOnUpdate() && previous.isEmpty()) {
            throw new BadInputException("The fault " + name + " only strikes an update, so give two templates");
        }
        if (!checkedTemplates.get(last).registersTaskDefinitionAfter(previous)) {
            throw new BadInputException("--fault applies to the task definition revisions that the last template adds,"
                    + " and " + checkedTemplates.get(last).file()
                    + " adds none. To deploy another image, change the template or use --update-parameter");
        }
        return fault;
    }
}
