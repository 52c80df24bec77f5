package steady.ecs.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.Getter;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Reference;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Node.Sequence;
import steady.ecs.cli.template.syntax.Span;
import steady.ecs.cli.template.syntax.Values;

/**
 * The templates of steps 1 to 3, in either direction. They make the stack hold all that the script needs in order to
 * resume or abort: an output says that a migration is under way, and parameters keep the identifiers of the resources
 * while those are outside the stack.
 */
final class StepTemplates {
    /** CloudFormation's quota of parameters, and of outputs. */
    private static final int MOST_ENTRIES = 200;

    private static final Scalar RETAIN = Scalar.of("Retain");
    private static final Scalar DEFAULT_CLUSTER = Scalar.of("default");

    /** cfn-lint's warnings about what only the absent resources use, and about an output that is an import. */
    private static final List<String> EXPECTED_WARNINGS = List.of("W2001", "W6001", "W7001", "W8001");

    private final Template deployed;
    private final Map<String, ResourceKind> moving;
    private final ReferenceRewriter rewriter;
    private final Mapping withoutMoving;

    /** The logical id of the resource that keeps the stack from being empty, if it needs one. */
    @Getter
    private final String placeholder;

    /** The name of the output that says that a migration is under way. */
    @Getter
    private final String planOutput;

    /** That output's value. It is the same for plans whose templates differ only in the moving resources. */
    @Getter
    private final String planId;

    /** The output of step 1 that gives each service's {@code Cluster}, by the service's logical id. */
    @Getter
    private final Map<String, String> clusterOutputs = new LinkedHashMap<>();

    /** @param deployed with its loops expanded */
    StepTemplates(Template deployed, Map<String, ResourceKind> moving) {
        this.deployed = deployed;
        this.moving = moving;
        this.rewriter = new ReferenceRewriter(deployed, moving);
        this.placeholder = rewriter.unusedName("MigrationPlaceholder");
        this.planOutput = rewriter.unusedName("SteadyMigration");
        this.withoutMoving = withoutMoving();
        this.planId = UUID.nameUUIDFromBytes(
                        Values.literal(withoutMoving).toString().getBytes(UTF_8))
                .toString();
        moving.forEach((logicalId, kind) -> {
            if (kind == ResourceKind.SERVICE) {
                clusterOutputs.put(logicalId, rewriter.unusedName("ClusterOf" + logicalId));
            }
        });
    }

    /** The parameter that stands for each reference to a moving resource, and for each one's {@code Identifier}. */
    Map<String, String> movedParameters() {
        return rewriter.parameters();
    }

    ChangedProperties changedProperties() {
        return ChangedProperties.between(deployed.section("Resources"), withoutMoving.section("Resources"));
    }

    /** Step 1, for a stack that has the template {@code source}. */
    Mapping retain(Template source) {
        Mapping outputs = source.section("Outputs");
        for (Map.Entry<String, String> output : clusterOutputs.entrySet()) {
            outputs = outputs.with(
                    output.getValue(), clusterOutput(source.section("Resources").section(output.getKey())));
        }
        return finish(withMoving(source.root(), source).with("Outputs", outputs));
    }

    /** Step 2. */
    Mapping remove() {
        return finish(withoutMoving);
    }

    /** Step 3, for a stack that is to end with the template {@code target}. */
    Mapping importAs(Template target) {
        return finish(withMoving(withoutMoving, target));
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

    private Mapping withoutMoving() {
        Mapping staying = deployed.section("Resources");
        for (String logicalId : moving.keySet()) {
            staying = staying.without(logicalId);
        }
        if (staying.children().stream()
                .allMatch(node -> node.asMapping("a resource").has("Condition"))) {
            // A stack cannot be empty, and this type creates nothing.
            staying = staying.with(placeholder, ofType("AWS::CloudFormation::WaitConditionHandle"));
        }
        Mapping root = deployed.root()
                .with("Resources", staying.mapChildren(rewriter::resource))
                .with("Outputs", deployed.section("Outputs").mapChildren(rewriter::rewrite));
        moving.keySet()
                .forEach(logicalId -> rewriter.addParameter(new Reference(logicalId, "Identifier", Span.GENERATED)));
        Mapping parameters = deployed.section("Parameters");
        for (Map.Entry<String, String> added : rewriter.parameters().entrySet()) {
            Scalar description = Scalar.of("The value of " + added.getKey() + " while it moves");
            parameters = parameters.with(added.getValue(), ofType("String").with("Description", description));
        }
        return root.with("Parameters", parameters);
    }

    /** Only CloudFormation can evaluate every way of writing a service's {@code Cluster}. */
    private static Mapping clusterOutput(Mapping service) {
        Node cluster = Branches.map(
                service.find("Properties").orElse(Mapping.EMPTY),
                properties -> Branches.map(
                        properties.find("Cluster").orElse(DEFAULT_CLUSTER),
                        value -> Branches.isNoValue(value) ? DEFAULT_CLUSTER : value));
        Mapping output = Mapping.EMPTY.with("Value", cluster);
        return service.find("Condition")
                .map(condition -> output.with("Condition", condition))
                .orElse(output);
    }

    private static Mapping ofType(String type) {
        return Mapping.EMPTY.with("Type", Scalar.of(type));
    }

    private Mapping finish(Mapping root) {
        Mapping mark = Mapping.EMPTY
                .with("Description", Scalar.of("A migration is under way. Resume or abort it with migrate.sh"))
                .with("Value", Scalar.of(planId));
        Mapping template =
                withoutWarnings(root.with("Outputs", root.section("Outputs").with(planOutput, mark)));
        for (String section : List.of("Parameters", "Outputs")) {
            int count = template.section(section).entries().size();
            if (count > MOST_ENTRIES) {
                throw new BadInputException("%s: the plan needs %d %s, and CloudFormation allows %d"
                        .formatted(deployed.source().name(), count, section, MOST_ENTRIES));
            }
        }
        return template;
    }

    private static Mapping withoutWarnings(Mapping root) {
        Mapping metadata = root.section("Metadata");
        Mapping lint = metadata.section("cfn-lint");
        Mapping config = lint.section("config");
        List<Node> ignored = new ArrayList<>(config.oneOrMany("ignore_checks"));
        EXPECTED_WARNINGS.forEach(warning -> ignored.add(Scalar.of(warning)));
        config = config.with("ignore_checks", new Sequence(ignored, Span.GENERATED));
        return root.with("Metadata", metadata.with("cfn-lint", lint.with("config", config)));
    }
}
