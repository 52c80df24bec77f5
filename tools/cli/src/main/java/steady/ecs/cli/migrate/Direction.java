package steady.ecs.cli.migrate;

import java.util.Optional;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Scalar;

/** Which way resources move. */
enum Direction {
    TO_STEADY,
    TO_NATIVE;

    Direction opposite() {
        return this == TO_STEADY ? TO_NATIVE : TO_STEADY;
    }

    /** The first part of the names of the types that resources move to. */
    String newOwner() {
        return this == TO_STEADY ? "Steady" : "AWS";
    }

    /** Both of the types that resources move from, for a message. */
    String oldTypes() {
        return opposite().to(ResourceKind.CLUSTER) + " or " + opposite().to(ResourceKind.SERVICE);
    }

    String to(ResourceKind kind) {
        return this == TO_STEADY ? kind.typeName() : kind.nativeName();
    }

    /** The kind of a resource, if it still has the type that it moves from. */
    Optional<ResourceKind> movable(Node resource) {
        Optional<String> type = resource.findScalar("Type").map(Scalar::text);
        return type.flatMap(this == TO_STEADY ? ResourceKind::ofNativeName : ResourceKind::ofTypeName);
    }
}
