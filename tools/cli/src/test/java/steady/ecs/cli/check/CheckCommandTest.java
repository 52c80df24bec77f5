package steady.ecs.cli.check;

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
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.Steady;
import steady.ecs.cli.support.ExitCode;
import steady.ecs.cli.template.TestTemplates;

class CheckCommandTest {
    static final Path SOUND = TestTemplates.example("check/shop.yaml");

    private static final String CLUSTER = "Resources:\n  C: {Type: AWS::ECS::Cluster}\n";

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    private Path folder;

    /** The example, with the default route of its private subnets turned into one that leads nowhere useful. */
    static String withoutRouteOut() throws IOException {
        return Files.readString(SOUND).replace("0.0.0.0/0, NatGatewayId", "192.168.0.0/16, NatGatewayId");
    }

    @Test
    void passesTheExample() {
        assertThat(check(SOUND)).isZero();
        assertThat(out.toString()).startsWith("0 errors, 0 warnings.");
        assertThat(err.toString()).isEmpty();
    }

    @Test
    void aNetworkModeInCapitalsGetsOnlyAWarningOfItsSpelling() throws IOException {
        String capitals = Files.readString(SOUND).replace("NetworkMode: awsvpc", "NetworkMode: AWSVPC");

        assertThat(check(write("app.yaml", capitals))).isZero();
        assertThat(out.toString()).contains("AWSVPC", "0 errors, 1 warning.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "json", "sarif", "github"})
    void failsOnAnErrorInEveryFormat(String format) throws IOException {
        assertThat(check(write("app.yaml", withoutRouteOut()), "--format", format))
                .isEqualTo(ExitCode.FAILED);
        assertThat(out.toString()).contains("no-route-to-registry", "app.yaml", "PrivateRoutes");
    }

    @Test
    void passesWithOnlyWarnings() throws IOException {
        assertThat(check(write("app.yaml", withoutRouteOut().replace("DesiredCount: 2", "DesiredCount: 0"))))
                .isZero();
        assertThat(out.toString()).contains("warning no-route-to-registry", "0 errors");
    }

    @Test
    void countsWhatIsIgnored() throws IOException {
        check(write("app.yaml", withoutRouteOut()), "--ignore", "no-route-to-registry,out-of-memory");

        assertThat(out.toString()).contains(" silenced.").doesNotContain("no-route-to-registry");
    }

    @Test
    void checksAServiceInASamApplication() throws IOException {
        write("shop/app.yaml", withoutRouteOut());
        write("template.yaml", """
                Transform: AWS::Serverless-2016-10-31
                Globals: {Function: {Timeout: 3}}
                Resources:
                  Job: {Type: AWS::Serverless::Function, Properties: {CodeUri: ., Role: !GetAtt JobRole.Arn}}
                  Shop: {Type: AWS::Serverless::Application, Properties: {Location: shop/app.yaml}}
                """);

        assertThat(check(folder)).isEqualTo(ExitCode.FAILED);
        assertThat(out.toString()).contains("shop/app.yaml:", "error no-route-to-registry");
    }

    @Test
    void saysWhatItHadNothingToCheckIn() throws IOException {
        assertThat(check(write("root.yaml", nesting("https://example.com/app.yaml"))))
                .isZero();
        assertThat(out.toString()).contains("no ECS service or task definition to check", "were not read: Child");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --format xml                  | --format takes text, json, sarif or github
            --json --format sarif         | --json cannot be used with
            --ignore no_route_to_registry | did you mean no-route-to-registry?
            --ignore zzz                  | there is no rule named zzz; docs/rules.md lists them
            --account 12                  | 12 digits
            -p Size=1                     | no template has a parameter named Size
            missing.yaml                  | missing.yaml: no such file
            """)
    void refusesABadArgument(String arguments, String cause) {
        assertRefused(
                cause,
                Stream.concat(Stream.of(SOUND), Stream.of(arguments.split(" "))).toArray());
    }

    @Test
    void refusesAParameterThatOnlyAParentCanGive() throws IOException {
        write("child.yaml", "Parameters: {Size: {Type: Number}}\n" + CLUSTER);
        write("root.yaml", nesting("child.yaml"));

        assertRefused("child.yaml has a parameter named Size, and a nested stack gets its values", folder, "-pSize=1");
    }

    @Test
    void refusesALoopOfNestedStacksInAFolder() throws IOException {
        write("a.yaml", nesting("b.yaml"));
        write("b.yaml", nesting("a.yaml"));

        assertRefused("the nested stacks form a loop", folder);
    }

    @Test
    void refusesAMissingNestedTemplateUnlessItsConditionIsFalse() throws IOException {
        write("other.yaml", CLUSTER);
        write("root.yaml", "Conditions: {Never: !Equals [a, b]}\n" + nesting("gone.yaml") + "    Condition: Never");
        assertThat(check(folder)).isZero();
        out.getBuffer().setLength(0);

        assertRefused("gone.yaml is not a file", write("root.yaml", nesting("gone.yaml")));
    }

    @Test
    void keepsNoEchoValuesAndControlCharactersOutOfARefusal() throws IOException {
        Path file = write("app.yaml", """
                Parameters: {Key: {Type: String, NoEcho: true}}
                Mappings: {"M\\e[2J": {a: {b: c}}}
                Conditions: {Found: !Equals [c, !FindInMap ["M\\e[2J", !Ref Key, b]]}
                """ + CLUSTER);

        assertRefused("****", file, "-p", "Key=hunter2");
        assertThat(err.toString()).doesNotContain("hunter2", "\u001b");
    }

    private static String nesting(String url) {
        return "Resources:\n  Child:\n    Type: AWS::CloudFormation::Stack\n    Properties: {TemplateURL: '" + url
                + "'}\n";
    }

    private void assertRefused(String cause, Object... arguments) {
        assertThat(check(arguments)).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(err.toString()).contains(cause).hasLineCount(1);
        assertThat(out.toString()).isEmpty();
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private int check(Object... arguments) {
        Stream<String> words =
                Stream.concat(Stream.of("check"), Stream.of(arguments).map(String::valueOf));
        return Steady.run(new PrintWriter(out), new PrintWriter(err), words.toArray(String[]::new));
    }
}
