package steady.ecs.cli.rehearse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.rehearse.Rehearsals.Run;
import steady.ecs.cli.support.BadInputException;

/** Nested stacks, and folders of stacks that are joined by exports. */
class SeveralStacksIT {
    private static final Rehearsals REHEARSALS = new Rehearsals();

    private static final String PLATFORM = """
            Resources:
              Main: {Type: AWS::ECS::Cluster}
              Instances: {Type: Custom::Instances, Properties: {Cluster: !Ref Main}}
            Outputs:
              Arn: {Value: !GetAtt Main.Arn, Export: {Name: !Sub "${AWS::StackName}-Arn"}}
            """;

    /** Takes the cluster and the container's port. The service needs port 80. */
    private static final String APP = """
            Parameters:
              Cluster: {Type: String, Default: default}
              Tag: {Type: String, Default: v1}
            Resources:
              Task:
                Type: AWS::ECS::TaskDefinition
                Properties:
                  ContainerDefinitions: [{Name: web, Image: !Sub "web:${Tag}", Memory: 64, PortMappings: [{ContainerPort: %2$d}]}]
              Web:
                Type: AWS::ECS::Service
                Properties:
                  Cluster: %1$s
                  ServiceName: web
                  LaunchType: EC2
                  TaskDefinition: !Ref Task
                  LoadBalancers: [{TargetGroupArn: !ImportValue targets, ContainerName: web, ContainerPort: 80}]
            Outputs:
              Service: {Value: !Ref Web}
            """;

    private static final String ROOT = """
            Parameters: {Tag: {Type: String, Default: v1}}
            Resources:
              Platform: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: platform.yaml}}
              App:
                Type: AWS::CloudFormation::Stack
                Properties:
                  TemplateURL: app.yaml
                  Parameters: {Cluster: !Select [1, !Split [/, !GetAtt Platform.Outputs.Arn]], Tag: !Ref Tag}
            Outputs:
              Service: {Value: !GetAtt App.Outputs.Service}
            """;

    @TempDir
    private Path folder;

    @AfterAll
    static void close() {
        REHEARSALS.close();
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private Path nested(String version, int port) throws IOException {
        write(version + "/platform.yaml", PLATFORM);
        write(version + "/app.yaml", APP.formatted("!Ref Cluster", port));
        return write(version + "/root.yaml", ROOT);
    }

    private Path joined(String version, String cluster, int port) throws IOException {
        write(version + "/platform.yaml", PLATFORM);
        return write(version + "/app.yaml", APP.formatted(cluster, port)).getParent();
    }

    private static List<String> events(Run run) {
        return run.result().events().stream()
                .map(event -> event.stack() + " " + event.logicalId() + " " + event.status())
                .toList();
    }

    private static String serviceArn(Run run, int deployment) {
        return run.result().deployments().get(deployment).outputs().get("Service");
    }

    @Test
    void nestedStacksGetTheirParentsValuesAndKeepOldResourcesUntilTheRootsCleanUp() throws IOException {
        Run run =
                REHEARSALS.of(nested("v1", 80), "--update-parameter", "Tag=v2").succeeds();

        assertThat(serviceArn(run, 0)).matches(".*:service/rehearsal-Platform-\\w+-Main-\\w+/web");
        assertThat(events(run))
                .containsSubsequence(
                        "rehearsal/Platform Main CREATE_COMPLETE",
                        "rehearsal Platform CREATE_COMPLETE",
                        "rehearsal/App Web CREATE_COMPLETE",
                        "rehearsal/App Web UPDATE_COMPLETE",
                        "rehearsal rehearsal UPDATE_COMPLETE_CLEANUP_IN_PROGRESS",
                        "rehearsal/App Task DELETE_COMPLETE",
                        "rehearsal rehearsal UPDATE_COMPLETE",
                        "rehearsal/App Web DELETE_COMPLETE",
                        "rehearsal App DELETE_COMPLETE",
                        "rehearsal/Platform Main DELETE_COMPLETE");
        assertThat(run.text()).containsPattern("App/Web +CREATE_COMPLETE").contains("swapped for Steady's in memory");
    }

    @Test
    void aChildsFailureRollsBackTheRootsCreate() throws IOException {
        Run run = REHEARSALS.of(nested("v1", 81)).failsWith("names port 80");

        assertThat(events(run))
                .containsSubsequence(
                        "rehearsal/App Web CREATE_FAILED",
                        "rehearsal App CREATE_FAILED",
                        "rehearsal/App Task DELETE_COMPLETE",
                        "rehearsal/Platform Main DELETE_COMPLETE",
                        "rehearsal rehearsal ROLLBACK_COMPLETE");
    }

    @Test
    void aChildsFailureRollsBackTheRootsUpdate() throws IOException {
        Run run = REHEARSALS.of(nested("v1", 80), nested("v2", 81)).failsWith("names port 80");

        assertThat(events(run))
                .containsSubsequence(
                        "rehearsal App UPDATE_FAILED",
                        "rehearsal rehearsal UPDATE_ROLLBACK_IN_PROGRESS",
                        "rehearsal/App Web UPDATE_COMPLETE",
                        "rehearsal/App Task DELETE_COMPLETE",
                        "rehearsal rehearsal UPDATE_ROLLBACK_COMPLETE",
                        "rehearsal/App Web DELETE_COMPLETE");
    }

    @Test
    void anUpdateAddsAndRemovesNestedStacks() throws IOException {
        Path root = nested("v1", 80);
        Path withoutApp = write("v1/less.yaml", ROOT.substring(0, ROOT.indexOf("  App:")));

        assertThat(events(REHEARSALS.of(withoutApp, root, withoutApp).succeeds()))
                .containsSubsequence(
                        "rehearsal rehearsal CREATE_COMPLETE",
                        "rehearsal/App Web CREATE_COMPLETE",
                        "rehearsal/App Web DELETE_COMPLETE",
                        "rehearsal rehearsal UPDATE_COMPLETE",
                        "rehearsal rehearsal DELETE_IN_PROGRESS");
    }

    @Test
    void aRetainedNestedStackMayLeaveItsTasks() throws IOException {
        nested("v1", 80);
        Path root = write("v1/root.yaml", """
                Resources:
                  App: {Type: AWS::CloudFormation::Stack, DeletionPolicy: Retain, Properties: {TemplateURL: app.yaml}}
                """);

        assertThat(REHEARSALS.of(root).succeeds().result().tasksLeft()).isOne();
    }

    @Test
    void aParentsStandInIsMadeToFitTheChildThatUsesIt() throws IOException {
        write("child.yaml", """
                Parameters: {Size: {Type: Number, Default: 256, MinValue: 256}}
                Resources:
                  Task:
                    Type: AWS::ECS::TaskDefinition
                    Properties:
                      {RequiresCompatibilities: [FARGATE], NetworkMode: awsvpc, Cpu: !Ref Size, Memory: 8192,
                       ContainerDefinitions: [{Name: web, Image: web}]}
                """);
        Path root = write("root.yaml", """
                Parameters: {Anything: {Type: String}}
                Resources:
                  App: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: child.yaml, Parameters: {Size: !Ref Anything}}}
                """);

        assertThat(REHEARSALS.of(root).succeeds().text()).contains("Stand-in for parameter Size of App: 1024");
    }

    @ParameterizedTest
    @ValueSource(strings = {"!ImportValue shared-Arn", "{'Fn::GetStackOutput': {StackName: shared, OutputName: Arn}}"})
    void stacksInAFolderAreCreatedInOrderUnderTheirOwnNamesAndDeletedInReverse(String cluster) throws IOException {
        Run run = REHEARSALS.of(joined("v1", cluster, 80)).succeeds();

        assertThat(serviceArn(run, 1)).matches(".*:service/shared-Main-\\w+/web");
        assertThat(events(run))
                .containsSubsequence(
                        "shared shared CREATE_COMPLETE",
                        "app app CREATE_COMPLETE",
                        "app app DELETE_COMPLETE",
                        "shared shared DELETE_COMPLETE");
    }

    @Test
    void aFolderUpdatesAFolderAndOnlyTheStackThatFailsRollsBack() throws IOException {
        String cluster = "!ImportValue platform-Arn";

        Run run = REHEARSALS
                .of(joined("v1", cluster, 80), joined("v2", cluster, 81))
                .failsWith("names port 80");

        assertThat(run.statuses())
                .containsExactly("CREATE_COMPLETE", "CREATE_COMPLETE", "UPDATE_COMPLETE", "UPDATE_ROLLBACK_COMPLETE");
        assertThat(run.text()).doesNotContain("share no resource");
    }

    @Test
    void separateStacksGivenAsUpdatesGetAWarning() throws IOException {
        Path stacks = joined("v1", "!ImportValue platform-Arn", 80);

        assertThat(REHEARSALS
                        .of(stacks.resolve("platform.yaml"), stacks.resolve("app.yaml"))
                        .text())
                .contains("app.yaml is rehearsed as an update of", "share no resource");
    }

    @Test
    void stacksInDifferentAccountsMayUseTheSameNames() throws IOException {
        write(
                "out/a.template.json",
                "{\"Resources\": {\"C\": {\"Type\": \"AWS::ECS::Cluster\", \"Properties\": {\"ClusterName\": \"shop\"}}}}");
        Files.copy(folder.resolve("out/a.template.json"), folder.resolve("out/b.template.json"));
        write("out/manifest.json", """
                {"version": "36.0.0", "artifacts": {
                  "Test": {"type": "aws:cloudformation:stack", "environment": "aws://111111111111/eu-west-1", "properties": {"templateFile": "a.template.json"}},
                  "Live": {"type": "aws:cloudformation:stack", "environment": "aws://222222222222/eu-west-1", "properties": {"templateFile": "b.template.json"}}}}
                """);

        assertThat(REHEARSALS.of(folder.resolve("out")).succeeds().result().deployments())
                .extracting(Rehearsal.Deployment::stack)
                .containsExactlyInAnyOrder("Test", "Live");
    }

    @Test
    void theAccountReachesMappingsAndEcssArns() throws IOException {
        Path template = write(
                "t.yaml",
                APP.formatted("!FindInMap [Clusters, !Ref 'AWS::AccountId', Name]", 80)
                        + "Mappings: {Clusters: {'111122223333': {Name: ours}}}");

        assertThat(serviceArn(
                        REHEARSALS.of(template, "--account", "111122223333").succeeds(), 0))
                .isEqualTo("arn:aws:ecs:us-east-1:111122223333:service/ours/web");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            app.yaml      | ServiceName: web     | ServiceNmae: web      | app.yaml:13: Web has no property ServiceNmae
            root.yaml     | Platform.Outputs.Arn | Platform.Outputs.Name | platform.yaml has no output named Name
            root.yaml     | TemplateURL: app.yaml | TemplateURL: root.yaml | the nested stacks form a loop
            """)
    void aMistakeAmongNestedStacksIsBadInput(String file, String right, String wrong, String cause) throws IOException {
        Path root = nested("v1", 80);
        write("v1/" + file, Files.readString(root.resolveSibling(file)).replace(right, wrong));

        assertThatThrownBy(() -> REHEARSALS.of(root))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aNestedStackWithoutItsFileStaysAPlaceholder() throws IOException {
        Path root = nested("v1", 80);
        Files.delete(root.resolveSibling("platform.yaml"));

        assertThat(REHEARSALS.of(root).succeeds().text())
                .contains("root.yaml:3: the nested stack Platform is a placeholder");
    }
}
