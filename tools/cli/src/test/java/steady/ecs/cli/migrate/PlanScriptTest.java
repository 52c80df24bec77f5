package steady.ecs.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import steady.ecs.cli.template.Template;

/** Runs a plan's script with a stand-in for the AWS CLI first on the path. */
class PlanScriptTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String SERVICE = "arn:aws:ecs:us-east-1:123456789012:service/shop-Cluster-A1/shop-Web-B2";

    private record Run(int exitCode, String output, List<String> calls) {
        List<String> callsOf(String command) {
            return calls.stream()
                    .filter(call -> call.contains(" " + command + " "))
                    .toList();
        }
    }

    @TempDir
    private Path folder;

    @BeforeEach
    void writePlanAndStandIn() throws IOException {
        try (InputStream aws = getClass().getResourceAsStream("aws")) {
            Files.copy(aws, folder.resolve("aws"));
        }
        assertThat(folder.resolve("aws").toFile().setExecutable(true)).isTrue();
        writePlan(MigrationPlanTest.nativeTemplate(), Direction.TO_STEADY);
    }

    private void writePlan(Template template, Direction direction) throws IOException {
        for (Map.Entry<String, byte[]> file :
                MigrationPlanTest.plan(template, direction, Map.of()).entrySet()) {
            Files.write(folder.resolve(file.getKey()), file.getValue());
        }
    }

    private Run run(Map<String, String> settings, String... arguments) throws Exception {
        Path calls = Files.writeString(folder.resolve("calls"), "");
        List<String> command =
                new ArrayList<>(List.of("bash", folder.resolve("migrate.sh").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("PATH", folder + ":" + System.getenv("PATH"));
        builder.environment().putAll(Map.of("CALLS", calls.toString(), "ASSUME_YES", "1"));
        builder.environment().putAll(settings);
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), output, Files.readAllLines(calls));
    }

    private JsonNode imported() throws IOException {
        return JSON.readTree(folder.resolve("shop.resources-to-import.json").toFile());
    }

    @Test
    void runsFourChangeSetsWithTheLiveValuesAndImportsOnlyWhatTheStackHas() throws Exception {
        Run run = run(Map.of(), "shop");

        assertThat(run.exitCode()).as(run.output()).isZero();
        assertThat(run.callsOf("execute-change-set")).hasSize(4);
        assertThat(run.callsOf("create-change-set"))
                .allMatch(call -> call.contains("ParameterKey=Image,UsePreviousValue=true"))
                .satisfiesExactly(
                        call -> assertThat(call)
                                .contains("file://1-retain.yaml")
                                .doesNotContain("Moved"),
                        call -> assertThat(call)
                                .contains("file://2-remove.yaml", "MovedWeb,ParameterValue=" + SERVICE)
                                .contains("MovedWebName,ParameterValue=shop-Web-B2 "),
                        call -> assertThat(call).contains("file://3-import.yaml", "--change-set-type IMPORT", "Moved"),
                        call -> assertThat(call).contains("file://4-final.yaml").doesNotContain("Moved"));
        assertThat(imported()).isEqualTo(JSON.readTree("""
                [{"LogicalResourceId": "Cluster", "ResourceType": "Steady::ECS::Cluster",
                  "ResourceIdentifier": {"ClusterName": "shop-Cluster-A1"}},
                 {"LogicalResourceId": "Web", "ResourceType": "Steady::ECS::Service",
                  "ResourceIdentifier": {"ServiceArn": "%s"}}]""".formatted(SERVICE)));
    }

    @Test
    void theWayBackIdentifiesAServiceByArnAndClusterAndRemovesSteadysTags() throws Exception {
        writePlan(
                TypeSwap.apply(MigrationPlanTest.nativeTemplate(), Direction.TO_STEADY)
                        .template(),
                Direction.TO_NATIVE);

        Run run = run(Map.of(), "shop");

        assertThat(imported().get(1)).isEqualTo(JSON.readTree("""
                {"LogicalResourceId": "Web", "ResourceType": "AWS::ECS::Service",
                 "ResourceIdentifier": {"ServiceArn": "%s", "Cluster": "shop-Cluster-A1"}}""".formatted(SERVICE)));
        assertThat(run.callsOf("untag-resource"))
                .containsExactly(
                        "ecs untag-resource --resource-arn " + SERVICE + " --tag-keys steady:request steady:undo");
        assertThat(run.exitCode()).as(run.output()).isZero();
    }

    @Test
    void neverExecutesAChangeSetThatWouldDeleteAService() throws Exception {
        Run run = run(Map.of("DOOMED", "Web"), "shop");

        assertThat(run.exitCode()).isOne();
        assertThat(run.output()).contains("would delete or replace Web");
        assertThat(run.callsOf("execute-change-set")).singleElement().asString().contains("steady-1-retain");
    }

    @Test
    void changesNothingWithoutConsentOrTheTypesOrForAStackSet() throws Exception {
        Map<String, Run> runs = Map.of(
                "Stopped before step 1", run(Map.of("ASSUME_YES", ""), "shop"),
                "steady register", run(Map.of("REFUSE", "describe-type"), "shop"),
                "belongs to a StackSet", run(Map.of(), "StackSet-shop-1"));

        runs.forEach((cause, run) -> {
            assertThat(run.exitCode()).isOne();
            assertThat(run.output()).contains(cause);
            assertThat(run.callsOf("execute-change-set")).isEmpty();
        });
    }

    @Test
    void resumesAfterAFailedImportWithTheValuesThatTheStackHasForgotten() throws Exception {
        assertThat(run(Map.of("REFUSE", "stack-import-complete"), "shop").output())
                .contains("resume with: migrate.sh shop 3");

        Run resumed = run(Map.of("REFUSE", "list-stack-resources"), "shop", "3");

        assertThat(resumed.exitCode()).as(resumed.output()).isZero();
        assertThat(resumed.callsOf("create-change-set"))
                .hasSize(2)
                .first()
                .asString()
                .contains(SERVICE);
    }

    @Test
    void aLargeTemplateNeedsABucket() throws Exception {
        Files.writeString(folder.resolve("4-final.yaml"), "#".repeat(51_201));

        assertThat(run(Map.of(), "shop").output()).contains("Set TEMPLATE_BUCKET");
        assertThat(run(Map.of("TEMPLATE_BUCKET", "b"), "shop").callsOf("create-change-set"))
                .last()
                .asString()
                .endsWith("--template-url https://bucket.example.com/shop/4-final.yaml");
    }
}
