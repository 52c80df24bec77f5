package steady.ecs.cli.register;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.syntax.Source;
import steady.ecs.cli.template.syntax.Values;

/**
 * Reads the limits back from a role's template. It goes by the statements, so it also reads the role of an earlier release
 * or of plain {@code cfn submit}, and it refuses a role that someone has narrowed in a way that the options cannot say.
 */
final class RoleTemplateReader {
    private static final Pattern PREFIX = Pattern.compile("\\*|arn:.*:ecs:.*:cluster/(?<value>[\\w-]+)\\*");
    private static final Pattern PATH = Pattern.compile("\\*|arn:.*:role(?<value>" + RoleOptions.PATH + ")\\*");
    private static final Pattern BOUNDARY =
            Pattern.compile("|(" + Pattern.quote(Policies.iamArn("policy/")) + ")?(?<value>[^$]+)");

    private final Source source;
    private final JsonNode role;
    private final List<JsonNode> statements;

    RoleTemplateReader(Source source) {
        this.source = source;
        this.role = Values.literal(source.parse()).at("/Resources/ExecutionRole/Properties");
        this.statements = role.path("Policies").findValues("Statement").stream()
                .flatMap(RoleTemplateReader::items)
                .toList();
    }

    RoleLimits limits(ResourceKind kind) {
        if (statements.isEmpty() || !statements.stream().allMatch(RoleTemplateReader::isPlainAllow)) {
            throw unreadable("it has no statements, or one that is no plain Allow");
        }
        RoleLimits limits = RoleLimits.DEFAULTS
                .withClusterPrefix(valueOf(resourcesOf("ecs:DescribeClusters"), PREFIX, "", "the clusters"))
                .withPermissionsBoundary(
                        valueOf(Stream.of(role.path("PermissionsBoundary")), BOUNDARY, "", "the boundary"));
        if (kind == ResourceKind.CLUSTER) {
            return limits;
        }
        Set<Grant> grants = statements.stream()
                .flatMap(RoleTemplateReader::actionsOf)
                .flatMap(action -> Grant.of(kind, action).stream())
                .collect(toSet());
        return limits.withPassRolePath(valueOf(resourcesOf("iam:PassRole"), PATH, "/", "the roles to pass"))
                .withGrants(grants);
    }

    /** The pattern's group in the one text that the nodes hold, or {@code unlimited} if it matches without the group. */
    private String valueOf(Stream<JsonNode> nodes, Pattern pattern, String unlimited, String what) {
        List<String> texts = nodes.map(node -> node.has("Fn::Sub") ? node.get("Fn::Sub") : node)
                .map(node -> node.isContainerNode() ? "$" + node : node.asText())
                .toList();
        Matcher text = pattern.matcher(String.join("", texts));
        if (texts.size() != 1 || !text.matches()) {
            throw unreadable("it names " + what + " in a way that no option does");
        }
        return text.group("value") == null ? unlimited : text.group("value");
    }

    private Stream<JsonNode> resourcesOf(String action) {
        return statements.stream()
                .filter(statement -> actionsOf(statement).anyMatch(action::equals))
                .flatMap(statement -> items(statement.path("Resource")));
    }

    private BadInputException unreadable(String why) {
        return new BadInputException(source.name() + ": the role's limits cannot be kept, since " + why
                + ". Keep the role with --role-arn, or replace it with --replace-role and the limits that you want.");
    }

    /** Steady's own conditions are those on what a role is for, and the one that goes with a cluster prefix. */
    private static boolean isPlainAllow(JsonNode statement) {
        return statement.path("Effect").asText().equals("Allow")
                && statement.has("Action")
                && statement.has("Resource")
                && statement
                        .path("Condition")
                        .valueStream()
                        .flatMap(JsonNode::propertyStream)
                        .allMatch(key -> key.getKey().matches("iam:PassedToService|iam:AWSServiceName|ecs:cluster"));
    }

    private static Stream<String> actionsOf(JsonNode statement) {
        return items(statement.path("Action")).map(JsonNode::asText);
    }

    private static Stream<JsonNode> items(JsonNode oneOrMany) {
        return oneOrMany.isArray() ? oneOrMany.valueStream() : Stream.of(oneOrMany);
    }
}
