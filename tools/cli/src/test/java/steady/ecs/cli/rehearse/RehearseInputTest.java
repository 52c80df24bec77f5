package steady.ecs.cli.rehearse;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.cli.Steady;
import steady.ecs.cli.support.ExitCode;
import steady.ecs.cli.template.TestTemplates;
import steady.ecs.simulator.scenario.Fault;

/** Bad input is refused before anything is created, so these need no handlers. */
class RehearseInputTest {
    private static final String WEB = TestTemplates.example("web.yaml").toString();

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    private Path folder;

    private int rehearse(String... arguments) {
        String[] command =
                Stream.concat(Stream.of("rehearse"), Stream.of(arguments)).toArray(String[]::new);
        return Steady.run(new PrintWriter(out), new PrintWriter(err), command);
    }

    private void assertRefused(String cause, String... arguments) {
        assertThat(rehearse(arguments)).as(err.toString()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(err.toString()).contains(cause).hasLineCount(1);
        assertThat(out.toString()).isEmpty();
    }

    private String write(String content) throws IOException {
        return Files.writeString(folder.resolve("t.yaml"), content).toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --keep                                          | --keep needs --containers
            --image a=b                                     | need --containers
            --containers --endpoint-url http://127.0.0.1:9  | cannot be used with --endpoint-url
            --containers --image web=--privileged           | "--privileged" is not an image's name
            --containers --secret hunter22                  | steady: --secret takes NAME=VALUE
            --containers --env =x                           | steady: --env takes NAME=VALUE
            --containers --engine /no/such/engine           | needs Docker or Podman, installed and running. /no/such/engine cannot be run: No such file
            --containers --engine true                      | true is not an engine of Linux containers
            """)
    void containerOptionsThatCannotWorkAreRefused(String options, String cause) {
        assertRefused(
                cause,
                Stream.concat(Stream.of(WEB), Stream.of(options.split(" "))).toArray(String[]::new));
        assertThat(err.toString()).doesNotContain("hunter22");
    }

    @Test
    void aStoppedDaemonIsQuoted() throws IOException {
        Path docker = Files.writeString(
                folder.resolve("docker"),
                "#!/bin/sh\necho '{}'\necho 'Cannot connect to the Docker daemon.' >&2\nexit 1\n");
        assertThat(docker.toFile().setExecutable(true)).isTrue();

        assertRefused(
                "could not reach its engine: Cannot connect to the Docker daemon.",
                WEB,
                "--containers",
                "--engine",
                docker.toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            DesiredCount: 2       | DesiredCuont: 2       | Service has no property DesiredCuont; did you mean DesiredCount?
            DesiredCount: 2       | DesiredCount: two     | Service.DesiredCount must be a whole number
            LaunchType: FARGATE   | LaunchType: Fargate   | Service.LaunchType must be one of
            AssignPublicIp:       | AssignPublicIP:       | Service.NetworkConfiguration.AwsvpcConfiguration has no property AssignPublicIP
            [!Ref TaskSecurityGroup] | !Join ["", [a]]    | Service.NetworkConfiguration.AwsvpcConfiguration.SecurityGroups must be a list
            !GetAtt Service.Name  | !GetAtt Service.Arn   | Service has no attribute Arn, only Name and ServiceArn
            DependsOn: Listener   | DependOn: Listener    | resource Service cannot have the key DependOn; did you mean DependsOn?
            DependsOn: Listener   | DesiredCount: 2       | resource Service cannot have the key DesiredCount; check its indentation
            Outputs:              | Output:               | a template cannot have the key Output; did you mean Outputs?
            DesiredCount: 2       | DesiredCount: 9999999999  | Service.DesiredCount must be at most 2147483647
            DesiredCount: 2       | Convergence: {Strikes: 0} | Service.Convergence.Strikes must be at least 1
            DesiredCount: 2       | PlacementStrategies: [{Field: memory}] | Service.PlacementStrategies[0] needs the property Type
            DesiredCount: 2       | ForceNewDeployment: {EnableForceNewDeployment: true, ForceNewDeploymentNonce: ""} | Service.ForceNewDeployment.ForceNewDeploymentNonce must be at least 1 character long
            DesiredCount: 2       | Monitoring: {MetricConfigurations: []} | Service.Monitoring.MetricConfigurations must be a list of at least 1 item
            DependsOn: Listener   | DependsOn: Listner    | there is no parameter or resource named Listner
            """)
    void aMistakeInALaterTemplateIsReportedWithItsLine(String right, String wrong, String cause) throws IOException {
        String text = Files.readString(Path.of(WEB));
        long line = (text.substring(0, text.indexOf(right)) + ".").lines().count();

        assertRefused("t.yaml:" + line + ": " + cause, WEB, write(text.replace(right, wrong)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Resources: {C: {Type: Steady::ECS::Clustre}} | t.yaml:1: there is no type Steady::ECS::Clustre
            Resources: {Q: {Type: AWS::SQS::Queue}}      | t.yaml: nothing to rehearse
            Resources: {C: {}}                           | t.yaml:1: resource C has no Type
            TemplateBody: {Resources: {}}                | save its TemplateBody alone
            services: {web: {image: nginx}}              | t.yaml:1: not a CloudFormation template
            """)
    void refusesATemplateThatCannotBeRehearsed(String template, String cause) throws IOException {
        assertRefused(cause, write(template));
    }

    @Test
    void refusesAnUpdateThatChangesAType() throws IOException {
        assertRefused("cannot change a resource's Type", WEB, write("Resources: {Service: {Type: AWS::SQS::Queue}}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --parameter Vpc=x                                   | no template has a parameter named Vpc
            --update-parameter Vpc=x                            | web.yaml has no parameter named Vpc
            --parameter Vpc                                     | Value for option '--parameter'
            --fault crash                                       | There is no fault named crash. The faults are missing-image,
            --fault stuck-draining                              | only strikes an update
            WEB --fault crash-loop                              | web.yaml adds none
            --fault crash-loop --endpoint-url http://127.0.0.1  | cannot be used with --endpoint-url
            --endpoint-url localhost:5000                       | needs a URL such as
            --cancel-after=-1                                   | cannot be negative
            --stack-name my_stack                               | --stack-name takes
            --region europe                                     | 'europe' is not a region
            --parameters-file absent.json                       | absent.json: no such file
            """)
    void refusesAnOptionThatCannotWork(String options, String cause) {
        assertRefused(
                cause,
                Stream.of(("WEB " + options).split(" "))
                        .map(word -> word.equals("WEB") ? WEB : word)
                        .toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Convergance: {}            | t.yaml:1: neither type has a setting named Convergance
            Convergence: {Strike: 1}   | t.yaml:1: TypeConfiguration.Convergence has no property Strike
            """)
    void refusesAMisspeltTypeConfiguration(String configuration, String cause) throws IOException {
        assertRefused(cause, WEB, "--type-configuration", write(configuration));
    }

    @Test
    void helpListsEveryFault() {
        assertThat(rehearse("--help")).isZero();
        assertThat(Fault.values())
                .allSatisfy(fault -> assertThat(out.toString()).contains("  " + fault.label() + " "));
    }

    @Test
    void aMisspeltCommandIsToldTheRealOnes() {
        assertThat(Steady.run(new PrintWriter(out), new PrintWriter(err), "rehers", WEB))
                .isEqualTo(ExitCode.BAD_INPUT);
        assertThat(err.toString()).contains("no command named rehers, only rehearse, migrate");
    }
}
