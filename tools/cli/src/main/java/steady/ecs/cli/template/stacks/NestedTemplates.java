package steady.ecs.cli.template.stacks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Source;

/** Finds the local files of nested stacks. */
public final class NestedTemplates {
    public static final List<String> TYPES = List.of("AWS::CloudFormation::Stack", "AWS::Serverless::Application");

    /** CloudFormation's quota for the nested stacks of one root, together. */
    private static final int MOST_RESOURCES = 2500;

    private static final Pattern ASSET_URL = Pattern.compile("([0-9a-f]{64})\\.json$");

    private NestedTemplates() {}

    /** Refuses too many resources. The function makes the error, at the stack that brought the count this high. */
    public static void checkResourceCount(int count, Function<String, BadInputException> refusal) {
        if (count > MOST_RESOURCES) {
            throw refusal.apply(
                    "the nested stacks have more than CloudFormation's limit of " + MOST_RESOURCES + " resources");
        }
    }

    /**
     * The file that a resource's declaration names, as {@code aws cloudformation package}, SAM and the CDK write it. It
     * is empty for a URL, and for a resource that is no stack. The file may not exist.
     */
    public static Optional<Path> fileOf(Template parent, Node declaration) {
        if (declaration
                .findScalar("Type")
                .filter(type -> TYPES.contains(type.text()))
                .isEmpty()) {
            return Optional.empty();
        }
        Optional<Node> properties = declaration.find("Properties");
        return Stream.of(
                        declaration.find("Metadata").flatMap(metadata -> metadata.findScalar("aws:asset:path")),
                        properties.flatMap(all -> all.findScalar("TemplateURL")),
                        properties.flatMap(all -> all.findScalar("Location")))
                .flatMap(Optional::stream)
                .filter(location -> !location.isNull() && !isRemote(location.text()))
                .findFirst()
                .map(location -> resolve(parent, location))
                .or(() -> properties.flatMap(all -> all.find("TemplateURL")).flatMap(url -> assetOf(parent, url)));
    }

    private static boolean isRemote(String location) {
        return location.contains("://") || location.startsWith("{{resolve:");
    }

    /** Without asset metadata, the CDK names a nested template only by the hash at the end of its URL. */
    private static Optional<Path> assetOf(Template parent, Node url) {
        if (url instanceof Scalar text) {
            Matcher asset = ASSET_URL.matcher(text.text());
            Path folder = Path.of(parent.source().name()).resolveSibling("");
            return asset.find() ? CloudAssembly.assetFile(folder, asset.group(1)) : Optional.empty();
        }
        return url.children().stream()
                .flatMap(part -> assetOf(parent, part).stream())
                .findFirst();
    }

    /** The templates that are nested in this one at any depth, whatever their conditions, by their real paths. */
    public static Map<Path, Template> below(Template root) {
        Map<Path, Template> found = new LinkedHashMap<>();
        Deque<Template> waiting = new ArrayDeque<>(List.of(root));
        while (!waiting.isEmpty()) {
            Template parent = waiting.remove();
            declarationsIn(parent.section("Resources"))
                    .flatMap(declaration -> fileOf(parent, declaration).stream())
                    .filter(Files::isRegularFile)
                    .forEach(file -> found.computeIfAbsent(realPath(file), unseen -> {
                        waiting.add(Template.read(file));
                        return waiting.getLast();
                    }));
        }
        return found;
    }

    /** The declarations of an {@code Fn::ForEach} are further down. */
    private static Stream<Node> declarationsIn(Node node) {
        return node.findScalar("Type").isPresent()
                ? Stream.of(node)
                : node.children().stream().flatMap(NestedTemplates::declarationsIn);
    }

    /** The same for every name of one file. Standard input and pipes have only the name that they were given by. */
    static Path realPath(Path file) {
        try {
            return file.toRealPath();
        } catch (IOException e) {
            return file;
        }
    }

    public static Path realPath(Template template) {
        return realPath(Path.of(template.source().name()));
    }

    private static Path resolve(Template parent, Scalar location) {
        try {
            Path file = Path.of(parent.source().name())
                    .resolveSibling(location.text().replace('\\', '/'));
            // Dropping ".." after a linked folder would give another file.
            boolean mayShorten = !Files.exists(file) || realPath(file).equals(realPath(file.normalize()));
            return mayShorten && !Source.isStandardInput(file.normalize()) ? file.normalize() : file.toAbsolutePath();
        } catch (InvalidPathException e) {
            throw location.error("the nested stack's template is not a path: " + e.getReason());
        }
    }

    /**
     * Reads a nested stack's template, if it is a local file.
     *
     * @param ancestors the templates from the root to the one that has the declaration
     */
    public static Optional<Template> open(List<Template> ancestors, Node declaration) {
        return fileOf(ancestors.get(ancestors.size() - 1), declaration).map(file -> {
            if (!Files.isRegularFile(file)) {
                throw declaration.error("the nested stack's template " + file + " is not a file");
            }
            Template child = Template.read(file);
            if (ancestors.stream().anyMatch(ancestor -> realPath(ancestor).equals(realPath(child)))) {
                throw declaration.error("the nested stacks form a loop: "
                        + ancestors.stream().map(each -> each.source().name()).collect(Collectors.joining(" -> "))
                        + " -> " + file);
            }
            return child;
        });
    }
}
