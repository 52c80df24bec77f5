package steady.ecs.cli.template.eval;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import steady.ecs.cli.template.Reference;
import steady.ecs.cli.template.Substitution;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;

/** Finds what resources refer to, and an order in which they can be created. */
final class Dependencies {
    /** Every reference under a node, except those in the branches of {@code Fn::If} that are not taken. */
    static List<Reference> referencesIn(Node node, Evaluator evaluator) {
        List<Reference> found = new ArrayList<>();
        collect(node, evaluator, found);
        return found;
    }

    private static void collect(Node node, Evaluator evaluator, List<Reference> found) {
        Entry call = node.call().orElse(null);
        if (call != null && Reference.isReference(call)) {
            found.add(Reference.of(call, evaluator::text));
        } else if (call != null && call.name().equals("Fn::If")) {
            evaluator.branches(call).forEach(branch -> collect(branch, evaluator, found));
        } else if (call != null && call.name().equals("Fn::Sub")) {
            Substitution sub = Substitution.of(call.value());
            found.addAll(sub.references());
            collect(sub.variables(), evaluator, found);
        } else {
            node.children().forEach(child -> collect(child, evaluator, found));
        }
    }

    /** The names that are imported under a node, except in branches that are not taken. */
    static Stream<String> importsIn(Node node, Evaluator evaluator) {
        String function = node.call().map(Entry::name).orElse("");
        if (function.equals("Fn::ImportValue") || function.equals("Fn::GetStackOutput")) {
            return Stream.of(evaluator.importedName(node.call().orElseThrow()));
        }
        List<Node> inside =
                function.equals("Fn::If") ? evaluator.branches(node.call().orElseThrow()) : node.children();
        return inside.stream().flatMap(child -> importsIn(child, evaluator));
    }

    /** The same resources, each after its dependencies and otherwise as written. */
    static Map<String, Resource> inOrder(Map<String, Resource> resources) {
        Map<String, Resource> ordered = new LinkedHashMap<>();
        resources.values().forEach(resource -> visit(resource, resources, new ArrayList<>(), ordered));
        return ordered;
    }

    private static void visit(
            Resource resource, Map<String, Resource> all, List<String> path, Map<String, Resource> ordered) {
        String id = resource.logicalId();
        if (ordered.containsKey(id)) {
            return;
        }
        if (path.contains(id)) {
            String cycle = String.join(" -> ", path.subList(path.indexOf(id), path.size()));
            throw resource.span().error("circular dependency: " + cycle + " -> " + id);
        }
        path.add(id);
        for (String dependency : resource.dependencies()) {
            visit(all.get(dependency), all, path, ordered);
        }
        path.remove(id);
        ordered.put(id, resource);
    }
}
