package steady.ecs.cli.template.stacks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.Source;

/** Finds the stacks that paths stand for. */
public final class TemplatePaths {
    private TemplatePaths() {}

    /**
     * Each path is a template, {@code -} for standard input, a folder of templates, or a {@code cdk.out}. A file that is
     * given twice counts once, and one that another nests is left to its parent.
     */
    public static List<StackTemplate> read(List<Path> paths) {
        Map<Path, StackTemplate> byFile = new LinkedHashMap<>();
        paths.stream()
                .distinct()
                .flatMap(path -> stacksAt(path).stream())
                .forEach(stack -> byFile.merge(
                        NestedTemplates.realPath(stack.template()),
                        stack,
                        (first, again) ->
                                first.stackName().isEmpty() && again.stackName().isPresent() ? again : first));
        if (byFile.size() > 1) {
            removeNested(byFile);
        }
        return List.copyOf(byFile.values());
    }

    private static List<StackTemplate> stacksAt(Path path) {
        return !Source.isStandardInput(path) && Files.isDirectory(path)
                ? TemplateFolder.search(path)
                : List.of(StackTemplate.of(Template.read(path)));
    }

    /** A template that has been removed removes no other, so one of a loop stays and evaluating it finds the loop. */
    private static void removeNested(Map<Path, StackTemplate> byFile) {
        for (Path file : List.copyOf(byFile.keySet())) {
            if (byFile.containsKey(file)) {
                Set<Path> nested = new HashSet<>(
                        NestedTemplates.below(byFile.get(file).template()).keySet());
                nested.remove(file);
                byFile.keySet().removeAll(nested);
            }
        }
    }
}
