package steady.ecs.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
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
import steady.ecs.cli.support.Installation;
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
                    + " change a Type in place: use --plan. Several templates need --in-place, or -o and a folder."
        })
public final class MigrateCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "PATH",
            arity = "1..*",
            description = "A YAML or JSON template, a folder of them, or - for standard input.")
    private List<Path> paths;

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
                paramLabel = "FILE|DIR",
                description = "Write the template to this file, which may be PATH itself. If this is a folder, or PATH"
                        + " is a folder or several files, write every template and its local nested ones into this"
                        + " folder, and overwrite nothing.")
        private Path output;

        @Option(names = "--in-place", description = "Change the templates themselves, and their local nested ones.")
        private boolean inPlace;

        @Option(
                names = "--plan",
                paramLabel = "DIR",
                description = "Write the templates and AWS CLI commands that move a live stack without restarting a"
                        + " task, and that can abort the move. DIR must be new or empty.")
        private Path plan;
    }

    @Override
    public Integer call() {
        if (destination.plan == null && !parameters.isEmpty()) {
            throw new BadInputException("--parameter is only for --plan");
        }
        Direction direction = reverse ? Direction.TO_NATIVE : Direction.TO_STEADY;
        boolean isOneFile = paths.size() == 1 && !isFolder(paths.get(0));
        boolean takesSeveral = destination.inPlace || (hasOutput() && (!isOneFile || isFolder(destination.output)));
        List<TypeSwap.Result> results = takesSeveral
                ? migrateSeveral(direction)
                : List.of(migrateOne(isOneFile ? Template.read(paths.get(0)) : onlyTemplate(direction), direction));
        PrintWriter err = spec.commandLine().getErr();
        Notes.after(results, direction, takesSeveral).forEach(note -> err.println("steady: " + PlainText.of(note)));
        return 0;
    }

    private static boolean isFolder(Path path) {
        return !Source.isStandardInput(path) && Files.isDirectory(path);
    }

    private boolean hasOutput() {
        return destination.output != null && !destination.output.toString().equals("-");
    }

    private List<TypeSwap.Result> migrateSeveral(Direction direction) {
        TemplateSet templates = TemplateSet.swap(paths, direction);
        listWritten((destination.inPlace ? templates.writeInPlace() : templates.writeInto(destination.output, paths))
                .stream());
        return templates.results();
    }

    private Template onlyTemplate(Direction direction) {
        List<TypeSwap.Result> found = TemplateSet.swap(paths, direction).results();
        if (found.size() > 1) {
            throw new BadInputException("there are %d templates, and %s"
                    .formatted(
                            found.size(),
                            destination.plan == null
                                    ? "only one can be printed; use --in-place, or -o and a folder"
                                    : "a plan is for one stack; make one for each template"));
        }
        return Template.read(Path.of(found.get(0).template().source().name()));
    }

    private TypeSwap.Result migrateOne(Template template, Direction direction) {
        for (String name : parameters.keySet()) {
            if (!name.startsWith("AWS::") && !template.section("Parameters").has(name)) {
                throw new BadInputException(
                        "--parameter: " + template.source().name() + " has no parameter named " + name);
            }
        }
        TypeSwap.Result result = TypeSwap.apply(template, direction);
        if (destination.plan != null) {
            MigrationPlan plan = new MigrationPlan(
                    template, result.template(), direction, parameters, Installation.locate()::schema);
            writePlan(plan.files(), destination.plan);
        } else if (hasOutput()) {
            WholeFiles.write(destination.output, result.template().source().bytes());
        } else {
            print(result.template().source());
        }
        return result;
    }

    private void listWritten(Stream<Path> files) {
        files.forEach(file -> spec.commandLine().getOut().println("Wrote " + PlainText.of(file.toString())));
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
        listWritten(files.keySet().stream().filter(MigrationPlan::isMainFile).map(folder::resolve));
        spec.commandLine().getOut().println("Read the script, then run: " + runner + script + " STACK_NAME");
    }

    private static boolean isEmpty(Path folder) {
        try (Stream<Path> present = Files.list(folder)) {
            return present.findAny().isEmpty();
        } catch (IOException e) {
            throw FileErrors.cannotWrite(folder, e);
        }
    }
}
