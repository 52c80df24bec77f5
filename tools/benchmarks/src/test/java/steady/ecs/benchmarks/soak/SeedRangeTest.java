package steady.ecs.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeedRangeTest {
    @Test
    void takesOneSeedOrARange() {
        assertThat(SeedRange.parse("42")).isEqualTo(new SeedRange(42, 42));
        assertThat(SeedRange.parse("1-500").count()).isEqualTo(500);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "all", "9-3", "1-", "99999999999999999999"})
    void refusesWhatWouldRunNothing(String text) {
        assertThatThrownBy(() -> SeedRange.parse(text)).hasMessageContainingAll("SOAK_SEEDS", "'" + text + "'");
    }
}
