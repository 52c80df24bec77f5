package steady.ecs.cli.rehearse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import steady.ecs.cli.rehearse.stack.CheckedTemplate;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.stacks.GivenValues;
import steady.ecs.cli.template.stacks.StackTemplate;
import steady.ecs.cli.template.stacks.TemplatePaths;
import steady.ecs.cli.template.stacks.ValueOptions;

/** The arguments that say which templates to rehearse, and with what values. */
final class TemplateOptions {
    @Parameters(
            arity = "1..*",
            paramLabel = "PATH",
            description = "A template in YAML or JSON, - for standard input, or a folder or cdk.out of stacks joined by"
                    + " exports. The first is created, and each later one is an update.")
    private List<Path> paths;

    @Mixin
    private ValueOptions values;

    @Option(
            names = "--update-parameter",
            paramLabel = "KEY=VALUE",
            description = "A parameter's new value in the last update. A single path is deployed twice.")
    private Map<String, String> updates = new LinkedHashMap<>();

    /** The checks are run only if their errors can be simulated. */
    LoadedTemplates load(Installation installation, boolean runsChecks) {
        List<Path> steps = paths.size() == 1 && !updates.isEmpty() ? List.of(paths.get(0), paths.get(0)) : paths;
        Map<Path, List<StackTemplate>> read = new LinkedHashMap<>();
        steps.forEach(path -> read.computeIfAbsent(path, unread -> TemplatePaths.read(List.of(path))));
        List<String> notes = new ArrayList<>();
        GivenValues given = values.read(templatesOf(read.values().stream().flatMap(List::stream)), notes::add);
        StackPlanner planner = new StackPlanner(installation::schema);
        LoadedTemplates loaded = new LoadedTemplates(new ArrayList<>(), notes, new ArrayList<>());
        Map<String, StackTemplate> stacks = new LinkedHashMap<>();
        for (Path path : steps) {
            boolean isLast = loaded.releases().size() == steps.size() - 1;
            GivenValues stepValues = isLast ? withUpdates(given, path, read.get(path)) : given;
            Map<String, StackTemplate> changed = byKey(path, read.get(path), stacks.keySet());
            stacks.putAll(changed);
            List<PlannedStack> planned = planner.plan(stacks, stepValues);
            ProvenErrors errors = runsChecks
                    ? ProvenErrors.of(List.copyOf(stacks.values()), stepValues, notes::add)
                    : ProvenErrors.NONE;
            add(new Release(path.toString(), planned, errors), changed.keySet(), loaded);
        }
        requireEcsResources(loaded);
        return loaded;
    }

    /**
     * Tells which stack each template is a version of. A lone template updates a lone stack. Among several, a stack is
     * known by its name in a CDK manifest, or else by its file's name within the folder.
     */
    private static Map<String, StackTemplate> byKey(Path path, List<StackTemplate> templates, Set<String> existing) {
        if (templates.size() == 1 && existing.size() == 1) {
            return Map.of(existing.iterator().next(), templates.get(0));
        }
        Map<String, StackTemplate> byKey = new LinkedHashMap<>();
        for (StackTemplate stack : templates) {
            Path file = Path.of(stack.file()).toAbsolutePath().normalize();
            Path within =
                    Files.isDirectory(path) ? path.toAbsolutePath().normalize().relativize(file) : file.getFileName();
            String key = stack.stackName()
                    .map(name -> name + " " + stack.account().orElse("") + " "
                            + stack.region().orElse(""))
                    .orElse(within.toString().replaceFirst("(\\.template)?\\.\\w+$", ""));
            byKey.put(byKey.containsKey(key) ? within.toString() : key, stack);
        }
        return byKey;
    }

    private static void add(Release release, Set<String> changed, LoadedTemplates loaded) {
        if (!loaded.releases().isEmpty()) {
            Release earlier = loaded.releases().get(loaded.releases().size() - 1);
            boolean sharesResource = false;
            for (String key : changed) {
                CheckedTemplate draft = release.draftOf(key).orElseThrow();
                earlier.draftOf(key).ifPresent(draft::checkCanFollow);
                sharesResource |=
                        earlier.draftOf(key).filter(draft::sharesResourceWith).isPresent();
            }
            if (!sharesResource) {
                loaded.warnings()
                        .add(release.path() + " is rehearsed as an update of " + earlier.path()
                                + ", but they share no resource. To rehearse separate stacks, give their folder");
            }
        }
        loaded.releases().add(release);
    }

    private GivenValues withUpdates(GivenValues given, Path path, List<StackTemplate> stacks) {
        for (String name : updates.keySet()) {
            if (templatesOf(stacks.stream()).stream()
                    .noneMatch(template -> template.section("Parameters").has(name))) {
                throw new BadInputException("--update-parameter: " + path + " has no parameter named " + name);
            }
        }
        Map<String, String> parameters = new HashMap<>(given.parameters());
        parameters.putAll(updates);
        return new GivenValues(given.stackName(), given.region(), given.account(), parameters, given.exports());
    }

    private static List<Template> templatesOf(Stream<StackTemplate> stacks) {
        return stacks.map(StackTemplate::template).toList();
    }

    private void requireEcsResources(LoadedTemplates loaded) {
        List<CheckedTemplate> templates = loaded.templates();
        if (templates.stream().noneMatch(CheckedTemplate::usesEcs)) {
            throw new BadInputException(paths.get(0)
                    + ": nothing to rehearse: it has no cluster, service or task definition whose condition is true"
                    + templates.stream()
                            .flatMap(template -> template.notes().stream())
                            .findFirst()
                            .map(note -> "; " + note)
                            .orElse(""));
        }
    }
}
