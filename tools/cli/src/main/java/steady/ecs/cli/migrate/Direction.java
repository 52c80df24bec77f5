package steady.ecs.cli.migrate;

import java.util.Optional;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;

/** Which way resources move. */
enum Direction {
    TO_STEADY,
    TO_NATIVE;

    String from(ResourceKind kind) {
        return this == TO_STEADY ? kind.nativeName() : kind.typeName();
    }

    String to(ResourceKind kind) {
        return this == TO_STEADY ? kind.typeName() : kind.nativeName();
    }

    /** The type of a resource that has yet to move. */
    Optional<ResourceKind> movable(Node resource) {
        if (resource instanceof Mapping body && body.find("Type").orElse(null) instanceof Scalar type) {
            return this == TO_STEADY ? ResourceKind.ofNativeName(type.text()) : ResourceKind.ofTypeName(type.text());
        }
        return Optional.empty();
    }
}
