package steady.ecs.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.support.Json;

/** The rules that version 2 of AWS's contract tests has for input files. */
class ContractInputsTest {
    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void theInputsCoverEveryPropertyThatCanBeSet(ResourceKind kind) throws IOException {
        Set<String> covered = new HashSet<>();
        for (Path file : new ContractInputs(kind).files(".json")) {
            SchemaPaths.in(Json.MAPPER.readTree(file.toFile())).forEach(covered::add);
        }

        assertThat(SchemaPaths.without(Installation.locate().schema(kind), "readOnlyProperties"))
                .isNotEmpty()
                .filteredOn(path -> !covered.contains(path))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void noInputNamesARegionAnAccountOrAPartition(ResourceKind kind) throws IOException {
        assertThat(new ContractInputs(kind).files(".json"))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(Files.readString(file))
                        .as(file.toString())
                        .doesNotContainPattern("\\b[a-z]{2}(-[a-z]+)+-\\d\\b|\\d{12}|arn:aws"));
    }

    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void theDependenciesExportExactlyWhatTheInputsName(ResourceKind kind) throws IOException {
        ContractInputs inputs = new ContractInputs(kind);
        Set<String> named = new HashSet<>();
        for (Path file : inputs.files(".json")) {
            ContractInputs.VARIABLE.matcher(Files.readString(file)).results().forEach(use -> named.add(use.group(1)));
        }
        named.removeAll(ContractInputs.BUILT_IN.keySet());

        assertThat(inputs.exportNames().values()).containsExactlyInAnyOrderElementsOf(named);
    }

    @Test
    void cfnLocalHasAValueForEveryVariable() throws IOException {
        Set<String> variables = new HashSet<>(ContractInputs.BUILT_IN.keySet());
        for (ResourceKind kind : ResourceKind.values()) {
            variables.addAll(new ContractInputs(kind).exportNames().values());
        }

        JsonNode values = Json.MAPPER.readTree(
                Program.ROOT.resolve("scripts/contract-exports.json").toFile());

        assertThat(values.fieldNames()).toIterable().containsExactlyInAnyOrderElementsOf(variables);
    }
}
