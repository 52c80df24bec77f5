package steady.ecs.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.eval.Loops;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Node.Sequence;
import steady.ecs.cli.template.syntax.Span;
import steady.ecs.simulator.support.Arns;

/**
 * The files that move a live stack's clusters and services to the other types without touching them in ECS.
 * CloudFormation cannot change a {@code Type}, and an import may change nothing else, so it takes four templates:
 * retain them, remove them, import them, and put the references to them back.
 */
final class MigrationPlan {
    static final String SCRIPT = "migrate.sh";
    private static final int MAX_PARAMETERS = 200;
    private static final Scalar RETAIN = Scalar.of("Retain");

    /** cfn-lint's warnings about parameters, mappings and conditions that only the absent resources use. */
    private static final List<String> UNUSED_WARNINGS = List.of("W2001", "W7001", "W8001");

    private final Template before;
    private final Template after;
    private final Template swapped;
    private final Direction direction;
    private final Map<String, ResourceKind> moving = new LinkedHashMap<>();
    private final ReferenceRewriter rewriter;

    /**
     * @param deployed the template that the stack has now
     * @param swapped the one that it should end with
     * @param parameters the live values of the parameters that loops depend on
     */
    MigrationPlan(Template deployed, Template swapped, Direction direction, Map<String, String> parameters) {
        Inputs inputs = new Inputs(Inputs.STACK_NAME, Arns.REGION, Arns.ACCOUNT, parameters, Map.of());
        this.before = Loops.expandExactly(deployed, inputs);
        this.after = Loops.expandExactly(swapped, inputs);
        this.swapped = swapped;
        this.direction = direction;
        for (Entry resource : before.section("Resources").entries()) {
            direction.movable(resource.value()).ifPresent(kind -> {
                Template.requireLogicalId(resource);
                moving.put(resource.name(), kind);
            });
        }
        if (moving.isEmpty()) {
            throw new BadInputException(
                    deployed.source().name() + ": there is no " + direction.oldTypes() + " to move");
        }
        before.section("Parameters").entries().forEach(Template::requireLogicalId);
        this.rewriter = new ReferenceRewriter(before, moving);
    }

    /** Each file's content, by name. */
    Map<String, byte[]> files() {
        String ending = swapped.source().isJson() ? ".json" : ".yaml";
        Mapping removed = removed();
        Map<String, byte[]> files = new LinkedHashMap<>();
        files.put("1-retain" + ending, write(withMoving(before.root(), before)));
        files.put("2-remove" + ending, write(removed));
        files.put("3-import" + ending, write(withMoving(removed, after)));
        // Like the others it is UTF-8, whatever the original was: the AWS CLI reads it as text.
        files.put("4-final" + ending, swapped.source().text().getBytes(UTF_8));
        PlanScript script = new PlanScript(before, moving, direction, rewriter.parameters());
        files.put("resources-to-import.json", script.resourcesToImport().getBytes(UTF_8));
        files.put(SCRIPT, script.text(ending).getBytes(UTF_8));
        return files;
    }

    /** A template with the moving resources put in as {@code source} declares them, but retained. */
    private Mapping withMoving(Mapping root, Template source) {
        Mapping resources = root.section("Resources");
        for (String logicalId : moving.keySet()) {
            Mapping resource = source.section("Resources").section(logicalId);
            resources = resources.with(
                    logicalId, resource.with("DeletionPolicy", RETAIN).with("UpdateReplacePolicy", RETAIN));
        }
        return root.with("Resources", resources);
    }

    private Mapping removed() {
        Mapping staying = before.section("Resources");
        for (String logicalId : moving.keySet()) {
            staying = staying.without(logicalId);
        }
        if (staying.children().stream()
                .allMatch(node -> node.asMapping("a resource").has("Condition"))) {
            // A stack cannot be empty, and this type creates nothing.
            Mapping placeholder = ofType("AWS::CloudFormation::WaitConditionHandle");
            staying = staying.with(rewriter.unusedName("MigrationPlaceholder"), placeholder);
        }
        Mapping root = before.root().with("Resources", staying.mapChildren(rewriter::resource));
        if (root.has("Outputs")) {
            root = root.with("Outputs", root.section("Outputs").mapChildren(rewriter::rewrite));
        }
        return rewriter.parameters().isEmpty() ? root : root.with("Parameters", parameters());
    }

    private Mapping parameters() {
        Mapping parameters = before.section("Parameters");
        for (Map.Entry<String, String> added : rewriter.parameters().entrySet()) {
            Scalar description = Scalar.of("The value of " + added.getKey() + " while it moves");
            parameters = parameters.with(added.getValue(), ofType("String").with("Description", description));
        }
        if (parameters.entries().size() > MAX_PARAMETERS) {
            throw new BadInputException("%s: the plan needs %d parameters, and CloudFormation allows %d"
                    .formatted(before.source().name(), parameters.entries().size(), MAX_PARAMETERS));
        }
        return parameters;
    }

    private static Mapping ofType(String type) {
        return Mapping.EMPTY.with("Type", Scalar.of(type));
    }

    private byte[] write(Mapping root) {
        Mapping metadata = root.section("Metadata");
        Mapping lint = metadata.section("cfn-lint");
        Mapping config = lint.section("config");
        List<Node> ignored = new ArrayList<>(config.oneOrMany("ignore_checks"));
        UNUSED_WARNINGS.forEach(warning -> ignored.add(Scalar.of(warning)));
        config = config.with("ignore_checks", new Sequence(ignored, Span.GENERATED));
        Mapping template = root.with("Metadata", metadata.with("cfn-lint", lint.with("config", config)));
        String text = swapped.source().isJson() ? TemplateWriter.json(template) : TemplateWriter.yaml(template);
        return text.getBytes(UTF_8);
    }
}
