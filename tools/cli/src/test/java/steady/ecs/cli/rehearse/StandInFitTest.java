package steady.ecs.cli.rehearse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.Installation;

/** A template is never blamed for a value that Steady invented. */
class StandInFitTest {
    private static final String TEMPLATE = """
            Parameters:
              Mode: {Type: String}
              Modes: {Type: CommaDelimitedList}
              Index: {Type: Number}
              Choice: {Type: String, AllowedValues: [NONE, TASK_DEFINITION]}
            Conditions:
              Live: !Equals [!Ref Mode, live]
            Resources:
              Settings: {Type: Custom::Settings}
              Web:
                Type: Steady::ECS::Service
                Properties:
                  %s
            """;

    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PropagateTags: !ImportValue shared                      | import shared    | SERVICE
            PropagateTags: !Ref Choice                              | parameter Choice | TASK_DEFINITION
            PropagateTags: !Select [0, !Ref Modes]                  | parameter Modes  | SERVICE
            PropagateTags: !Select [2, !Ref Modes]                  | parameter Modes  | modes
            PropagateTags: '{{resolve:ssm:tags}}'                   | {{resolve:ssm:tags}} | SERVICE
            SchedulingStrategy: !Ref Mode                           | parameter Mode   | REPLICA
            SchedulingStrategy: !If [Live, DAEMON, !Sub '${Mode}']  | parameter Mode   | REPLICA
            DeploymentController: {Type: !ImportValue shared}       | import shared    | ECS
            AvailabilityZoneRebalancing: !ImportValue shared        | import shared    | ENABLED
            Convergence: {WaitFor: !Ref Mode}                       | parameter Mode   | STABLE
            Convergence: {FailFast: !ImportValue shared}            | import shared    | true
            Convergence: {Strikes: !ImportValue shared}             | import shared    | 1
            DeploymentConfiguration: {LinearConfiguration: {StepPercent: !Ref Index}} | parameter Index | 3
            ServiceName: !Select [!ImportValue tier, [a, b]]        | import tier      | 0
            ServiceName: !Select [!Ref Index, [a]]                  | parameter Index  | 0
            ServiceName: !Select [0, !Cidr [10.0.0.0/16, !ImportValue n, !ImportValue bits]] | import bits | 8
            """)
    void aStandInIsMadeToFitWhereItIsUsed(String property, String what, String value) throws IOException {
        assertThat(load(TEMPLATE.formatted(property)).standIns()).containsEntry(what, value);
    }

    @Test
    void placeholdersPoliciesAndConditionsGetValuesThatFitToo() throws IOException {
        String template = TEMPLATE.formatted("{PropagateTags: !GetAtt Settings.Tags, DesiredCount: !Ref Settings}")
                .replace("Conditions:", "Conditions:\n  Flag: !Ref Mode")
                .replace("Properties:", "DeletionPolicy: !ImportValue policy\n    Properties:");

        assertThat(load(template).standIns())
                .containsEntry("parameter Mode", "true")
                .containsEntry("import policy", "Delete");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PropagateTags: !Sub '${Mode}_DEFINITION'                      | --parameter Mode=VALUE
            DesiredCount: !Join ['', [!ImportValue tens, '0']]            | --import-value tens=VALUE
            PropagateTags: !Select [0, !Split ['-', !ImportValue a-b]]    | --import-value a-b=VALUE
            {PropagateTags: !Ref Mode, SchedulingStrategy: !Ref Mode}     | --parameter Mode=VALUE
            PropagateTags: !Sub '${Settings.Tags}_DEFINITION'             | placeholder Settings.Tags
            """)
    void oneThatCannotFitIsCalledAGuessWithTheWayToSetIt(String property, String advice) {
        assertThatThrownBy(() -> load(TEMPLATE.formatted(property)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("t.yaml:13: ", "is a guess", advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PropagateTags: mode                           | but is "mode"
            PropagateTags: !If [Live, SERVICE, mode]      | but is "mode"
            PropagateTags: !Select [!Ref Index, [a, b]]   | but is "b"
            PropagateTags: !ImportValue given             | but is "wrong"
            ServiceName: !Select [first, [!Ref Mode]]     | not "first"
            """)
    void theTemplatesOwnMistakeIsStillItsOwn(String property, String ending) {
        assertThatThrownBy(() -> load(TEMPLATE.formatted(property), "--import-value", "given=wrong"))
                .hasMessageEndingWith(ending);
    }

    private LoadedTemplates load(String template, String... options) throws IOException {
        Path file = Files.writeString(folder.resolve("t.yaml"), template);
        String[] arguments =
                Stream.concat(Stream.of(file.toString()), Stream.of(options)).toArray(String[]::new);
        return CommandLine.populateCommand(new TemplateOptions(), arguments).load(Installation.locate(), true);
    }
}
