package steady.ecs.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.cli.Steady;
import steady.ecs.cli.support.ExitCode;

class SeveralTemplatesTest {
    private static final String SERVICE = "Resources:\r\n  Web: {Type: AWS::ECS::Service}\r\n";
    private static final String SWAPPED = SERVICE.replace("AWS", "Steady");
    private static final String ROOT = """
            Resources:
              Child: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: ../parts/child.yaml}}
              Remote: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: 'https://example.com/a.yaml'}}
            """;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    private Path folder;

    @BeforeEach
    void writeTemplates() throws IOException {
        write("infra/root.yaml", ROOT);
        write("infra/more/a b.yaml", SERVICE);
        write("infra/more/other.json", "{\"Resources\": {\"C\": {\"Type\": \"AWS::ECS::Cluster\"}}}");
        write("infra/notes.yaml", "text: AWS::ECS::Service");
        Files.createDirectory(folder.resolve("parts"));
        Files.writeString(folder.resolve("parts/child.yaml"), "\uFEFF" + SERVICE, UTF_16LE);
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }

    private int migrate(String... arguments) {
        Stream<String> words = Stream.of(arguments)
                .map(word -> word.startsWith("-") ? word : folder.resolve(word).toString());
        return Steady.run(
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.concat(Stream.of("migrate"), words).toArray(String[]::new));
    }

    private List<String> filesIn(String name) throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve(name))) {
            return files.filter(Files::isRegularFile)
                    .map(file -> folder.resolve(name).relativize(file).toString())
                    .toList();
        }
    }

    @Test
    void changesAFolderAndItsNestedTemplatesInPlaceAndNamesTheToolsOnce() throws IOException {
        assertThat(migrate("infra", "infra/more/a b.yaml", "--in-place")).isZero();

        assertThat(Files.readString(folder.resolve("infra/more/a b.yaml"))).isEqualTo(SWAPPED);
        assertThat(folder.resolve("parts/child.yaml")).hasBinaryContent(("\uFEFF" + SWAPPED).getBytes(UTF_16LE));
        assertThat(folder.resolve("infra/notes.yaml")).hasContent("text: AWS::ECS::Service");
        assertThat(out.toString()).hasLineCount(3).doesNotContain("root.yaml");
        assertThat(err.toString())
                .hasLineCount(2)
                .contains("Remote is a nested stack whose template is not a file here", "Guard rules", "cdk diff")
                .containsOnlyOnce("steady check");

        assertThat(migrate("infra", "--in-place", "--reverse")).isZero();
        assertThat(Files.readString(folder.resolve("infra/more/a b.yaml"))).isEqualTo(SERVICE);
    }

    @Test
    void anOutputFolderKeepsTheLayoutSoThatAParentFindsItsChild() throws IOException {
        assertThat(migrate("infra", "-o", "out")).isZero();

        assertThat(filesIn("out"))
                .containsOnly("infra/root.yaml", "infra/more/a b.yaml", "infra/more/other.json", "parts/child.yaml");
        assertThat(Files.readString(folder.resolve("out/infra/more/a b.yaml"))).isEqualTo(SWAPPED);
        assertThat(Files.readString(folder.resolve("infra/more/a b.yaml"))).isEqualTo(SERVICE);
    }

    @Test
    void oneFileAndAnExistingFolderAlsoFollowsNestedStacks() throws IOException {
        write("out/kept.txt", "");

        assertThat(migrate("infra/root.yaml", "-o", "out")).isZero();
        assertThat(migrate("infra/more", "-o", "out")).isZero();

        assertThat(filesIn("out"))
                .containsOnly("kept.txt", "infra/root.yaml", "parts/child.yaml", "a b.yaml", "other.json");
    }

    @Test
    void printsOneFileAloneAndSaysHowToMigrateItsChild() {
        assertThat(migrate("infra/root.yaml")).isZero();

        assertThat(out).hasToString(ROOT);
        assertThat(err.toString()).contains("root.yaml:2: Child is a nested stack", "--in-place");
    }

    @ParameterizedTest
    @CsvSource({
        "infra, only one can be printed",
        "infra --plan plan, a plan is for one stack",
        "infra/more -o infra/more, would be overwritten",
        "infra -o infra/notes.yaml, Not a directory",
        "- infra --in-place, standard input has no file name",
        "infra absent.yaml --in-place, no such file",
        "infra --in-place -o out, mutually exclusive"
    })
    void refusesAndWritesNothing(String arguments, String cause) throws IOException {
        List<String> before = filesIn("");

        assertThat(migrate(arguments.split(" "))).isEqualTo(ExitCode.BAD_INPUT);

        assertThat(err.toString()).contains(cause);
        assertThat(out.toString()).isEmpty();
        assertThat(filesIn("")).containsExactlyInAnyOrderElementsOf(before);
        assertThat(Files.readString(folder.resolve("infra/more/a b.yaml"))).isEqualTo(SERVICE);
    }

    @Test
    void oneTemplateThatCannotBeSwappedStopsThemAll() throws IOException {
        write("back/a.yaml", SWAPPED);
        write("back/z.yaml", "Resources: {Web: {Type: Steady::ECS::Service, Properties: {PreDeployTask: {}}}}");

        assertThat(migrate("back", "--reverse", "--in-place")).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(Files.readString(folder.resolve("back/a.yaml"))).isEqualTo(SWAPPED);
    }

    @Test
    void oneFileThatCannotBeWrittenStopsThemAll() throws IOException {
        write("out/parts", "a file where a folder is needed");

        assertThat(migrate("infra", "-o", "out")).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(folder.resolve("out").toFile().list()).containsOnly("parts");
    }
}
