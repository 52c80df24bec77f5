package steady.ecs.cli.template.stacks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import steady.ecs.cli.support.BadInputException;

/** Works out which of the given stacks supplies each import, and so the order in which they can be deployed. */
public final class ExportJoin {
    /**
     * The export names that a stack and its nested stacks use.
     *
     * @param unknownName what stands in those names for the stack's own name, if that was not given
     */
    public record Names(StackTemplate stack, Optional<String> unknownName, Set<String> exports, Set<String> imports) {}

    /**
     * A stack, with the stacks that it imports from.
     *
     * @param name the stack's name, if it was not given and other stacks' imports tell it
     * @param exporters the stack that supplies each import. An import is missing if none does, or if several could.
     */
    public record Joined(StackTemplate stack, Optional<String> name, Map<String, Joined> exporters) {
        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(this);
        }
    }

    private final List<Names> stacks;
    private final Map<Integer, String> names = new HashMap<>();
    private final Map<String, List<Integer>> exporters = new HashMap<>();
    private final Map<Integer, Joined> ordered = new LinkedHashMap<>();

    private ExportJoin(List<Names> stacks) {
        this.stacks = stacks;
    }

    /** The stacks, each after those that it imports from, and otherwise as given. */
    public static List<Joined> inOrder(List<Names> stacks) {
        ExportJoin join = new ExportJoin(stacks);
        join.inferNames();
        for (int i = 0; i < stacks.size(); i++) {
            for (String export : join.exportsOf(i, join.names.get(i))) {
                join.exporters
                        .computeIfAbsent(export, name -> new ArrayList<>())
                        .add(i);
            }
        }
        for (int i = 0; i < stacks.size(); i++) {
            join.visit(i, new ArrayList<>());
        }
        return List.copyOf(join.ordered.values());
    }

    /**
     * A stack that exports {@code ${AWS::StackName}-VpcId} is taken to be named {@code network} if another imports
     * {@code network-VpcId}, provided that no other name fits it and that the name fits no other stack.
     */
    private void inferNames() {
        Set<String> unmet = new LinkedHashSet<>();
        stacks.forEach(stack -> unmet.addAll(stack.imports()));
        stacks.forEach(stack -> unmet.removeAll(stack.exports()));
        Map<String, List<Integer>> claims = new HashMap<>();
        for (int i = 0; i < stacks.size(); i++) {
            Set<String> fitting = namesThatFit(i, unmet);
            if (fitting.size() == 1) {
                claims.computeIfAbsent(fitting.iterator().next(), name -> new ArrayList<>())
                        .add(i);
            }
        }
        claims.forEach((name, claimants) -> {
            if (claimants.size() == 1) {
                names.put(claimants.get(0), name);
            }
        });
    }

    /** A name fits if the stack would then supply every unmet import that starts with it, and none of its own. */
    private Set<String> namesThatFit(int stack, Set<String> unmet) {
        String unknown = stacks.get(stack).unknownName().orElse(null);
        Set<String> fitting = new LinkedHashSet<>();
        for (String export : stacks.get(stack).exports()) {
            int at = unknown == null ? -1 : export.indexOf(unknown);
            if (at < 0 || export.length() == at + unknown.length()) {
                continue;
            }
            String before = export.substring(0, at);
            String after = export.substring(at + unknown.length());
            unmet.stream()
                    .filter(name -> name.length() > before.length() + after.length())
                    .filter(name -> name.startsWith(before) && name.endsWith(after))
                    .filter(name -> !stacks.get(stack).imports().contains(name))
                    .map(name -> name.substring(before.length(), name.length() - after.length()))
                    .filter(name ->
                            !fitting.contains(name) && suppliesAll(stack, name, before + name + after.charAt(0), unmet))
                    .forEach(fitting::add);
        }
        return fitting;
    }

    private boolean suppliesAll(int stack, String name, String start, Set<String> unmet) {
        Set<String> exports = exportsOf(stack, name);
        return unmet.stream().filter(wanted -> wanted.startsWith(start)).allMatch(exports::contains);
    }

    private Set<String> exportsOf(int stack, String name) {
        Names written = stacks.get(stack);
        return name == null
                ? written.exports()
                : written.exports().stream()
                        .map(export -> export.replace(written.unknownName().orElseThrow(), name))
                        .collect(Collectors.toSet());
    }

    private Joined visit(int stack, List<Integer> path) {
        if (path.contains(stack)) {
            String loop = path.subList(path.indexOf(stack), path.size()).stream()
                    .map(each -> template(each).file() + " -> ")
                    .collect(Collectors.joining());
            throw new BadInputException("the stacks import from each other in a loop: " + loop
                    + template(stack).file());
        }
        if (!ordered.containsKey(stack)) {
            path.add(stack);
            Map<String, Joined> suppliers = new LinkedHashMap<>();
            for (String name : stacks.get(stack).imports()) {
                exporterOf(name, stack).ifPresent(exporter -> suppliers.put(name, visit(exporter, path)));
            }
            path.remove(path.size() - 1);
            ordered.put(stack, new Joined(template(stack), Optional.ofNullable(names.get(stack)), suppliers));
        }
        return ordered.get(stack);
    }

    /** Copies of an application, such as the stages of a CDK app, export the same names from different folders. */
    private Optional<Integer> exporterOf(String name, int importer) {
        StackTemplate wanting = template(importer);
        List<Integer> candidates = exporters.getOrDefault(name, List.of()).stream()
                .filter(exporter -> exporter != importer && maySharePlace(template(exporter), wanting))
                .toList();
        List<Integer> best = candidates.size() == 1
                ? candidates
                : candidates.stream()
                        .filter(exporter -> Objects.equals(folderOf(template(exporter)), folderOf(wanting)))
                        .toList();
        return best.size() == 1 ? Optional.of(best.get(0)) : Optional.empty();
    }

    /** An export is seen only in its own account and Region. */
    private static boolean maySharePlace(StackTemplate one, StackTemplate other) {
        return mayEqual(one.region(), other.region()) && mayEqual(one.account(), other.account());
    }

    private static boolean mayEqual(Optional<String> one, Optional<String> other) {
        return one.isEmpty() || other.isEmpty() || one.equals(other);
    }

    private static Path folderOf(StackTemplate stack) {
        return Path.of(stack.file()).toAbsolutePath().normalize().getParent();
    }

    private StackTemplate template(int stack) {
        return stacks.get(stack).stack();
    }
}
