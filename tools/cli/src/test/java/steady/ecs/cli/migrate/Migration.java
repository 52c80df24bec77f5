package steady.ecs.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import steady.ecs.cli.Program;
import steady.ecs.cli.Steady;
import steady.ecs.cli.migrate.standin.CloudFormation;
import steady.ecs.cli.migrate.standin.DeployedResource;
import steady.ecs.cli.migrate.standin.FastAwsCli;
import steady.ecs.cli.migrate.standin.LiveStack;
import steady.ecs.cli.migrate.standin.Simulation;
import steady.ecs.cli.template.TestTemplates;
import steady.ecs.cli.template.syntax.Values;

/** A live stack named shop on the stand-in for CloudFormation, and a plan for it. */
final class Migration {
    final CloudFormation cloudFormation;
    final LiveStack stack;
    private final Simulation simulation;
    private final Path plan;
    private final Direction direction;
    private final String original;
    private final Map<String, DeployedResource> resourcesAtFirst;
    private final Map<String, String> outputsAtFirst;
    private final Set<String> tasksAtFirst;
    private final int tasksEverAtFirst;

    /** Deploys the template that a plan was made from. */
    Migration(Simulation simulation, CloudFormation cloudFormation, Path plan, Map<String, String> parameters)
            throws IOException {
        this.simulation = simulation;
        this.cloudFormation = cloudFormation;
        this.plan = plan;
        this.original = Files.readString(plan.resolveSibling("deployed"));
        this.direction = directionFor(original);
        this.stack = cloudFormation.createStack("shop", original, parameters);
        this.resourcesAtFirst = Map.copyOf(stack.resources());
        this.outputsAtFirst = stack.outputs();
        this.tasksAtFirst = runningTasks();
        this.tasksEverAtFirst = cloudFormation.account().tasks().size();
    }

    private static Direction directionFor(String template) {
        return template.contains("Steady::") ? Direction.TO_NATIVE : Direction.TO_STEADY;
    }

    /** A native template as a stack would have it before a migration in this direction. */
    static String before(Direction direction, String nativeTemplate) {
        return nativeTemplate.replaceAll(
                "AWS(::ECS::(Cluster|Service))", direction.opposite().newOwner() + "$1");
    }

    /** Runs {@code steady migrate --plan}, and returns the plan's folder, whose name has a space. */
    static Path plan(Path folder, String template) throws IOException {
        Path file = Files.writeString(Files.createTempDirectory(folder, "").resolve("deployed"), template);
        Path plan = file.resolveSibling("the plan");
        List<String> arguments = new ArrayList<>(List.of("migrate", file.toString(), "--plan", plan.toString()));
        if (directionFor(template) == Direction.TO_NATIVE) {
            arguments.add("--reverse");
        }
        StringWriter output = new StringWriter();
        assertThat(Steady.run(new PrintWriter(output), new PrintWriter(output), arguments.toArray(String[]::new)))
                .as("%s", output)
                .isZero();
        return plan;
    }

    static Program script(Path plan, String... arguments) {
        return Program.of(Stream.concat(Stream.of("bash", plan.resolve("migrate.sh"), "shop"), Stream.of(arguments))
                        .toArray())
                .env("ASSUME_YES", 1);
    }

    Program script(String... arguments) {
        return script(plan, arguments);
    }

    FastAwsCli cli() {
        return simulation.cliOf(cloudFormation);
    }

    FastAwsCli.Run run(String... arguments) throws IOException, InterruptedException {
        return cli().run(script(arguments));
    }

    FastAwsCli.Run finish() throws IOException, InterruptedException {
        FastAwsCli.Run run = run();
        assertThat(run.exitCode()).as(run.output()).isZero();
        assertMigrated();
        return run;
    }

    FastAwsCli.Run abort() throws IOException, InterruptedException {
        FastAwsCli.Run run = run("abort");
        assertThat(run.exitCode()).as(run.output()).isZero();
        assertAsAtFirst();
        return run;
    }

    void assertMigrated() {
        assertThat(stack.template())
                .isEqualTo(TypeSwap.apply(TestTemplates.of(original), direction)
                        .template()
                        .source()
                        .text());
        assertIntactUnder(direction.newOwner());
    }

    void assertAsAtFirst() {
        assertThat(stack.template()).isEqualTo(original);
        assertIntactUnder(direction.opposite().newOwner());
    }

    /** Every resource is the same one, in exactly one stack, and no task has started or stopped. */
    private void assertIntactUnder(String owner) {
        assertThat(stack.status()).endsWith("_COMPLETE");
        assertThat(stack.changeSetNames()).isEmpty();
        assertThat(stack.resources()).containsOnlyKeys(resourcesAtFirst.keySet());
        resourcesAtFirst.forEach((logicalId, first) -> {
            DeployedResource now = stack.resources().get(logicalId);
            assertThat(now.values()).as(logicalId).isEqualTo(first.values());
            assertThat(now.type()).isEqualTo(first.type().replaceFirst("\\w+(?=::ECS::(Cluster|Service))", owner));
            assertThat(cloudFormation.stacksThatHave(first.physicalId())).containsExactly("shop");
            if (now.type().matches("AWS::ECS::(Cluster|Service)")
                    && !now.physicalId().matches(".*:service/[^/]+")) {
                ObjectNode arn = Values.object().put("resourceArn", now.values().getOrDefault("Arn", now.physicalId()));
                assertThat(cloudFormation
                                .account()
                                .call("ListTagsForResource", arn)
                                .toString())
                        .doesNotContain("steady:");
            }
        });
        assertThat(stack.outputs()).isEqualTo(outputsAtFirst);
        cloudFormation.account().advance(Duration.ofMinutes(10));
        assertThat(runningTasks()).isEqualTo(tasksAtFirst);
        assertThat(cloudFormation.account().tasks())
                .as("every task ever started")
                .hasSize(tasksEverAtFirst);
    }

    Set<String> runningTasks() {
        Set<String> tasks = new TreeSet<>();
        for (JsonNode cluster :
                cloudFormation.account().call("ListClusters", "{}").get("clusterArns")) {
            JsonNode listed =
                    cloudFormation.account().call("ListTasks", Values.object().<ObjectNode>set("cluster", cluster));
            listed.get("taskArns").forEach(task -> tasks.add(task.asText()));
        }
        return tasks;
    }
}
