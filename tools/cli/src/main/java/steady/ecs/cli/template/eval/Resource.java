package steady.ecs.cli.template.eval;

import java.util.Set;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Span;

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
