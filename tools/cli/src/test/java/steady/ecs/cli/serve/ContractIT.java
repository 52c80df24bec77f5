package steady.ecs.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;

/** AWS's own checks of a resource type, run in each type's folder. */
class ContractIT {
    private static final Pattern OUTCOME =
            Pattern.compile("::(contract_\\w+)\\s+(?s:.*?)(PASSED|FAILED|SKIPPED|ERROR)");
    private static final int RESOURCE_TESTS = 15;

    /**
     * Both tests create one identifier twice, so the suite skips them when the user cannot choose it. A service's is
     * its ARN.
     */
    private static final Map<ResourceKind, List<String>> SKIPPED = Map.of(
            ResourceKind.CLUSTER,
            List.of(),
            ResourceKind.SERVICE,
            List.of("contract_create_create", "contract_delete_create"));

    private static Served served;

    @BeforeAll
    static void serve() throws Exception {
        served = new Served();
    }

    @AfterAll
    static void stop() {
        served.close();
    }

    /** {@code cfn test} cannot be told which input set to use, so it runs in a folder that holds only the last. */
    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void passesTheContractSuiteWithTheFullestInputSet(ResourceKind kind, @TempDir Path folder) throws Exception {
        Path project = Installation.locate().project(kind);
        for (String file : List.of(".rpdk-config", kind.fileName() + ".json")) {
            Files.copy(project.resolve(file), folder.resolve(file));
        }
        Path inputs = Files.createDirectory(folder.resolve("inputs"));
        for (String suffix : List.of("_create.json", "_update.json")) {
            Files.copy(
                    project.resolve("inputs/inputs_" + inputSets(kind) + suffix), inputs.resolve("inputs_1" + suffix));
        }

        assertPassed(kind, 1, served.cfnIn(folder, "test", "--endpoint", served.endpoint()));
    }

    @Tag("thorough")
    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void passesTheContractSuiteWithEveryInputSet(ResourceKind kind) throws Exception {
        assertThat(inputSets(kind)).isGreaterThanOrEqualTo(3);

        assertPassed(kind, inputSets(kind), served.cfn(kind, "test", "--endpoint", served.endpoint()));
    }

    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void validatesWithoutAWarning(ResourceKind kind) throws Exception {
        assertThat(served.cfn(kind, "validate")).isEqualTo(new Program.Result(0, "Resource schema is valid.\n"));
    }

    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void packagesForSubmission(ResourceKind kind) throws Exception {
        Installation installation = Installation.locate();
        Path zip = installation.project(kind).resolve(kind.fileName() + ".zip");
        Files.deleteIfExists(zip);

        Program.Result result = served.cfn(kind, "submit", "--dry-run");

        assertThat(result.exitCode()).as(result.output()).isZero();
        assertThat(Files.size(zip)).isGreaterThan(Files.size(installation.jar(kind)));
        Files.delete(zip);
    }

    private static void assertPassed(ResourceKind kind, int inputSets, Program.Result result) {
        assertThat(result.exitCode()).as(result.output()).isZero();
        List<String> runs = Stream.of(result.output().split("test session starts", -1))
                .skip(1)
                .toList();
        assertThat(runs).hasSize(inputSets);
        for (String run : runs) {
            assertThat(tests(run, "SKIPPED")).isEqualTo(SKIPPED.get(kind));
            assertThat(tests(run, "PASSED"))
                    .hasSize(RESOURCE_TESTS - SKIPPED.get(kind).size());
        }
    }

    private static List<String> tests(String run, String outcome) {
        return OUTCOME.matcher(run)
                .results()
                .filter(match -> match.group(2).equals(outcome))
                .map(match -> match.group(1))
                .toList();
    }

    private static int inputSets(ResourceKind kind) throws IOException {
        try (Stream<Path> files = Files.list(Installation.locate().project(kind).resolve("inputs"))) {
            return (int) files.filter(file -> file.toString().endsWith("_create.json"))
                    .count();
        }
    }
}
