package steady.ecs.cli.rehearse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import steady.ecs.cli.rehearse.stack.CheckedTemplate;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.RegionName;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.UnfitStandInException;
import steady.ecs.cli.template.eval.StackDefinition;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.cli.template.syntax.ParameterFile;
import steady.ecs.simulator.support.Arns;

/** The arguments that say which templates to rehearse, and with what values. */
final class TemplateOptions {
    /** The templates, read and checked, and what in them is not real. */
    record Loaded(
            Inputs inputs, List<CheckedTemplate> checkedTemplates, Map<String, String> standIns, List<String> notes) {
        /** The names that stack events can have. */
        List<String> logicalIds() {
            List<String> names = new ArrayList<>(List.of(inputs.stackName()));
            checkedTemplates.forEach(each -> each.provisioned().forEach(resource -> names.add(resource.logicalId())));
            return names;
        }

        RehearsalReport.Assumptions assumptions(boolean simulated) {
            Map<String, String> placeholders = new LinkedHashMap<>();
            checkedTemplates.stream()
                    .flatMap(checked -> checked.placeholders().stream())
                    .forEach(resource -> placeholders.put(resource.logicalId(), resource.type()));
            return new RehearsalReport.Assumptions(simulated, placeholders, standIns, notes);
        }
    }

    @Parameters(
            arity = "1..*",
            paramLabel = "TEMPLATE",
            description = "YAML or JSON. The first is created, and each later one is an update.")
    private List<Path> files;

    @Option(
            names = {"-p", "--parameter"},
            paramLabel = "KEY=VALUE",
            description = "A parameter's value. One with no value and no default gets a stand-in.")
    private Map<String, String> parameters = new LinkedHashMap<>();

    @Option(
            names = "--update-parameter",
            paramLabel = "KEY=VALUE",
            description = "A parameter's new value in the last update. A single template is deployed twice.")
    private Map<String, String> updates = new LinkedHashMap<>();

    @Option(
            names = "--parameters-file",
            paramLabel = "FILE",
            description = "Parameter values as the AWS CLI, CodePipeline or Git sync take them, or lines of KEY=VALUE.")
    private Path parametersFile;

    @Option(
            names = "--import-value",
            paramLabel = "EXPORT=VALUE",
            description = "What Fn::ImportValue gives for an export, in place of a stand-in.")
    private Map<String, String> exports = new LinkedHashMap<>();

    @Option(names = "--stack-name", paramLabel = "NAME", description = "AWS::StackName. Default: ${DEFAULT-VALUE}.")
    private String stackName = Inputs.STACK_NAME;

    @Option(
            names = "--region",
            converter = RegionName.class,
            paramLabel = "REGION",
            description = "AWS::Region. Default: ${DEFAULT-VALUE}.")
    private String region = Arns.REGION;

    Loaded load(Installation installation) {
        List<Template> templates =
                new ArrayList<>(files.stream().map(Template::read).toList());
        if (templates.size() == 1 && !updates.isEmpty()) {
            templates.add(templates.get(0));
        }
        Inputs inputs = inputs();
        return UnfitStandInException.untilAllFit(corrections -> check(templates, inputs, corrections, installation));
    }

    private Loaded check(
            List<Template> templates, Inputs inputs, Map<String, List<String>> corrections, Installation installation) {
        Set<String> notes = new LinkedHashSet<>(undeclaredParameters(templates, inputs));
        Map<String, String> invented = new LinkedHashMap<>();
        List<CheckedTemplate> checkedTemplates = new ArrayList<>();
        for (Template template : templates) {
            boolean last = checkedTemplates.size() == templates.size() - 1;
            StandIns standIns = new StandIns(last ? inputs.with(updates) : inputs, corrections);
            CheckedTemplate checked =
                    new CheckedTemplate(new StackDefinition(template, standIns), installation::schema);
            if (!checkedTemplates.isEmpty()) {
                checked.checkCanFollow(checkedTemplates.get(checkedTemplates.size() - 1));
            }
            checkedTemplates.add(checked);
            standIns.used().forEach(invented::putIfAbsent);
            template.macros().forEach(macro -> notes.add(checked.file() + ": the transform " + macro + " is not run"));
        }
        if (checkedTemplates.stream().allMatch(checked -> checked.provisioned().isEmpty())) {
            throw new BadInputException(files.get(0)
                    + ": nothing to rehearse: it has no cluster, service or task definition whose condition is true");
        }
        return new Loaded(inputs, checkedTemplates, invented, List.copyOf(notes));
    }

    private Inputs inputs() {
        if (!stackName.matches("[A-Za-z][A-Za-z0-9-]{0,127}")) {
            throw new BadInputException("--stack-name takes a letter and then up to 127 letters, digits and hyphens");
        }
        Map<String, String> values = new LinkedHashMap<>();
        if (parametersFile != null) {
            values.putAll(ParameterFile.read(parametersFile));
        }
        values.putAll(parameters);
        return new Inputs(stackName, region, Arns.ACCOUNT, values, exports);
    }

    /** A parameters file may be shared with other templates, so its extra parameters get a note and no error. */
    private List<String> undeclaredParameters(List<Template> templates, Inputs inputs) {
        templates.get(templates.size() - 1).requireParameters(updates.keySet(), "--update-parameter");
        Set<String> declared = templates.stream()
                .flatMap(template -> template.section("Parameters").byName().keySet().stream())
                .collect(Collectors.toSet());
        List<String> notes = new ArrayList<>();
        for (String name : inputs.parameters().keySet()) {
            if (!declared.contains(name)) {
                String problem = "no template has a parameter named " + name;
                if (parameters.containsKey(name)) {
                    throw new BadInputException("--parameter: " + problem);
                }
                notes.add(parametersFile + ": " + problem);
            }
        }
        return notes;
    }
}
