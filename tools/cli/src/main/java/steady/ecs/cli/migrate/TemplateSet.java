package steady.ecs.cli.migrate;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.WholeFiles;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.stacks.NestedTemplates;
import steady.ecs.cli.template.stacks.StackTemplate;
import steady.ecs.cli.template.stacks.TemplatePaths;
import steady.ecs.cli.template.syntax.Source;

/** Templates that are migrated together, and written all or not at all. */
record TemplateSet(List<TypeSwap.Result> results) {
    /** Swaps the types in every template of some files and folders, and in the local ones that those nest. */
    static TemplateSet swap(List<Path> paths, Direction direction) {
        if (paths.stream().anyMatch(Source::isStandardInput)) {
            throw new BadInputException("standard input has no file name, so it must be migrated alone, and be printed"
                    + " or written with -o FILE");
        }
        Map<Path, Template> byFile = new LinkedHashMap<>();
        for (StackTemplate stack : TemplatePaths.read(paths)) {
            byFile.putIfAbsent(NestedTemplates.realPath(stack.template()), stack.template());
            NestedTemplates.below(stack.template()).forEach(byFile::putIfAbsent);
        }
        return new TemplateSet(byFile.values().stream()
                .map(template -> TypeSwap.apply(template, direction))
                .toList());
    }

    /** Returns the files that changed. */
    List<Path> writeInPlace() {
        Map<Path, byte[]> files = new LinkedHashMap<>();
        results.stream()
                .filter(TypeSwap.Result::hasChanged)
                .forEach(result -> files.put(fileOf(result), bytes(result)));
        WholeFiles.write(files);
        return List.copyOf(files.keySet());
    }

    /**
     * Writes every template, changed or not, and returns the files. They keep their places relative to each other, so
     * that a parent still finds its nested templates.
     *
     * @param paths what the user named. A folder's layout is kept from that folder down
     */
    List<Path> writeInto(Path folder, List<Path> paths) {
        Path base = absolute(fileOf(results.get(0))).getParent();
        for (Path path : paths) {
            base = commonFolder(base, absolute(path));
        }
        for (TypeSwap.Result result : results) {
            base = commonFolder(base, absolute(fileOf(result)));
        }
        Map<String, byte[]> files = new LinkedHashMap<>();
        for (TypeSwap.Result result : results) {
            Path name = base.relativize(absolute(fileOf(result)));
            if (Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)
                    || files.put(name.toString(), bytes(result)) != null) {
                throw new BadInputException(folder + ": is a folder, in which " + name + " would be overwritten; name"
                        + " another folder, or change the templates themselves with --in-place");
            }
        }
        WholeFiles.writeFolder(folder, files, Set.of());
        return files.keySet().stream().map(folder::resolve).toList();
    }

    private static Path commonFolder(Path folder, Path other) {
        return other.startsWith(folder) ? folder : commonFolder(folder.getParent(), other);
    }

    private static Path absolute(Path path) {
        return path.toAbsolutePath().normalize();
    }

    private static Path fileOf(TypeSwap.Result result) {
        return Path.of(result.template().source().name());
    }

    private static byte[] bytes(TypeSwap.Result result) {
        return result.template().source().bytes();
    }
}
