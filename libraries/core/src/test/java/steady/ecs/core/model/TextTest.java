package steady.ecs.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
    @ParameterizedTest
    @CsvSource({"'a \t b ', 5, a b", "abcdef, 6, abcdef", "abcdefg, 6, abc...", "ab\uD83D\uDE00efg, 6, ab..."})
    void clippingKeepsOneLineAndWholeCharacters(String text, int limit, String clipped) {
        assertThat(Text.clip(text, limit)).isEqualTo(clipped);
    }

    @ParameterizedTest
    @CsvSource({"-1, 0 s", "119, 119 s", "120, 2 min", "150, 3 min"})
    void aDurationIsInSecondsUpToTwoMinutes(int seconds, String text) {
        assertThat(Text.duration(Duration.ofSeconds(seconds))).isEqualTo(text);
    }

    @Test
    void aListNamesFiveAndCountsTheRest() {
        assertThat(Text.some(List.of("a", "b", "c", "d", "e", "f"))).isEqualTo("a, b, c, d, e and 1 more");
        assertThat(Text.count(1, "task")).isEqualTo("1 task");
    }
}
