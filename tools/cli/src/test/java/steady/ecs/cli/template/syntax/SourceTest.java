package steady.ecs.cli.template.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.support.BadInputException;

class SourceTest {
    private static JsonNode read(String text) {
        return Values.literal(Source.decode("t", text.getBytes(UTF_8)).parse());
    }

    @ParameterizedTest
    @MethodSource("steady.ecs.cli.template.TestTemplates#waysToSave")
    void readsTheSameValuesHoweverTheFileWasSavedAndWritesTheSameBytes(Function<String, byte[]> save) {
        String yaml = "# café\nName: Zoë 🚀\nScript: |\n  a\n  b\n";
        String json = "{\n\t\"Name\": \"Zoë 🚀\",\n\t\"Script\":\t\"a\\nb\\n\"\n}\n";
        for (String text : new String[] {yaml, json}) {
            Source source = Source.decode("t", save.apply(text));

            assertThat(Values.literal(source.parse())).hasToString("{\"Name\":\"Zoë 🚀\",\"Script\":\"a\\nb\\n\"}");
            assertThat(source.bytes()).isEqualTo(save.apply(text));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16BE", "UTF-16LE", "UTF-32BE", "UTF-32LE"})
    void findsTheEncodingOfAShortFileAndOfOneThatStartsWithACommentOrAnAccent(String encoding) {
        for (String text : List.of("{}", "#\n", "# 設定\r\nA: b", "#\u3000\u3000一覧の設定ファイルの説明です", "é: b", "\nA: b")) {
            assertReadAndWrittenBack(text, encoding);
            assertReadAndWrittenBack("\uFEFF" + text, encoding);
        }
    }

    @Test
    void refusesBytesInNoUnicodeOrderByName() {
        assertThatThrownBy(() -> Source.decode("t", new byte[] {0, 0, 'A', 0}))
                .hasMessage("t: is not UTF-8, UTF-16 or UTF-32; save the file as UTF-8");
    }

    private static void assertReadAndWrittenBack(String text, String encoding) {
        byte[] bytes = text.getBytes(Charset.forName(encoding));
        Source source = Source.decode("t", bytes);

        assertThat(source.text()).isEqualTo(text.replace("\uFEFF", ""));
        assertThat(source.bytes()).isEqualTo(bytes);
    }

    @Test
    void refusesALegacyCodePageAndNamesTheLine() {
        assertThatThrownBy(() -> Source.decode("t", "A: 1\r\nB: café au lait\r\n".getBytes(ISO_8859_1)))
                .hasMessage("t:2: byte 0xE9 is not valid UTF-8; save the file as UTF-8");
    }

    @ParameterizedTest
    @CsvSource(quoteCharacter = '`', textBlock = """
            1.10, 1.10
            012345678901, 012345678901
            2010-09-09, 2010-09-09
            8080:80, 8080:80
            1e3, 1e3
            0.0000001, 0.0000001
            yes, true
            Off, false
            TRUE, true
            'TRUE', TRUE
            !!str no, no
            """)
    void keepsScalarsAsWrittenButForYamlsBooleans(String written, String received) {
        assertThat(read("A: " + written).get("A").asText()).isEqualTo(received);
    }

    @Test
    void readsShortFormsAsTheLongOnes() {
        assertThat(read("A: !Join [',', [!Ref B, !GetAtt C.D, !Condition E, !GetAZs ]]"))
                .isEqualTo(read("""
                        {"A": {"Fn::Join": [",", [{"Ref": "B"}, {"Fn::GetAtt": "C.D"}, {"Condition": "E"},
                          {"Fn::GetAZs": ""}]]}}"""));
    }

    @Test
    void followsAliasesAndLetsOwnKeysWinOverMergedOnes() {
        assertThat(read("A: &a {X: 1, Y: 2}\nB:\n  Y: 3\n  <<: *a\n").get("B")).hasToString("{\"X\":1,\"Y\":3}");
    }

    @Test
    void acceptsDocumentMarkersAroundOneDocument() {
        assertThat(read("---\nA: b\n---\n")).hasToString("{\"A\":\"b\"}");
    }

    @Test
    void readsATemplateOfCloudFormationsLargestSize() {
        assertThat(read("A: " + "x".repeat(1 << 20)).get("A").asText()).hasSize(1 << 20);
    }

    static Stream<Arguments> badFiles() {
        StringBuilder doublingAliases = new StringBuilder("a0: &a0 [lol, lol]\n");
        StringBuilder nestingAliases = new StringBuilder("a0: &a0 x\n");
        for (int i = 1; i < 40; i++) {
            doublingAliases.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
            nestingAliases.append("a%d: &a%d [[[[[[[[[[*a%d]]]]]]]]]]\n".formatted(i, i, i - 1));
        }
        return Stream.of(
                arguments("", "t:1: the file is empty"),
                arguments("A: 1\nB: 2\nA: 3\n", "t:3: duplicate key A, first given on line 1"),
                arguments("{\"A\": 1,\n\"A\": 2}", "t:2: duplicate key A, first given on line 1"),
                arguments("A:\n\tB: 1\n", "t:2: not valid YAML: found character '\\t(TAB)'"),
                arguments("A: 'open\nB: 2\n", "that starts on line 1"),
                arguments("A: 1\nB: \u0007\n", "t:2: not valid YAML: the control character U+0007"),
                arguments("{\"A\": 1,\n}", "t:2: not valid JSON: a comma before the closing bracket"),
                arguments("{\"A\": [1,]}", "t:1: not valid JSON: a comma before the closing bracket"),
                arguments("// note\n{}", "t:1: not valid JSON: Unexpected character ('/' (code 47)): maybe a"),
                arguments(
                        "A:\u00A0b\nC: d\n", "t:2: not valid YAML: mapping values are not allowed here; this line or"),
                arguments("A:\n\u00A0\u00A0B: c\n", "t:2: this line is indented with no-break spaces"),
                arguments("{\"A\": [1,\n2", "t:2: not valid JSON"),
                arguments("{}\n{}", "t:2: not valid JSON: more text follows"),
                arguments("A: 1\n---\nB: 2\n", "t:3: a second YAML document"),
                arguments("A: {{resolve:ssm:x}}\n", "t:1: a key must be text; quote"),
                arguments("A: &a [*a]\n", "t:1: the alias *a has no complete anchor"),
                arguments("A: " + "[".repeat(100_000), "t:1: nested more than 200 levels"),
                arguments("[".repeat(100_000), "t:1: nested more than 200 levels"),
                arguments(nestingAliases.toString(), "t:21: nested more than 200 levels"),
                arguments(doublingAliases.toString(), "aliases would expand the template past the limit of 4 MB"),
                arguments("#".repeat((4 << 20) + 1), "t: larger than the limit of 4 MB"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badFiles")
    void refusesWithFileLineAndCause(String text, String message) {
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void saysWhyAPathCannotBeRead(@TempDir Path folder) {
        assertThatThrownBy(() -> Source.read(folder)).hasMessageEndingWith("is a folder, not a file");
        assertThatThrownBy(() -> Source.read(folder.resolve("x"))).hasMessageEndingWith("x: no such file");
    }
}
