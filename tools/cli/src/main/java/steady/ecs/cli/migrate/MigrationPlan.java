package steady.ecs.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.SchemaCheck;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.eval.Loops;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.TemplateWriter;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.simulator.support.Arns;

/**
 * The files that move a live stack's clusters and services to the other types without touching them in ECS.
 * CloudFormation cannot change a {@code Type}, and an import may change nothing else, so it takes four templates:
 * retain them, remove them, import them, and put the references to them back. An abort takes the same four, with the
 * two ends exchanged.
 */
final class MigrationPlan {
    static final String SCRIPT = "migrate.sh";
    static final String ABORT = "abort/";
    private static final String SCHEMA_CHECK = "check-schema.awk";
    private static final String PROPERTIES = "properties.txt";

    /** The template that a stack has before the migration or after it, and the same with its loops expanded. */
    private record End(Template written, Template expanded) {}

    private final End before;
    private final End after;
    private final Direction direction;
    private final Map<String, ResourceKind> moving = new LinkedHashMap<>();
    private final StepTemplates steps;

    /**
     * Refuses a template whose migration could not be finished.
     *
     * @param deployed the template that the stack has now
     * @param swapped the one that it should end with
     * @param parameters the live values of the parameters that loops depend on
     * @param schemas Steady's. They also serve for the native types, which have the same properties but for those that
     *     {@code swapped} has lost
     */
    MigrationPlan(
            Template deployed,
            Template swapped,
            Direction direction,
            Map<String, String> parameters,
            Function<ResourceKind, JsonNode> schemas) {
        Inputs inputs = new Inputs(Inputs.STACK_NAME, Arns.REGION, Arns.ACCOUNT, parameters, Map.of());
        this.before = new End(deployed, Loops.expandExactly(deployed, inputs));
        this.after = new End(swapped, Loops.expandExactly(swapped, inputs));
        this.direction = direction;
        for (Entry resource : before.expanded.section("Resources").entries()) {
            direction.movable(resource.value()).ifPresent(kind -> {
                Template.requireLogicalId(resource);
                moving.put(resource.name(), kind);
            });
        }
        if (moving.isEmpty()) {
            throw new BadInputException(
                    deployed.source().name() + ": there is no " + direction.oldTypes() + " to move");
        }
        deployed.section("Parameters").entries().forEach(Template::requireLogicalId);
        LocalArtifacts.refuse(before.expanded);
        moving.forEach((logicalId, kind) -> checkProperties(logicalId, schemas.apply(kind), direction.to(kind)));
        this.steps = new StepTemplates(before.expanded, moving);
    }

    /** Whether the user has reason to open this file of a plan before running it. */
    static boolean isMainFile(String name) {
        return !name.startsWith(ABORT) && !name.equals(SCHEMA_CHECK) && !name.equals(PROPERTIES);
    }

    /** Each file's content, by its path in the plan's folder. */
    Map<String, byte[]> files() {
        Map<String, String> texts = new LinkedHashMap<>(oneWay(before, after, direction));
        texts.put(SCRIPT, new PlanScript(before.expanded, moving, direction, steps).text(ending()));
        texts.put(SCHEMA_CHECK, PlanScript.resource(SCHEMA_CHECK));
        oneWay(after, before, direction.opposite()).forEach((name, text) -> texts.put(ABORT + name, text));
        Map<String, byte[]> files = new LinkedHashMap<>();
        // They are UTF-8, whatever the original was: the AWS CLI reads them as text.
        texts.forEach((name, text) -> files.put(name, text.getBytes(UTF_8)));
        return files;
    }

    private Map<String, String> oneWay(End from, End to, Direction way) {
        Map<String, String> files = new LinkedHashMap<>();
        files.put("1-retain" + ending(), write(steps.retain(from.expanded)));
        files.put("2-remove" + ending(), write(steps.remove()));
        files.put("3-import" + ending(), write(steps.importAs(to.expanded)));
        files.put("4-final" + ending(), to.written.source().text());
        files.put("resources-to-import.json", resourcesToImport(way));
        files.put(PROPERTIES, propertyRows(to, way));
        return files;
    }

    /** An import validates the properties, and by then the resource has left the stack. */
    private void checkProperties(String logicalId, JsonNode schema, String type) {
        // The swapped template's lines are not the file's where a property was removed.
        Node written = propertiesOf(before, logicalId);
        try {
            possibleProperties(after, logicalId)
                    .forEach(value -> new SchemaCheck(schema).check(value, schema, written, logicalId));
        } catch (BadInputException e) {
            throw new BadInputException(e.getMessage() + " (an import as " + type + " would be refused)", e);
        }
    }

    private static Node propertiesOf(End end, String logicalId) {
        Mapping resource = end.expanded.section("Resources").section(logicalId);
        return resource.find("Properties").orElse(new Mapping(Map.of(), resource.span()));
    }

    private static List<JsonNode> possibleProperties(End end, String logicalId) {
        return new PossibleValues(end.expanded.section("Parameters")).of(propertiesOf(end, logicalId));
    }

    /** What check-schema.awk reads. */
    private String propertyRows(End end, Direction way) {
        StringBuilder rows = new StringBuilder();
        moving.forEach((logicalId, kind) -> possibleProperties(end, logicalId)
                .forEach(value -> rows.append(logicalId + "\t" + way.to(kind) + "\t" + value + "\n")));
        return rows.toString();
    }

    /**
     * Only the live stack knows the physical ids, so the list has marks such as {@code <Service>}, which the script fills
     * in. It reads one resource to a line.
     */
    private String resourcesToImport(Direction way) {
        return moving.entrySet().stream()
                .map(resource -> "  " + toImport(resource.getKey(), resource.getValue(), way))
                .collect(joining(",\n", "[\n", "\n]\n"));
    }

    private static ObjectNode toImport(String logicalId, ResourceKind kind, Direction way) {
        ObjectNode resource =
                Values.object().put("LogicalResourceId", logicalId).put("ResourceType", way.to(kind));
        ObjectNode identifier = resource.putObject("ResourceIdentifier").put(kind.identifier(), "<" + logicalId + ">");
        if (kind == ResourceKind.SERVICE && way == Direction.TO_NATIVE) {
            // The native service is identified by a pair.
            identifier.put("Cluster", "<" + logicalId + ".Cluster>");
        }
        return resource;
    }

    private String ending() {
        return before.written.source().isJson() ? ".json" : ".yaml";
    }

    private String write(Mapping template) {
        return before.written.source().isJson() ? TemplateWriter.json(template) : TemplateWriter.yaml(template);
    }
}
