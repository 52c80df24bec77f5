package steady.ecs.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.TestTemplates;
import steady.ecs.cli.template.eval.StackDefinition;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.cli.template.syntax.Source;
import steady.ecs.cli.template.syntax.Values;

class MigrationPlanTest {
    private static final Map<String, String> LIVE =
            Map.of("Cluster", "c1", "Cluster.Arn", "arn:cluster/c1", "Web", "arn:service/c1/w1", "Web.Name", "w1");

    static Template nativeTemplate() throws IOException {
        try (InputStream in = MigrationPlanTest.class.getResourceAsStream("shop.yaml")) {
            return Template.of(Source.decode("shop.yaml", in.readAllBytes()));
        }
    }

    static Map<String, byte[]> plan(Template deployed, Direction direction, Map<String, String> parameters) {
        Template swapped = TypeSwap.apply(deployed, direction).template();
        return new MigrationPlan(deployed, swapped, direction, parameters, Installation.locate()::schema).files();
    }

    private static Template step(Map<String, byte[]> plan, String name) {
        return Template.of(Source.decode(name, plan.get(name)));
    }

    private static JsonNode json(Map<String, byte[]> plan, String name) {
        return Values.literal(step(plan, name).root());
    }

    /** What CloudFormation would compare: each resource's evaluated properties, and the outputs. */
    private static Map<String, Object> evaluate(Template template) {
        Map<String, String> parameters = new HashMap<>();
        LIVE.forEach((reference, value) -> parameters.put("Moved" + reference.replace(".", ""), value));
        StackDefinition stack = new StackDefinition(template, new StandIns(TestTemplates.inputs(parameters)));
        StackDefinition.Provisioned live = reference -> Optional.ofNullable(LIVE.get(reference.toString()));
        Map<String, String> outputs = stack.outputs(live);
        outputs.keySet().removeAll(List.of("SteadyMigration", "ClusterOfWeb"));
        Map<String, Object> values = new HashMap<>(Map.of("Outputs", outputs));
        stack.resources().forEach(resource -> values.put(resource.logicalId(), stack.properties(resource, live)));
        return values;
    }

    @Test
    void noStepChangesAPropertyOrAnExport() throws IOException {
        Map<String, byte[]> plan = plan(nativeTemplate(), Direction.TO_STEADY, Map.of());
        Map<String, Object> original = evaluate(nativeTemplate());
        Map<String, Object> staying = new HashMap<>(original);
        staying.remove("Cluster");
        staying.remove("Web");

        assertThat(original.get("Note").toString()).contains("${Cluster} is arn:cluster/c1\\nnot the service");
        assertThat(evaluate(step(plan, "1-retain.yaml"))).isEqualTo(original);
        assertThat(evaluate(step(plan, "2-remove.yaml"))).isEqualTo(staying);
        assertThat(evaluate(step(plan, "3-import.yaml"))).isEqualTo(original);
        assertThat(evaluate(step(plan, "4-final.yaml"))).isEqualTo(original);
    }

    @Test
    void retainsBeforeRemovingAndImportsWithNothingElseChanged() throws IOException {
        Map<String, byte[]> plan = plan(nativeTemplate(), Direction.TO_STEADY, Map.of());
        JsonNode retained = json(plan, "1-retain.yaml").get("Resources");
        JsonNode imported = json(plan, "3-import.yaml");

        for (String id : new String[] {"Cluster", "Web", "Canary"}) {
            assertThat(retained.get(id).get("Type").asText()).startsWith("AWS::");
            assertThat(retained.get(id).get("DeletionPolicy").asText()).isEqualTo("Retain");
            JsonNode resource = imported.withObjectProperty("Resources").remove(id);
            assertThat(resource.get("Type").asText()).startsWith("Steady::");
            assertThat(resource.get("DeletionPolicy").asText()).isEqualTo("Retain");
        }
        assertThat(imported).isEqualTo(json(plan, "2-remove.yaml"));
        assertThat(step(plan, "4-final.yaml").source().text())
                .isEqualTo(nativeTemplate().source().text().replaceAll("AWS(::ECS::(Cluster|Service))", "Steady$1"));
    }

    @Test
    void aStackOfNothingElseKeepsAPlaceholderAndStaysJson() {
        Map<String, byte[]> plan = plan(
                TestTemplates.of("{\"Resources\": {\"C\": {\"Type\": \"AWS::ECS::Cluster\"}}}"),
                Direction.TO_STEADY,
                Map.of());

        assertThat(step(plan, "2-remove.json").source().isJson()).isTrue();
        assertThat(json(plan, "2-remove.json").get("Resources").findValuesAsText("Type"))
                .containsExactly("AWS::CloudFormation::WaitConditionHandle");
    }

    @Test
    void aLoopOverAParameterNeedsTheLiveValueSinceTheDefaultMayNotBeIt() {
        Template template = TestTemplates.of("""
                Transform: AWS::LanguageExtensions
                Parameters: {Names: {Type: CommaDelimitedList, Default: A}}
                Resources:
                  Fn::ForEach::X: [N, !Ref Names, {"C${N}": {Type: AWS::ECS::Cluster}}]
                """);

        assertThatThrownBy(() -> plan(template, Direction.TO_STEADY, Map.of()))
                .hasMessageStartingWith("t.yaml:4: a loop depends on Names")
                .hasMessageContaining("--parameter Names=VALUE");
        assertThat(json(plan(template, Direction.TO_STEADY, Map.of("Names", "B,C")), "1-retain.yaml")
                        .get("Resources")
                        .fieldNames())
                .toIterable()
                .containsExactly("CB", "CC");
    }

    @Test
    void refusesATemplateWithNothingToMove() {
        assertThatThrownBy(() -> plan(nativeTemplate(), Direction.TO_NATIVE, Map.of()))
                .hasMessage("shop.yaml: there is no Steady::ECS::Cluster or Steady::ECS::Service to move");
    }
}
