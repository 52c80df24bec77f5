package steady.ecs.cli.rehearse;

import java.util.List;
import java.util.Optional;
import steady.ecs.cli.support.ResourceKind;

/**
 * How a template refers to a resource that a rehearsal provisions.
 *
 * @param identifier the property that {@code Ref} returns
 * @param attributes what {@code Fn::GetAtt} can ask for
 */
record Identity(String identifier, List<String> attributes) {
    /** Empty for a type that gets a placeholder. */
    static Optional<Identity> of(String type) {
        return switch (type) {
            case TaskDefinitions.TYPE -> Optional.of(new Identity(TaskDefinitions.ARN, List.of(TaskDefinitions.ARN)));
            case ProviderAssociations.TYPE -> Optional.of(new Identity(ProviderAssociations.CLUSTER, List.of()));
            default -> ResourceKind.ofTypeName(type).map(kind -> new Identity(kind.identifier(), kind.attributes()));
        };
    }
}
