package steady.ecs.cli.migrate;

import java.util.Optional;
import steady.ecs.cli.support.Kind;
import steady.ecs.cli.template.Node;
import steady.ecs.cli.template.Node.Mapping;
import steady.ecs.cli.template.Node.Scalar;

/** Which way resources move. */
enum Direction {
    TO_STEADY,
    TO_NATIVE;

    String from(Kind type) {
        return this == TO_STEADY ? type.nativeName() : type.typeName();
    }

    String to(Kind type) {
        return this == TO_STEADY ? type.typeName() : type.nativeName();
    }

    /** The type of a resource that has yet to move. */
    Optional<Kind> movable(Node resource) {
        if (resource instanceof Mapping body && body.find("Type").orElse(null) instanceof Scalar type) {
            return this == TO_STEADY ? Kind.ofNativeName(type.text()) : Kind.ofTypeName(type.text());
        }
        return Optional.empty();
    }
}
