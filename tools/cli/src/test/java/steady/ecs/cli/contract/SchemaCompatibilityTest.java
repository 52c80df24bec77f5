package steady.ecs.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.support.Json;

/** Version 2 of AWS's contract tests refuses a schema that drops a property or tightens a constraint. */
class SchemaCompatibilityTest {
    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void theSchemaAcceptsAllThatTheReleasedOneDid(ResourceKind kind) throws IOException {
        assertThat(BreakingChanges.between(released(kind), Installation.locate().schema(kind)))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /properties/DesiredCount | minimum | 0 | /DesiredCount minimum
            /properties/DesiredCount | type | "string" | /DesiredCount type
            /properties/LaunchType | enum | ["EC2"] | /LaunchType enum
            /properties/Role | pattern | "^a" | /Role pattern
            /definitions/Tag | required | ["Key"] | /Tags/* required
            /definitions/Tag | properties | {} | /Tags/*/Key removed
            /definitions/Convergence/properties/Strikes | maximum | 9 | /typeConfiguration/Convergence/Strikes maximum
            '' | createOnlyProperties | ["/properties/Tags"] | /Tags createOnlyProperties
            '' | primaryIdentifier | ["/properties/Name"] | /Name primaryIdentifier
            """)
    void aBreakingChangeIsFound(String pointer, String keyword, String value, String change) throws IOException {
        JsonNode changed = released(ResourceKind.SERVICE);
        changed.withObject(JsonPointer.compile(pointer)).set(keyword, Json.MAPPER.readTree(value));

        assertThat(BreakingChanges.between(released(ResourceKind.SERVICE), changed))
                .contains(change);
    }

    private static JsonNode released(ResourceKind kind) throws IOException {
        return Json.MAPPER.readTree(Program.ROOT
                .resolve("tools/cli/src/test/resources/released/" + kind.fileName() + ".json")
                .toFile());
    }
}
