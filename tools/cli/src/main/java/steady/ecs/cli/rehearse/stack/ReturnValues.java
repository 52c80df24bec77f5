package steady.ecs.cli.rehearse.stack;

import java.util.List;
import java.util.Optional;
import steady.ecs.cli.support.ResourceKind;

/**
 * How a template refers to a resource that a rehearsal provisions.
 *
 * @param identifier the property that {@code Ref} returns
 * @param attributes what {@code Fn::GetAtt} can ask for
 */
record ReturnValues(String identifier, List<String> attributes) {
    /** Empty for a type that gets a placeholder. */
    static Optional<ReturnValues> of(String type) {
        return switch (type) {
            case TaskDefinitionType.TYPE ->
                Optional.of(new ReturnValues(TaskDefinitionType.ARN, List.of(TaskDefinitionType.ARN)));
            case ProviderAssociationsType.TYPE ->
                Optional.of(new ReturnValues(ProviderAssociationsType.CLUSTER, List.of()));
            default ->
                ResourceKind.ofTypeName(type).map(kind -> new ReturnValues(kind.identifier(), kind.attributes()));
        };
    }
}
