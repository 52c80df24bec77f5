package steady.ecs.cli.template.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.TestTemplates;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.cli.template.syntax.ParameterFile;

class ParametersTest {
    @TempDir
    private Path folder;

    private static String valueOf(String name, String declaration, Map<String, String> given) {
        Template template =
                TestTemplates.of("Parameters:\n  %s: {%s}\nResources: {R: {Type: T}}".formatted(name, declaration));
        Inputs inputs = TestTemplates.inputs(given);
        JsonNode value = ParameterValues.resolve(template, new StandIns(inputs))
                .find(name)
                .orElseThrow();
        return value.isTextual() ? value.asText() : value.toString();
    }

    @Test
    void aGivenValueWinsOverTheDefaultEvenWhenEmpty() {
        assertThat(valueOf("P", "Type: String, Default: a", Map.of())).isEqualTo("a");
        assertThat(valueOf("P", "Type: String, Default: a", Map.of("P", ""))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            P        | Type: AWS::EC2::VPC::Id                           | vpc-\\p{XDigit}{17}
            P        | Type: List<AWS::EC2::Subnet::Id>                  | \\["(subnet-\\w{17})","(?!\\1)subnet-\\w{17}"]
            P        | Type: AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>, Default: /aws/x | ami-\\p{XDigit}{17}
            P        | Type: String, AllowedValues: [blue, green]        | blue
            P        | Type: Number, MinValue: 5                         | 5
            HostPort | Type: Number                                      | 80
            Export   | Type: String                                      | export
            TaskCPU  | Type: String                                      | 256
            AppRoleArn | Type: String                                    | arn:aws:iam::123456789012:role/approlearn
            Range    | Type: String, AllowedPattern: '[0-9./]{9,18}'     | 10.0.0.0/16
            """)
    void aParameterWithNoValueGetsAWellFormedStandIn(String name, String declaration, String shape) {
        assertThat(valueOf(name, declaration, Map.of())).matches(shape);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Type: Number                          | two | must be a number, but is "two"
            Type: List<Number>, MaxValue: 5       | 1,6 | must be at most 5, but is "6"
            Type: String, AllowedValues: [a, b]   | c   | must be one of a, b, but is "c"
            Type: String, MinLength: 8, NoEcho: true | abc | must be at least 8 characters long
            Type: String, AllowedPattern: '[a-z]+', ConstraintDescription: lower case | A | must match [a-z]+, but is "A" (lower case)
            """)
    void refusesAValueThatBreaksAConstraintAndNeverEchoesASecret(String declaration, String value, String cause) {
        assertThatThrownBy(() -> valueOf("P", declaration, Map.of("P", value)))
                .hasMessage("t.yaml:2: parameter P " + cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                """
                [{"ParameterKey": "Count", "ParameterValue": "2"}, {"ParameterKey": "Old", "UsePreviousValue": true},
                 {"ParameterKey": "Zones", "ParameterValue": "a=1,b"}]""",
                "[\"Count=2\", \"Zones=a=1,b\"]",
                "{\"Parameters\": {\"Count\": \"2\", \"Zones\": \"a=1,b\"}, \"Tags\": {\"Team\": \"x\"}}",
                "template-file-path: t.yaml\nparameters:\n  Count: 2\n  Zones: a=1,b\n",
                "Count: 2\nZones: [a=1, b]\n",
                "\uFEFF# staging\r\nCount = 2\r\n\r\nZones=\"a=1,b\"\r\n"
            })
    void readsEveryUsualFormOfParametersFile(String content) throws IOException {
        assertThat(ParameterFile.read(Files.writeString(folder.resolve("p"), content)))
                .isEqualTo(Map.of("Count", "2", "Zones", "a=1,b"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            A=1;B                   | p:2: expected Key=Value
            A=1;A=2                 | p:2: parameter A is given twice
            - ParameterKey: A       | p:1: the ParameterValue of A is missing
            A:;  B: c               | p:2: the value of A must be text
            """)
    void refusesABadParametersFileWithItsLine(String lines, String message) throws IOException {
        Path file = Files.writeString(folder.resolve("p"), lines.replace(';', '\n'));

        assertThatThrownBy(() -> ParameterFile.read(file)).hasMessageEndingWith(message);
    }

    @Test
    void aValueThatOverflowsThePatternMatcherIsRefusedWithItsLine() {
        assertThatThrownBy(() ->
                        valueOf("P", "Type: String, AllowedPattern: '(a|b)*'", Map.of("P", "a".repeat(1_000_000))))
                .hasMessageStartingWith("t.yaml:2: the value of P is too long");
    }
}
