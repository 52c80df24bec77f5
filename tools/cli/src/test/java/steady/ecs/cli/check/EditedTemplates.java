package steady.ecs.cli.check;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Node.Sequence;
import steady.ecs.cli.template.syntax.Source;

/**
 * Builds a template from {@code base}, the name of a file in {@code check/bases}, and {@code set}, which maps paths to
 * new values. A null value removes what is there. A path's steps are joined by dots, and a number is a list's index. It
 * starts with a section of the template, or with a logical id, after which {@code Properties} is left out.
 */
public final class EditedTemplates {
    static final Path FOLDER = Path.of(System.getProperty("steady.root"), "tools/cli/src/test/resources/check");

    private static final Set<String> SECTIONS =
            Set.of("Parameters", "Conditions", "Mappings", "Transform", "Outputs", "Resources");
    private static final Set<String> RESOURCE_KEYS =
            Set.of("Properties", "DependsOn", "Condition", "Metadata", "Connectors");
    private static final Map<String, String> SHORT_PATHS = Map.of(
            "container", "Definition.ContainerDefinitions.0",
            "awsvpc", "Service.NetworkConfiguration.AwsvpcConfiguration");

    private EditedTemplates() {}

    public static Mapping base(String name) {
        Mapping file =
                Source.read(FOLDER.resolve("bases/" + name + ".yaml")).parse().asMapping(name);
        return file.has("base") ? build(file) : file;
    }

    static Mapping build(Mapping description) {
        Node template = base(description.findScalar("base").orElseThrow().text());
        for (Node.Entry edit : description.section("set").entries()) {
            template = set(template, steps(edit.name()), edit.value());
        }
        return (Mapping) template;
    }

    private static List<String> steps(String path) {
        String first = path.split("\\.", -1)[0];
        String whole = SHORT_PATHS.getOrDefault(first, first) + path.substring(first.length());
        List<String> steps = new ArrayList<>(List.of(whole.split("\\.", -1)));
        if (!SECTIONS.contains(steps.get(0))) {
            if (steps.size() > 1 && !RESOURCE_KEYS.contains(steps.get(1))) {
                steps.add(1, "Properties");
            }
            steps.add(0, "Resources");
        }
        return steps;
    }

    private static Node set(Node node, List<String> steps, Node value) {
        if (steps.isEmpty()) {
            return value;
        }
        String step = steps.get(0);
        List<String> rest = steps.subList(1, steps.size());
        boolean removes = rest.isEmpty() && value instanceof Scalar scalar && scalar.isNull();
        if (node instanceof Sequence sequence) {
            List<Node> items = new ArrayList<>(sequence.items());
            int index = Integer.parseInt(step);
            Node old = index < items.size() ? items.remove(index) : Mapping.EMPTY;
            if (!removes) {
                items.add(index, set(old, rest, value));
            }
            return new Sequence(items, node.span());
        }
        Mapping mapping = node.asMapping(step + "'s parent");
        if (removes && !mapping.has(step)) {
            throw value.error("there is no " + step + " to remove");
        }
        return removes
                ? mapping.without(step)
                : mapping.with(step, set(mapping.find(step).orElse(Mapping.EMPTY), rest, value));
    }
}
