package steady.ecs.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Stream;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.Values;

/**
 * The AWS CLI commands of a plan, and the list of resources that they import. Only the live stack knows the physical
 * ids, so the list has marks such as {@code <Service>}, which the script fills in.
 *
 * @param movedParameters the parameter that stands for each reference to a moving resource
 */
record PlanScript(
        Template deployed, Map<String, ResourceKind> moving, Direction direction, Map<String, String> movedParameters) {

    /** One resource to a line, which is how the script reads it. */
    String resourcesToImport() {
        return moving.entrySet().stream()
                .map(resource -> "  " + toImport(resource.getKey(), resource.getValue()))
                .collect(joining(",\n", "[\n", "\n]\n"));
    }

    private ObjectNode toImport(String logicalId, ResourceKind kind) {
        ObjectNode resource =
                Values.object().put("LogicalResourceId", logicalId).put("ResourceType", direction.to(kind));
        ObjectNode identifier = resource.putObject("ResourceIdentifier").put(kind.identifier(), "<" + logicalId + ">");
        if (kind == ResourceKind.SERVICE && direction == Direction.TO_NATIVE) {
            // The native service is identified by a pair.
            identifier.put("Cluster", "<" + logicalId + ".Cluster>");
        }
        return resource;
    }

    String text(String ending) {
        String settings = String.join(
                "\n",
                "ending=" + ending,
                "leaving_steady=" + (direction == Direction.TO_NATIVE),
                array("new_types", moving.values().stream().distinct().map(direction::to)),
                array("clusters", named(ResourceKind.CLUSTER)),
                array("services", named(ResourceKind.SERVICE)),
                array("stack_parameters", deployed.section("Parameters").byName().keySet().stream()),
                array(
                        "moved_parameters",
                        movedParameters.entrySet().stream().map(e -> e.getValue() + "=" + e.getKey())));
        try (InputStream script = PlanScript.class.getResourceAsStream(MigrationPlan.SCRIPT)) {
            return new String(script.readAllBytes(), UTF_8)
                    .replaceFirst("(?s)(?<=# This plan:\n).*?(?=\n\n)", settings);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Stream<String> named(ResourceKind kind) {
        return moving.keySet().stream().filter(logicalId -> moving.get(logicalId) == kind);
    }

    /** The words need no quotes: they are type names and logical ids, which have been checked. */
    private static String array(String name, Stream<String> words) {
        return words.collect(joining(" ", name + "=(", ")"));
    }
}
