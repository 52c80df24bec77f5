package steady.ecs.cli.check;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cli.template.Corpus.reference;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.template.Corpus;

/** Templates with known mistakes, their sound twins, and other people's templates, where the build is given them. */
class ReferenceFindingsTest {
    @TempDir
    private Path folder;

    @TestFactory
    Stream<DynamicTest> aDoomedTemplateGetsAnErrorOnTheResourceToFix() throws IOException {
        return mistakesIn("doomed", "pairs", "bad");
    }

    @TestFactory
    Stream<DynamicTest> aRefusedTemplateGetsAnErrorOnTheResourceToFix() throws IOException {
        return mistakesIn("mistakes", "cases", "file");
    }

    private Stream<DynamicTest> mistakesIn(String name, String list, String fileKey) throws IOException {
        JsonNode index =
                new ObjectMapper().readTree(reference(name + "/index.json").toFile());
        return DynamicTest.stream(
                index.get(list).valueStream(), item -> item.get(fileKey).asText(), item -> {
                    for (Path template : withEitherType(
                            reference(name).resolve(item.get(fileKey).asText()))) {
                        assertThat(CheckRun.of(template).errors()).anyMatch(error -> isTheMistake(error, item));
                    }
                });
    }

    private static boolean isTheMistake(JsonNode error, JsonNode expected) {
        String message = error.get("message").asText().toLowerCase(Locale.ROOT);
        return expected.get("resources").valueStream().anyMatch(error.get("resource")::equals)
                && expected.get("words").valueStream().map(JsonNode::asText).anyMatch(message::contains);
    }

    @TestFactory
    Stream<DynamicTest> aSoundTemplateGetsNoError() throws IOException {
        List<Path> sound = new ArrayList<>(List.of(reference("mistakes/base.yaml")));
        try (Stream<Path> files = Files.list(reference("doomed"))) {
            files.filter(file -> file.toString().matches(".*\\.(good|sound)\\.yaml"))
                    .sorted()
                    .forEach(sound::add);
        }
        return getNoError(sound);
    }

    @TestFactory
    Stream<DynamicTest> theCorpusGetsNoError() throws IOException {
        return getNoError(Corpus.templates());
    }

    private Stream<DynamicTest> getNoError(List<Path> files) {
        return DynamicTest.stream(files.stream(), Path::toString, file -> {
            for (Path template : withEitherType(file)) {
                assertThat(CheckRun.of(template).errors()).isEmpty();
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"stacks/exports", "stacks/nested"})
    void aRouteThatOneStackLacksIsFoundForTheServiceOfAnother(String stacks) throws IOException {
        assertThat(CheckRun.of(reference(stacks)).errors()).isEmpty();
        assertThat(CheckRun.of(reference(stacks + "-no-nat-route")).errors())
                .isNotEmpty()
                .allMatch(error -> error.get("resource").asText().equals("PrivateRouteTable"));
    }

    private List<Path> withEitherType(Path template) throws IOException {
        String migrated = Files.readString(template).replaceAll("AWS(::ECS::(Cluster|Service))\\b", "Steady$1");
        return List.of(template, Files.writeString(folder.resolve(template.getFileName()), migrated));
    }
}
