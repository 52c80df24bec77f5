package steady.ecs.core.check.fact;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
    /** A and B are anything, W is a word, G is a generated name, and R is a random character. */
    private static Text text(String written) {
        return new Text(written.replace(
                        "A", Text.unknown("a", "${a}", List.of("parameter a")).encoded())
                .replace("B", Text.unknown("b", "${b}", List.of("parameter b")).encoded())
                .replace("W", Text.unknownWord("w", "${w}", List.of("the word")).encoded())
                .replace("G", Text.generated("g", "${g}").encoded())
                .replace("R", Text.randomCharacters("r", "?", 1).encoded()));
    }

    private static String word(Answer answer) {
        return answer.isUnknown() ? "unknown" : String.valueOf(answer.isYes());
    }

    @ParameterizedTest
    @CsvSource({
        "web, web, true", "web, *, false", "A-web, A-web, true", "A-web, A-api, false", "A-web, B-web, unknown",
        "A-web, prod-web, unknown", "A, '', unknown", "x:W:y, x:a:b:y, false", "W, a/b, false", "G, web, false",
        "G, A, unknown", "G, W, false"
    })
    void comparesTexts(String one, String other, String expected) {
        assertThat(word(text(one).equalTo(text(other)))).isEqualTo(expected);
        assertThat(word(text(other).equalTo(text(one)))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "A, *, true", "db-RR, db-??, true", "db-RR, db-ab, false", "db-RR, db, false", "A/db, A/*, true",
        "A/db, prod/*, unknown", "x:W:db, x:*:db, true", "W, ?, unknown", "web, A, unknown", "G, web*, unknown"
    })
    void matchesPatterns(String text, String pattern, String expected) {
        assertThat(word(text(text).matches(text(pattern)))).isEqualTo(expected);
    }

    @Test
    void aKnownAnswerHoldsWhateverTheUnknownPartsAre() {
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            String text = randomText(random, "xy:ABW");
            String pattern = randomText(random, "xy:ABW*?");
            List<String> values =
                    List.of(randomText(random, "xy:"), randomText(random, "xy:"), randomText(random, "xy"));
            boolean matches = filled(text, values)
                    .matches(filled(pattern, values).replace("?", ".").replace("*", ".*"));

            assertThat(word(text(text).matches(text(pattern))))
                    .as("%s against %s with %s", text, pattern, values)
                    .isIn("unknown", String.valueOf(matches));
        }
    }

    private static String randomText(Random random, String alphabet) {
        return random.ints(random.nextInt(5), 0, alphabet.length())
                .mapToObj(index -> alphabet.substring(index, index + 1))
                .collect(Collectors.joining());
    }

    private static String filled(String text, List<String> values) {
        return text.replace("A", values.get(0)).replace("B", values.get(1)).replace("W", values.get(2));
    }

    @Test
    void aPieceOfATextKeepsItsLabelsAndNeeds() {
        Text piece = new Text(text("arn:W:A/B-A").encoded().split(":", -1)[2]);

        assertThat(piece).hasToString("${a}/${b}-${a}");
        assertThat(piece.needs()).containsExactly("parameter a", "parameter b");
        assertThat(piece.known()).isEmpty();
    }

    @Test
    void aComparisonThatWouldTakeTooLongIsUnknown() {
        assertThat(text("x".repeat(3000)).matches(text("*y".repeat(3000))).isUnknown())
                .isTrue();
    }

    @Test
    void somethingWithAGeneratedIdAsksForItsDefinitionUnlessAChoiceIsOpen() {
        Text chosen = Text.unknown("choice", "${If}", List.of("parameter a"));

        assertThat(Fact.madeElsewhere("subnet", text("A")).exists().needs())
                .containsExactly("the definition of subnet ${a}");
        assertThat(Fact.madeElsewhere("subnet", chosen).exists().needs()).containsExactly("parameter a");
    }

    @Test
    void somethingOutsideAsksForAValueOnlyIfThatCouldNameSomethingKnown() {
        assertThat(Fact.outside("role", text("A")).exists().needs()).containsExactly("parameter a");
        assertThat(Fact.outside("role", text("arn:W:web")).exists().needs())
                .containsExactly("the definition of role arn:${w}:web");
    }
}
