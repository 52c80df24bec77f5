package steady.ecs.cli.migrate;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Sequence;

/** The branches of {@code Fn::If}, at any depth. A migration serves every stack of a template, so it needs them all. */
final class Branches {
    private static final String IF = "Fn::If";

    static boolean isChoice(Node node) {
        return node.call().isPresent() && arguments(node).size() == 3;
    }

    static boolean isNoValue(Node node) {
        return node.findScalar("Ref")
                .filter(name -> name.text().equals("AWS::NoValue"))
                .isPresent();
    }

    /** What a node may turn out to be. A node that is no {@code Fn::If} is only itself. */
    static Stream<Node> of(Node node) {
        return isChoice(node) ? arguments(node).stream().skip(1).flatMap(Branches::of) : Stream.of(node);
    }

    /** The same choices, with each outcome changed. */
    static Node map(Node node, UnaryOperator<Node> change) {
        if (!isChoice(node)) {
            return change.apply(node);
        }
        List<Node> parts = arguments(node);
        List<Node> changed = List.of(parts.get(0), map(parts.get(1), change), map(parts.get(2), change));
        return Mapping.EMPTY.with(IF, new Sequence(changed, node.span()));
    }

    /** A resource's properties in every branch, so a name may come more than once. */
    static Stream<Entry> propertiesOf(Node resource) {
        return resource.find("Properties").stream()
                .flatMap(Branches::of)
                .flatMap(branch -> branch instanceof Mapping mapping ? mapping.entries().stream() : Stream.empty());
    }

    private static List<Node> arguments(Node node) {
        return node.find(IF).map(Node::oneOrMany).orElse(List.of());
    }
}
