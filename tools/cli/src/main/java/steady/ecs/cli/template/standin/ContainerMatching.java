package steady.ecs.cli.template.standin;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;

/**
 * A service repeats the container names and ports of its task definition, and ECS refuses it unless they match. So a
 * stand-in on one side takes its value from the other.
 */
public final class ContainerMatching {
    /** What a task definition declares, and what its service uses of that. */
    private record Pair(List<Node> declared, List<Node> used) {}

    private final List<Pair> pairs = new ArrayList<>();

    public ContainerMatching(Template template) {
        Mapping resources = template.section("Resources");
        for (Node resource : resources.children()) {
            at(resource, "Properties", "TaskDefinition")
                    .flatMap(reference -> referenced(reference).flatMap(resources::find).stream())
                    .forEach(taskDefinition -> pair(resource, taskDefinition));
        }
    }

    private void pair(Node service, Node taskDefinition) {
        List<Node> containers =
                at(taskDefinition, "Properties", "ContainerDefinitions").toList();
        List<Node> users = Stream.of("LoadBalancers", "ServiceRegistries")
                .flatMap(property -> at(service, "Properties", property))
                .toList();
        pairs.add(new Pair(inEach(containers, "Name"), inEach(users, "ContainerName")));
        pairs.add(new Pair(inEach(containers, "PortMappings", "ContainerPort"), inEach(users, "ContainerPort")));
    }

    /**
     * The value that a parameter must have for both sides to agree, if that can be told.
     *
     * @param known the values of the parameters that have one so far
     */
    public Optional<String> valueFor(String parameter, Map<String, JsonNode> known) {
        for (Pair pair : pairs) {
            List<String> declared = values(pair.declared(), known);
            if (mentions(pair.declared(), parameter)) {
                return values(pair.used(), known).stream()
                        .filter(wanted -> !declared.contains(wanted))
                        .findFirst();
            }
            if (mentions(pair.used(), parameter)) {
                return declared.stream().findFirst();
            }
        }
        return Optional.empty();
    }

    private static boolean mentions(List<Node> nodes, String parameter) {
        return nodes.stream().anyMatch(node -> referenced(node).equals(Optional.of(parameter)));
    }

    private static List<String> values(List<Node> nodes, Map<String, JsonNode> known) {
        return nodes.stream()
                .flatMap(node -> node instanceof Scalar literal
                        ? Stream.of(literal.value())
                        : referenced(node).map(known::get).map(JsonNode::asText).stream())
                .toList();
    }

    private static Optional<String> referenced(Node node) {
        return node.findScalar("Ref").map(Scalar::text);
    }

    private static List<Node> inEach(List<Node> nodes, String... path) {
        return nodes.stream().flatMap(node -> at(node, path)).toList();
    }

    private static Stream<Node> at(Node start, String... path) {
        Stream<Node> found = Stream.of(start);
        for (String key : path) {
            found = found.flatMap(node -> node.find(key).stream()).flatMap(ContainerMatching::alternatives);
        }
        return found;
    }

    /** The items of a list, and both branches of an {@code Fn::If}, since conditions are not evaluated yet. */
    private static Stream<Node> alternatives(Node node) {
        if (node instanceof Node.Sequence list) {
            return list.items().stream().flatMap(ContainerMatching::alternatives);
        }
        Optional<Node> choice = node.call().flatMap(call -> node.find("Fn::If"));
        return choice.map(arguments -> arguments.children().stream().skip(1).flatMap(ContainerMatching::alternatives))
                .orElseGet(() -> Stream.of(node));
    }
}
