package steady.ecs.cli.check;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ExitCode;
import steady.ecs.cli.support.PlainText;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.stacks.GivenValues;
import steady.ecs.cli.template.stacks.StackTemplate;
import steady.ecs.cli.template.stacks.TemplatePaths;
import steady.ecs.cli.template.stacks.ValueOptions;

/** {@code steady check}. */
@Command(
        name = "check",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = {
            "Find what would keep a template's ECS services from starting.",
            "Reads the network, roles, load balancers and capacity around each service, native or Steady's. What the"
                    + " templates do not show is unknown, and is never an error. Nothing reaches AWS.",
            "Exits with 0 if there is no error, 1 if there is one, and 2 on bad input."
        })
public final class CheckCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "PATH",
            arity = "1..*",
            description = "A template, - for standard input, a folder of templates, or a cdk.out. Templates are joined"
                    + " by their exports, and nested stacks with local files are followed.")
    private List<Path> paths;

    @Mixin
    private ValueOptions values;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            completionCandidates = Formats.class,
            description = "text (the default), json, sarif, or github for annotations.")
    private String format;

    @Option(names = "--json", description = "Short for --format json.")
    private boolean json;

    @Option(names = "--ignore", paramLabel = "RULE", split = ",", description = "Silence a rule everywhere.")
    private List<String> ignored = new ArrayList<>();

    @Option(names = "--verbose", description = "List each check that is left open, and what would settle it.")
    private boolean verbose;

    static final class Formats implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return List.of("text", "json", "sarif", "github").iterator();
        }
    }

    @Override
    public Integer call() {
        Report report = report();
        Silencing silencing = new Silencing(ignored);
        List<StackTemplate> stacks = TemplatePaths.read(paths);
        List<Template> templates = stacks.stream().map(StackTemplate::template).toList();
        PrintWriter err = spec.commandLine().getErr();
        GivenValues given = values.read(templates, note -> err.println("steady: " + PlainText.of(note)));
        Findings findings;
        try {
            findings = Findings.of(TemplateChecks.run(stacks, given), silencing);
        } catch (BadInputException e) {
            throw new BadInputException(
                    NoEchoValues.of(templates, given.parameters()).mask(e.getMessage()), e);
        }
        report.print(findings, spec.commandLine().getOut());
        return findings.errors() > 0 ? ExitCode.FAILED : 0;
    }

    private Report report() {
        if (json && format != null && !format.equals("json")) {
            throw new BadInputException("--json cannot be used with --format " + format);
        }
        return switch (format != null ? format : json ? "json" : "text") {
            case "text" -> new TextReport(verbose);
            case "json" -> new JsonReport();
            case "sarif" -> new SarifReport(spec.version()[0].replaceFirst("^steady ", ""));
            case "github" -> new GitHubReport(verbose);
            default -> throw new BadInputException("--format takes text, json, sarif or github, not " + format);
        };
    }
}
