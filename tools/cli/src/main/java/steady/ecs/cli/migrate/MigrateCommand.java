package steady.ecs.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.FileErrors;
import steady.ecs.cli.support.PlainText;
import steady.ecs.cli.support.WholeFiles;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.Source;

/** {@code steady migrate}. */
@Command(
        name = "migrate",
        sortOptions = false,
        description = {
            "Swap a template's ECS cluster and service types for Steady's.",
            "Prints the template with every other byte kept. That is enough for a new stack. A live stack cannot"
                    + " change a Type in place: use --plan."
        })
public final class MigrateCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "TEMPLATE", description = "A YAML or JSON template, or - for standard input.")
    private Path file;

    @ArgGroup
    private Destination destination = new Destination();

    @Option(
            names = "--reverse",
            description =
                    "Go back to the native types, and remove Convergence and OnDelete, which they lack. A PreDeployTask is refused.")
    private boolean reverse;

    @Option(
            names = {"-p", "--parameter"},
            paramLabel = "KEY=VALUE",
            description = "For --plan: the live value of a parameter that an Fn::ForEach loops over.")
    private Map<String, String> parameters = new LinkedHashMap<>();

    static final class Destination {
        @Option(
                names = {"-o", "--output"},
                paramLabel = "FILE",
                description = "Write the template to this file, which may be TEMPLATE itself.")
        private Path output;

        @Option(
                names = "--plan",
                paramLabel = "DIR",
                description = "Write the templates and AWS CLI commands that move a live stack without restarting a"
                        + " task. DIR must be new or empty.")
        private Path plan;
    }

    @Override
    public Integer call() {
        PrintWriter err = spec.commandLine().getErr();
        Direction direction = reverse ? Direction.TO_NATIVE : Direction.TO_STEADY;
        if (destination.plan == null && !parameters.isEmpty()) {
            throw new BadInputException("--parameter is only for --plan");
        }
        Template template = Template.read(file);
        Stream<String> declared = parameters.keySet().stream().filter(name -> !name.startsWith("AWS::"));
        template.requireParameters(declared.toList(), "--parameter");
        TypeSwap.Result result = TypeSwap.apply(template, direction);
        if (destination.plan != null) {
            writePlan(new MigrationPlan(template, result.template(), direction, parameters).files(), destination.plan);
        } else if (destination.output != null && !destination.output.toString().equals("-")) {
            WholeFiles.write(destination.output, result.template().source().bytes());
        } else {
            print(result.template().source());
        }
        result.notes().forEach(note -> err.println("steady: " + PlainText.of(note)));
        if (result.swapped() == 0) {
            err.printf(
                    "steady: %s has no %s, so nothing changed%n",
                    PlainText.of(template.source().name()), direction.oldTypes());
        }
        return 0;
    }

    private void print(Source source) {
        byte[] bytes = source.bytes();
        if (source.charset().equals(UTF_8)) {
            spec.commandLine().getOut().print(new String(bytes, UTF_8));
        } else {
            // The command's writer would turn it into UTF-8.
            System.out.writeBytes(bytes);
        }
    }

    private void writePlan(Map<String, byte[]> files, Path folder) {
        if (Files.isDirectory(folder) && !isEmpty(folder)) {
            throw new BadInputException(
                    folder + ": is not empty, and may hold a migration that is under way; name another folder");
        }
        WholeFiles.writeFolder(folder, files, Set.of(MigrationPlan.SCRIPT));
        Path script = folder.resolve(MigrationPlan.SCRIPT);
        String runner = Files.isExecutable(script) ? "" : "bash ";
        PrintWriter out = spec.commandLine().getOut();
        files.keySet().forEach(name -> out.println("Wrote " + folder.resolve(name)));
        out.println("Read the script, then run: " + runner + script + " STACK_NAME");
    }

    private static boolean isEmpty(Path folder) {
        try (Stream<Path> present = Files.list(folder)) {
            return present.findAny().isEmpty();
        } catch (IOException e) {
            throw FileErrors.cannotWrite(folder, e);
        }
    }
}
