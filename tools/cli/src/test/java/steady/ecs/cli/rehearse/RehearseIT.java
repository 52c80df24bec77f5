package steady.ecs.cli.rehearse;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.Program;
import steady.ecs.cli.Steady;
import steady.ecs.cli.template.Corpus;
import steady.ecs.cli.template.TestTemplates;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;

/** The packaged command, with the shipped handlers. In a plain run, {@link PinnedExamplesIT} covers the usual paths. */
class RehearseIT {
    private static final Path WEB = TestTemplates.example("web.yaml");
    private static final Path WEB_V2 = TestTemplates.example("web-v2.yaml");

    @TempDir
    private Path folder;

    private static String rehearse(int exitCode, Object... arguments) throws Exception {
        Program.Result result = Program.steady(Stream.concat(Stream.of("rehearse"), Stream.of(arguments))
                        .toArray())
                .run();
        assertThat(result.exitCode()).as(result.output()).isEqualTo(exitCode);
        return result.output();
    }

    private static JsonNode json(String output) throws IOException {
        return new ObjectMapper().readTree(output);
    }

    private static List<JsonNode> events(JsonNode report, String logicalId) {
        return report.get("events")
                .valueStream()
                .filter(event -> event.get("logicalId").asText().equals(logicalId))
                .toList();
    }

    private static JsonNode event(JsonNode report, String logicalId, String status) {
        return events(report, logicalId).stream()
                .filter(event -> event.get("status").asText().equals(status))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + status + " in " + report.toPrettyString()));
    }

    @Test
    @Tag("thorough")
    void createsUpdatesAndDeletesAndSaysWhatIsNotReal() throws Exception {
        assertThat(rehearse(0, WEB, WEB_V2))
                .containsPattern("Placeholders, not provisioned:.* TargetGroup")
                .containsSubsequence(
                        "Stand-in for parameter Subnets: subnet-",
                        "CREATE_IN_PROGRESS",
                        "CREATE_COMPLETE",
                        "ServiceName = web",
                        "UPDATE_COMPLETE_CLEANUP_IN_PROGRESS",
                        "DELETE_COMPLETE",
                        "0 tasks left. The rehearsal succeeded.");
    }

    @Test
    @Tag("thorough")
    void aFaultFailsTheUpdateWithItsCauseAndTheStackRollsBack() throws Exception {
        JsonNode report = json(rehearse(1, WEB, WEB_V2, "--fault", "crash-loop", "--json"));

        assertThat(report.get("deployments").findValuesAsText("status"))
                .containsExactly("CREATE_COMPLETE", "UPDATE_ROLLBACK_COMPLETE");
        assertThat(report.at("/deployments/0/outputs/ServiceName").asText()).isEqualTo("web");
        assertThat(event(report, "Service", "UPDATE_FAILED").get("reason").asText())
                .contains("exit code 1");
        assertThat(report.get("succeeded").asBoolean()).isFalse();
        assertThat(report.get("tasksLeft").asInt()).isZero();
    }

    @Test
    @Tag("thorough")
    void withOneTemplateAFaultFailsTheCreate() throws Exception {
        assertThat(rehearse(1, WEB, "--fault", "missing-image", "-p", "Repository=shop"))
                .containsPattern("CREATE_FAILED .*shop:1\\.27")
                .containsSubsequence("ROLLBACK_COMPLETE", "0 tasks left. The rehearsal failed.");
    }

    @Test
    void cancelsAnUpdateOnTime() throws Exception {
        JsonNode report = json(rehearse(1, WEB, WEB_V2, "--cancel-after", "20", "--json"));

        assertThat(event(report, "Service", "UPDATE_FAILED").get("seconds").asLong())
                .isEqualTo(event(report, "rehearsal", "UPDATE_IN_PROGRESS")
                                .get("seconds")
                                .asLong()
                        + 20);
        assertThat(report.at("/deployments/1/status").asText()).isEqualTo("UPDATE_ROLLBACK_COMPLETE");
    }

    @Test
    void aParameterAloneMakesAnUpdateAndOptionsWithNoEffectAreReported() throws Exception {
        Path template = Files.writeString(folder.resolve("t.yaml"), """
          Parameters: {Tag: {Type: String, Default: v1}}
          Resources:
            Task:
              Type: AWS::ECS::TaskDefinition
              Properties: {ContainerDefinitions: [{Name: web, Image: !Sub "web:${Tag}", Memory: 64}]}
          Outputs: {Revision: {Value: !Ref Task}}
          """);

        assertThat(rehearse(0, template, "--update-parameter", "Tag=v2", "--fault", "crash-loop", "--cancel-after", 60))
                .containsSubsequence("rehearsal-Task:1", "Update to", "rehearsal-Task:2")
                .contains("nothing was cancelled", "the fault crash-loop failed nothing");
    }

    @Test
    void anExpressionThatFailsOnARealIdentifierStillDeletesTheStack() throws Exception {
        Path template = Files.writeString(folder.resolve("t.yaml"), """
          Resources: {Main: {Type: Steady::ECS::Cluster}}
          Outputs: {Name: {Value: !Select [1, !Split [/, !Ref Main]]}}
          """);

        assertThat(rehearse(2, template))
                .containsPattern("Main +DELETE_COMPLETE")
                .contains("t.yaml:2: Fn::Select");
    }

    @Test
    void theDaemonExampleRehearsesAndTheTypeConfigurationReachesTheHandlers() throws Exception {
        Path configuration = Files.writeString(folder.resolve("c.json"), "{\"Convergence\": {\"SoakSeconds\": 400}}");

        JsonNode report = json(
                rehearse(0, TestTemplates.example("daemon.yaml"), "--type-configuration", configuration, "--json"));

        assertThat(event(report, "Agent", "CREATE_COMPLETE").get("seconds").asLong())
                .isGreaterThan(400);
        assertThat(report.get("tasksLeft").asInt()).isZero();
    }

    @Test
    @Tag("thorough")
    void theSpotExampleSavedByNotepadGivesTheSameRehearsalAndLogsComeOnlyOnRequest() throws Exception {
        Path file = Files.copy(TestTemplates.example("spot.yaml"), folder.resolve("spot.yaml"));
        String clean = rehearse(0, file);
        Files.writeString(file, ("\uFEFF# Zoë's café\n" + Files.readString(file)).replace("\n", "\r\n"), UTF_16LE);

        List<String> logged = rehearse(0, file, "--logs").lines().toList();

        assertThat(clean).contains("0 tasks left");
        assertThat(logged).containsSubsequence(clean.lines().toList()).hasSizeGreaterThan((int)
                clean.lines().count());
    }

    @ParameterizedTest
    @ValueSource(strings = {"rehearse t.yaml", "rehearse t.yaml --json", "serve --port 0"})
    @EnabledOnOs(OS.LINUX)
    void aLostReportIsNeitherASuccessNorAFailedDeployment(String arguments) throws Exception {
        Files.writeString(folder.resolve("t.yaml"), "Resources: {Main: {Type: Steady::ECS::Cluster}}");

        Program.Result result = Program.steady((Object[]) arguments.split(" "))
                .in(folder)
                .inShell("\"$@\" >/dev/full")
                .run();

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.output())
                .contains("standard output: cannot be written")
                .hasLineCount(1);
    }

    @Test
    void readsANativeTemplateFromStandardInput() throws Exception {
        Files.writeString(folder.resolve("t.yaml"), "Resources: {Main: {Type: AWS::ECS::Cluster}}");

        Program.Result result = Program.steady("rehearse", "-")
                .in(folder)
                .inShell("\"$@\" <t.yaml")
                .run();

        assertThat(result.exitCode()).as(result.output()).isZero();
        assertThat(result.output()).containsSubsequence("the native types of Main are swapped", "CREATE_COMPLETE");
    }

    @Test
    void printsTheHandlersLogsOnRequest() throws Exception {
        Path template = Files.writeString(folder.resolve("t.yaml"), "Resources: {Main: {Type: Steady::ECS::Cluster}}");

        assertThat(rehearse(0, template, "--logs")).contains("Handler returned SUCCESS");
    }

    @Test
    void rehearsesOnAnotherEndpoint() throws Exception {
        Path template = Files.writeString(folder.resolve("t.yaml"), """
                Resources:
                  Task:
                    Type: AWS::ECS::TaskDefinition
                    Properties: {ContainerDefinitions: [{Name: web, Image: nginx, Memory: 64}]}
                """);
        try (EmbeddedEcs other = EmbeddedEcs.start()) {
            Account account = other.newAccount();
            assertThat(rehearse(2, template, "--endpoint-url", other.endpoint()))
                    .contains("No ECS answers at");
            other.setDefaultAccount(account);

            assertThat(rehearse(0, template, "--endpoint-url", other.endpoint()))
                    .contains("Times are real", "surroundings are not simulated");

            assertThat(account.call("DescribeTaskDefinition", "{\"taskDefinition\": \"rehearsal-Task:1\"}")
                            .at("/taskDefinition/status")
                            .asText())
                    .isEqualTo("INACTIVE");
        }
    }

    @TestFactory
    @Tag("thorough")
    Stream<DynamicTest> realTemplatesMigrateAndThenRehearseWithNoOptions() throws IOException {
        return DynamicTest.stream(
                Corpus.templates().stream(), file -> file.getFileName().toString(), original -> {
                    Path migrated = folder.resolve(original.getFileName());
                    PrintWriter notes = new PrintWriter(new StringWriter());
                    assertThat(Steady.run(notes, notes, "migrate", original.toString(), "-o", migrated.toString()))
                            .isZero();

                    JsonNode report = json(rehearse(0, migrated, "--json"));

                    assertThat(report.get("events").findValuesAsText("type")).contains("Steady::ECS::Service");
                    assertThat(report.get("tasksLeft").asInt()).isZero();
                });
    }
}
