package steady.ecs.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A service in one stack, and its subnet in another. The subnet has no way out, so a join shows as an error. */
class SeveralStacksTest {
    private static final String NETWORK = """
            Parameters: {Stage: {Type: String}}
            Resources:
              Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}
              Closed: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.0.0/24}}
            Outputs:
              Subnet: {Value: !Ref Closed, Export: {Name: !Sub "%s"}}
            """;
    private static final String APP = """
            Parameters: {Stage: {Type: String}, Subnet: {Type: String}}
            Resources:
              Task:
                Type: AWS::ECS::TaskDefinition
                Properties:
                  {RequiresCompatibilities: [FARGATE], NetworkMode: awsvpc, Cpu: 256, Memory: 512,
                   ContainerDefinitions: [{Name: web, Image: nginx}]}
              Web:
                Type: AWS::ECS::Service
                Properties:
                  LaunchType: FARGATE
                  TaskDefinition: !Ref Task
                  NetworkConfiguration: {AwsvpcConfiguration: {Subnets: [%s]}}
            """;

    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            subnet                   | subnet          | true
            ${Stage}-subnet          | ${Stage}-subnet | true
            ${AWS::StackName}-subnet | shared-subnet   | true
            ${AWS::StackName}-subnet | ${Stage}-subnet | true
            subnet                   | subnets         | false
            ${Stage}-subnet          | prod-subnet     | false
            """)
    void anImportIsJoinedOnlyToAnExportWithItsName(String exported, String imported, boolean isJoined)
            throws IOException {
        write("network.yaml", NETWORK.formatted(exported));
        write("app.yaml", importing(imported));

        assertThat(filesWithErrors(folder)).isEqualTo(isJoined ? List.of("network.yaml") : List.of());
    }

    @Test
    void anImportThatNothingExportsIsNamedInTheOpenChecks() throws IOException {
        assertThat(CheckRun.of(write("app.yaml", importing("subnet"))).needs())
                .anyMatch(need -> need.matches("the definition of subnet .*import subnet.*"));
    }

    @Test
    void aGivenValueWinsOverAnExport() throws IOException {
        write("network.yaml", NETWORK.formatted("subnet"));
        write("app.yaml", importing("subnet"));

        assertThat(filesWithErrors(folder, "--import-value", "subnet=subnet-0123456789abcdef0"))
                .isEmpty();
    }

    @Test
    void ofSeveralExportersOnlyTheOneBesideTheImporterIsTaken() throws IOException {
        write("live/network.yaml", NETWORK.formatted("subnet"));
        write("test/network.yaml", NETWORK.formatted("subnet"));
        write("app.yaml", importing("subnet"));
        assertThat(filesWithErrors(folder)).isEmpty();

        write("test/app.yaml", importing("subnet"));
        assertThat(filesWithErrors(folder)).containsExactly("test/network.yaml");
    }

    @Test
    void aNameThatFitsTwoStacksIsGivenToNeither() throws IOException {
        write("one.yaml", NETWORK.formatted("${AWS::StackName}-subnet"));
        write("two.yaml", NETWORK.formatted("${AWS::StackName}-subnet"));
        write("app.yaml", importing("shared-subnet"));

        assertThat(filesWithErrors(folder)).isEmpty();
    }

    @Test
    void stacksThatImportFromEachOtherAreRefused() throws IOException {
        write("network.yaml", NETWORK.formatted("subnet").replace("10.0.0.0/16", "!ImportValue range"));
        write("app.yaml", importing("subnet") + "Outputs: {Range: {Value: 10.0.0.0/16, Export: {Name: range}}}");

        assertThat(CheckRun.of(folder).refusal()).contains("import from each other in a loop", "app.yaml -> ");
    }

    @ParameterizedTest
    @CsvSource({"network.yaml, true", "https://example.com/network.yaml, false"})
    void aNestedStackGetsItsSiblingsOutputsThroughTheirParent(String url, boolean isJoined) throws IOException {
        write("network.yaml", NETWORK.formatted("subnet"));
        write("app.yaml", APP.formatted("!Ref Subnet"));
        Path root = write("root.yaml", """
                Resources:
                  Network: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: "%s", Parameters: {Stage: a}}}
                  App:
                    Type: AWS::CloudFormation::Stack
                    Properties: {TemplateURL: app.yaml, Parameters: {Stage: a, Subnet: !GetAtt Network.Outputs.Subnet}}
                """.formatted(url));

        assertThat(filesWithErrors(root)).isEqualTo(isJoined ? List.of("network.yaml") : List.of());
    }

    private static String importing(String name) {
        return APP.formatted("{'Fn::ImportValue': !Sub '" + name + "'}");
    }

    private List<String> filesWithErrors(Object... arguments) {
        return CheckRun.of(arguments).errors().stream()
                .map(error ->
                        folder.relativize(Path.of(error.get("file").asText())).toString())
                .toList();
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }
}
