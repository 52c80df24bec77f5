package steady.ecs.provider.handler;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.cloudformation.Action;

class TimeBudgetTest {
    @ParameterizedTest
    @CsvSource({"READ, 0, 25", "LIST, 9, 16", "CREATE, 0, 48", "DELETE, 12, 36", "READ, 24, 8", "UPDATE, 90, 8"})
    void theTimeAlreadySpentIsTakenOffButOneCallAlwaysFits(Action action, int spent, int left) {
        assertThat(TimeBudget.of(action, Duration.ofSeconds(spent))).hasSeconds(left);
    }
}
