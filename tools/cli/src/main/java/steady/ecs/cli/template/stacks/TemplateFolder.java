package steady.ecs.cli.template.stacks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Source;

/** Searches a folder for templates, and skips every other file. */
final class TemplateFolder {
    private static final String VERSION = "AWSTemplateFormatVersion";
    private static final Pattern FILE_NAME = Pattern.compile("(?is).*\\.(ya?ml|json|template|cfn)");
    private static final Pattern RESOURCE_TYPE = Pattern.compile("\\b(AWS|Steady|Custom)::\\w");

    /** A key at the start of a line of YAML, perhaps after a byte order mark, or a key anywhere in JSON. */
    private static final String KEY = "(?m)(^[\\xEF\\xBB\\xBF\\xFE\\xFF]{0,3}%1$s|\"%1$s\")[ \\t]*:";

    private static final Pattern VERSION_KEY = Pattern.compile(KEY.formatted(VERSION));

    /** The Resources of a CodeDeploy AppSpec are a list. */
    private static final Pattern RESOURCES_KEY = Pattern.compile(KEY.formatted("Resources") + "(?!\\s*+[-\\[])");

    private final Set<Path> visited = new HashSet<>();
    private final List<StackTemplate> found = new ArrayList<>();

    private TemplateFolder() {}

    /** In the order of their names. Hidden files and folders and {@code node_modules} are left out. */
    static List<StackTemplate> search(Path folder) {
        TemplateFolder search = new TemplateFolder();
        search.visit(folder);
        if (search.found.isEmpty()) {
            throw new BadInputException(folder + ": the folder holds no CloudFormation template");
        }
        return search.found;
    }

    private void visit(Path folder) {
        if (visited.add(NestedTemplates.realPath(folder))) {
            CloudAssembly.in(folder)
                    .ifPresentOrElse(this::addStacks, () -> list(folder).forEach(this::visitEntry));
        }
    }

    private void addStacks(CloudAssembly assembly) {
        found.addAll(assembly.stacks());
        assembly.stageFolders().forEach(this::visit);
    }

    private void visitEntry(Path entry) {
        String name = entry.getFileName().toString();
        if (name.startsWith(".") || name.equals("node_modules")) {
            return;
        }
        if (Files.isDirectory(entry)) {
            visit(entry);
        } else if (Files.isRegularFile(entry) && FILE_NAME.matcher(name).matches()) {
            templateIn(entry).ifPresent(template -> {
                requireReadableName(entry);
                found.add(StackTemplate.of(template));
            });
        }
    }

    /** A template is known by its name as text, from which its nested templates and its manifest are found. */
    private static void requireReadableName(Path file) {
        if (file.toString().contains("\uFFFD")) {
            throw new BadInputException(file + ": the name is not in the locale's encoding; set LC_ALL, or rename it");
        }
    }

    static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> entry.startsWith(".") ? entry.subpath(1, entry.getNameCount()) : entry)
                    .sorted()
                    .toList();
        } catch (AccessDeniedException e) {
            throw new BadInputException(folder + ": permission denied", e);
        } catch (IOException | UncheckedIOException e) {
            throw new BadInputException(folder + ": cannot be read: " + e.getMessage(), e);
        }
    }

    /** A file that cannot be parsed is refused if it looks like a template, since skipping it would hide its mistakes. */
    private static Optional<Template> templateIn(Path file) {
        byte[] bytes = Source.readBytes(file);
        // Without its zero bytes, ASCII text is the same in every encoding that a template may have.
        String ascii = new String(bytes, ISO_8859_1).replace("\0", "");
        if (!ascii.contains(VERSION) && !ascii.contains("Resources")) {
            return Optional.empty();
        }
        Source source;
        Node root;
        try {
            source = Source.decode(file.toString(), bytes);
            root = source.parse();
        } catch (BadInputException e) {
            if (looksLikeTemplate(ascii)) {
                throw e;
            }
            return Optional.empty();
        }
        return isTemplate(root, ascii) ? Optional.of(Template.of(source, root)) : Optional.empty();
    }

    private static boolean isTemplate(Node root, String text) {
        return root.find(VERSION).isPresent()
                || (root.find("Resources").filter(Mapping.class::isInstance).isPresent()
                        && RESOURCE_TYPE.matcher(text).find());
    }

    private static boolean looksLikeTemplate(String text) {
        return VERSION_KEY.matcher(text).find()
                || (RESOURCES_KEY.matcher(text).find()
                        && RESOURCE_TYPE.matcher(text).find());
    }
}
