package steady.ecs.cli.template.stacks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.Option;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.RegionName;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.ParameterFile;
import steady.ecs.cli.template.syntax.Source;

/** The options that give templates their values. */
public final class ValueOptions {
    @Option(
            names = {"-p", "--parameter"},
            paramLabel = "KEY=VALUE",
            description = "A parameter's value, in place of its default.")
    private Map<String, String> parameters = new LinkedHashMap<>();

    @Option(
            names = "--parameters-file",
            paramLabel = "FILE",
            description = "Parameter values as the AWS CLI, CodePipeline or Git sync take them, or lines of KEY=VALUE.")
    private Path parametersFile;

    @Option(
            names = "--import-value",
            paramLabel = "EXPORT=VALUE",
            description = "What Fn::ImportValue gives for an export.")
    private Map<String, String> exports = new LinkedHashMap<>();

    @Option(names = "--stack-name", paramLabel = "NAME", description = "AWS::StackName.")
    private String stackName;

    @Option(names = "--region", converter = RegionName.class, paramLabel = "REGION", description = "AWS::Region.")
    private String region;

    @Option(names = "--account", paramLabel = "ID", description = "AWS::AccountId.")
    private String account;

    /** A parameters file may be shared with other templates, so its extra parameters get a note and no error. */
    public GivenValues read(List<Template> templates, Consumer<String> notes) {
        if (stackName != null && !stackName.matches("[A-Za-z][A-Za-z0-9-]{0,127}")) {
            throw new BadInputException("--stack-name takes a letter and then up to 127 letters, digits and hyphens");
        }
        if (account != null && !account.matches("\\d{12}")) {
            throw new BadInputException("--account takes the 12 digits of an account's id");
        }
        Map<String, String> values = new LinkedHashMap<>();
        if (parametersFile != null) {
            if (Source.isStandardInput(parametersFile)
                    && templates.stream().anyMatch(each -> each.source().name().equals(Source.STANDARD_INPUT))) {
                throw new BadInputException("standard input cannot be both a template and the parameters file");
            }
            values.putAll(ParameterFile.read(parametersFile));
        }
        values.putAll(parameters);
        List<String> undeclared = new ArrayList<>(values.keySet());
        templates.forEach(template -> undeclared.removeIf(template.section("Parameters")::has));
        for (String name : undeclared) {
            String problem = whyUnused(name, templates);
            if (parameters.containsKey(name)) {
                throw new BadInputException("--parameter: " + problem);
            }
            notes.accept(parametersFile + ": " + problem);
        }
        return new GivenValues(
                Optional.ofNullable(stackName),
                Optional.ofNullable(region),
                Optional.ofNullable(account),
                values,
                exports);
    }

    private static String whyUnused(String parameter, List<Template> templates) {
        return templates.stream()
                .flatMap(template -> NestedTemplates.below(template).values().stream())
                .filter(nested -> nested.section("Parameters").has(parameter))
                .findFirst()
                .map(nested -> "only " + nested.source().name() + " has a parameter named " + parameter
                        + ", and a nested stack gets its values from its parent")
                .orElse("no template has a parameter named " + parameter);
    }
}
