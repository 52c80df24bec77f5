package steady.ecs.cli.template;

import java.util.Set;

/**
 * A resource whose condition holds.
 *
 * @param properties not yet evaluated, since they may refer to resources that do not exist yet
 * @param dependencies the resources that must exist before it, by reference or {@code DependsOn}
 */
public record Resource(
        String logicalId,
        String type,
        Node properties,
        Set<String> dependencies,
        String deletionPolicy,
        String updateReplacePolicy,
        Span span) {}
