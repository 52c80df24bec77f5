package steady.ecs.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Stream;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Template;

/** Fills in the settings at the top of migrate.sh. */
record PlanScript(Template deployed, Map<String, ResourceKind> moving, Direction direction, StepTemplates steps) {
    String text(String ending) {
        ChangedProperties changed = steps.changedProperties();
        String settings = String.join(
                "\n",
                "ending=" + ending,
                "old_owner=" + direction.opposite().newOwner(),
                "new_owner=" + direction.newOwner(),
                "plan_output=" + steps.planOutput(),
                "plan_id=" + steps.planId(),
                "placeholder=" + steps.placeholder(),
                array("clusters", named(ResourceKind.CLUSTER)),
                array("services", named(ResourceKind.SERVICE)),
                array("stack_parameters", deployed.section("Parameters").byName().keySet().stream()),
                array("moved_parameters", pairs(steps.movedParameters())),
                array("cluster_outputs", pairs(steps.clusterOutputs())),
                array("rewritten_properties", changed.rewritten().stream()),
                array("dependent_properties", changed.dependent().stream()));
        return resource(MigrationPlan.SCRIPT).replaceFirst("(?s)(?<=# This plan:\n).*?(?=\n\n)", settings);
    }

    static String resource(String name) {
        try (InputStream in = PlanScript.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Stream<String> named(ResourceKind kind) {
        return moving.keySet().stream().filter(logicalId -> moving.get(logicalId) == kind);
    }

    /** Words such as {@code MovedWebName=Web.Name}. */
    private static Stream<String> pairs(Map<String, String> namesBySubject) {
        return namesBySubject.entrySet().stream().map(pair -> pair.getValue() + "=" + pair.getKey());
    }

    /**
     * Logical ids have been checked, but a custom resource's property can have any name. One that the shell would
     * interpret is left out, and the script then refuses to let it cause a replacement.
     */
    private static String array(String name, Stream<String> words) {
        return words.filter(word -> word.matches("[\\w.:=/-]+")).collect(joining(" ", name + "=(", ")"));
    }
}
