package steady.ecs.cli.template;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SuggestionsTest {
    private static final List<String> KNOWN = List.of("Role", "Rules", "DesiredCount", "AvailabilityZone");

    @ParameterizedTest
    @CsvSource({
        "desiredcount, DesiredCount",
        "DesiredCuont, DesiredCount",
        "DesireCount, DesiredCount",
        "Desired__Count, DesiredCount",
        "DESIREDCOU, DesiredCount",
        "AVAİLABİLİTYZONE, AvailabilityZone"
    })
    void namesTheKnownNameThatDiffersInCaseOrByTwoLetters(String typo, String meant) {
        assertThat(Suggestions.advice(typo, KNOWN)).contains("; did you mean " + meant + "?");
    }

    @Test
    void findsTwoSeparateSlipsAndPrefersTheNearestName() {
        assertThat(Suggestions.advice("DsiredCont", KNOWN)).contains("; did you mean DesiredCount?");
        assertThat(Suggestions.advice("Ruls", KNOWN)).contains("; did you mean Rules?");
        assertThat(Suggestions.advice("Vae", List.of("Name", "Value"))).contains("; did you mean Value?");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Count", "DesiredCo", "Cluster"})
    void suggestsNothingForAnotherWord(String name) {
        assertThat(Suggestions.advice(name, KNOWN)).isEmpty();
    }
}
