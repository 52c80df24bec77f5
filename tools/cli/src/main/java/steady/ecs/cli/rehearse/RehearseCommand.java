package steady.ecs.cli.rehearse;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import steady.ecs.cli.containers.ContainerOptions;
import steady.ecs.cli.containers.Containers;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.rehearse.stack.EcsEmulator;
import steady.ecs.cli.rehearse.stack.ProviderAssociationsType;
import steady.ecs.cli.rehearse.stack.TaskDefinitionType;
import steady.ecs.cli.rehearse.stack.TypeRegistry;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ExitCode;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.RealTime;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Inputs;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.support.Arns;

/** {@code steady rehearse}. */
@Command(
        name = "rehearse",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = {
            "Create, update and delete a template's ECS resources on a simulated ECS.",
            "Runs the real handlers, and rolls back as CloudFormation would. Native clusters and services get Steady's"
                    + " types in memory. Other resources get placeholders, and a task fails if 'steady check' proves them"
                    + " broken. Nothing reaches AWS, and nothing is stored.",
            "A parameter or import with no value gets a stand-in. Defaults: --stack-name " + Inputs.STACK_NAME
                    + ", --region " + Arns.REGION + ", --account " + Arns.ACCOUNT + ".",
            "Exits with 0 on success, 1 if the deployment failed, and 2 on bad input."
        })
public final class RehearseCommand implements Callable<Integer> {
    private CommandSpec spec;

    @Mixin
    private TemplateOptions templateOptions;

    @Option(
            names = "--fault",
            paramLabel = "NAME",
            completionCandidates = FaultNames.class,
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

    @Mixin
    private ContainerOptions containerOptions;

    @Option(names = "--keep", description = "With --containers, leave a stack that deploys up until Ctrl-C.")
    private boolean keep;

    @Option(names = "--json", description = "Print one JSON document in place of text.")
    private boolean json;

    @Option(names = "--logs", description = "Print the handlers' logs on standard error.")
    private boolean logs;

    static final class FaultNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Arrays.stream(Fault.values()).map(Fault::label).iterator();
        }
    }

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
        if (containerOptions.isOn() && endpoint != null) {
            throw new BadInputException(
                    "--containers needs the embedded ECS, so it cannot be used with --endpoint-url");
        }
        if (keep && !containerOptions.isOn()) {
            throw new BadInputException("--keep needs --containers");
        }
        Installation installation = Installation.locate();
        LoadedTemplates loaded = templateOptions.load(installation, endpoint == null);
        Optional<Fault> fault = Optional.ofNullable(faultName).map(name -> fault(name, loaded.releases()));
        Map<String, JsonNode> configurations =
                typeConfiguration == null ? Map.of() : TypeConfiguration.read(typeConfiguration, installation);
        PrintWriter err = spec.commandLine().getErr();
        Consumer<String> log = logs ? message -> err.println(message.stripTrailing()) : message -> {};
        loaded.warnings().forEach(warning -> err.println("steady: warning: " + warning));
        try (Containers containers = containerOptions.open(err).orElse(null);
                EcsEmulator ecs = connect(Optional.ofNullable(containers));
                ShippedHandlers handlers = new ShippedHandlers(installation, ecs.endpoint(), log)) {
            AtomicReference<Fault> injected = new AtomicReference<>();
            Consumer<String> onRegistered = arn ->
                    Optional.ofNullable(injected.get()).ifPresent(chosen -> ((SimulatedEcs) ecs).inject(chosen, arn));
            // The same tokens make a simulated rehearsal repeat exactly. Another emulator would remember them.
            String tokenSeed = endpoint == null ? "" : UUID.randomUUID().toString();
            TypeRegistry registry = new TypeRegistry(
                    stack -> types(stack, ecs, handlers, onRegistered),
                    configurations,
                    ecs,
                    loaded.firstInputs(),
                    tokenSeed);
            Optional<Containers> real = Optional.ofNullable(containers);
            Rehearsal.Result result = rehearse(loaded, ecs, registry, real, () -> fault.ifPresent(injected::set));
            real.ifPresent(Containers::warnOfUnusedOptions);
            if (result.succeeded()) {
                warnOfOptionsWithNoEffect(fault, err);
            }
            // Whoever asked to keep the stack is waiting for its addresses, so end if they were lost.
            if (result.succeeded() && keep && !spec.commandLine().getOut().checkError() && !System.out.checkError()) {
                err.println("steady: the stack stays up until Ctrl-C, which removes its containers");
                ((SimulatedEcs) ecs).keepRunning();
            }
            return result.succeeded() ? 0 : ExitCode.FAILED;
        }
    }

    private EcsEmulator connect(Optional<Containers> containers) {
        return endpoint == null
                ? new SimulatedEcs(EmbeddedEcs.start(), containers.map(Containers::agent), new RealTime())
                : RemoteEcs.connect(endpoint);
    }

    /** The types that are provisioned in a stack. The consumer gets the ARN of each new task definition revision. */
    static List<ResourceType> types(
            Inputs stack, EcsEmulator ecs, ShippedHandlers handlers, Consumer<String> onRegistered) {
        return List.of(
                handlers.type(ResourceKind.CLUSTER),
                handlers.type(ResourceKind.SERVICE),
                new TaskDefinitionType(ecs, stack.stackName())
                        .onRegistered(onRegistered)
                        .type(),
                new ProviderAssociationsType(ecs).type());
    }

    private void warnOfOptionsWithNoEffect(Optional<Fault> fault, PrintWriter err) {
        if (cancelAfter != null) {
            err.println("steady: nothing was cancelled: the deployment took less than " + cancelAfter + " seconds");
        }
        fault.filter(Fault::doomed)
                .ifPresent(doomed -> err.println("steady: the fault " + doomed.label()
                        + " failed nothing: no service ran a task that it affects, or Convergence lets that pass"));
    }

    private Rehearsal.Result rehearse(
            LoadedTemplates loaded,
            EcsEmulator ecs,
            TypeRegistry registry,
            Optional<Containers> containers,
            Runnable beforeLast) {
        PrintWriter out = spec.commandLine().getOut();
        RehearsalReport report = json ? new JsonReport(out) : new TextReport(out, loaded.eventNames());
        List<String> notes = new ArrayList<>(json ? loaded.warnings() : List.of());
        if (endpoint != null) {
            notes.add("surroundings are not simulated with --endpoint-url. 'steady check' checks them");
        }
        containers.map(Containers::description).ifPresent(notes::add);
        report.rehearsalStarted(loaded.assumptions(endpoint == null, notes));
        Optional<Duration> limit = Optional.ofNullable(cancelAfter).map(Duration::ofSeconds);
        Rehearsal.Result result = new Rehearsal(registry, ecs, loaded.firstInputs(), report)
                .keepsStacks(keep)
                .run(loaded.releases(), beforeLast, limit);
        report.rehearsalEnded(result);
        return result;
    }

    /** Refuses a fault that could have no effect, since the rehearsal would then pass for the wrong reason. */
    private Fault fault(String name, List<Release> releases) {
        Fault fault = Fault.named(name)
                .orElseThrow(() -> new BadInputException("There is no fault named " + name + ". The faults are "
                        + Arrays.stream(Fault.values()).map(Fault::label).collect(joining(", "))));
        int last = releases.size() - 1;
        Optional<Release> previous = last == 0 ? Optional.empty() : Optional.of(releases.get(last - 1));
        if (endpoint != null) {
            throw new BadInputException("--fault needs the embedded ECS, so it cannot be used with --endpoint-url");
        }
        if (fault.onlyOnUpdate() && previous.isEmpty()) {
            throw new BadInputException("The fault " + name + " only strikes an update, so give two templates");
        }
        if (fault.onlyInOneOffTasks()
                && releases.get(last).stacks().stream()
                        .noneMatch(stack -> stack.draft().hasPreDeployTask())) {
            throw new BadInputException("The fault " + name + " only strikes a PreDeployTask, and "
                    + releases.get(last).path() + " has none");
        }
        if (!releases.get(last).registersTaskDefinitionAfter(previous)) {
            throw new BadInputException("--fault applies to the task definition revisions that the last template adds,"
                    + " and " + releases.get(last).path()
                    + " adds none. To deploy another image, change the template or use --update-parameter");
        }
        return fault;
    }
}
