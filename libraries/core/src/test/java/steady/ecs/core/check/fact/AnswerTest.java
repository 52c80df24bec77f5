package steady.ecs.core.check.fact;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.check.fact.Answer.NO;
import static steady.ecs.core.check.fact.Answer.YES;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AnswerTest {
    private static final List<Answer> ALL = List.of(YES, NO, Answer.unknown("a value"));

    private static Set<Boolean> outcomes(Answer answer) {
        return answer.isUnknown() ? Set.of(true, false) : Set.of(answer.isYes());
    }

    @Test
    void aCombinationIsKnownExactlyWhenEveryOutcomeOfItsPartsAgrees() {
        for (Answer a : ALL) {
            assertThat(outcomes(a.not())).isEqualTo(chosen(a, NO, YES));
            for (Answer b : ALL) {
                assertThat(outcomes(a.and(b))).isEqualTo(chosen(a, b, NO));
                assertThat(outcomes(a.or(b))).isEqualTo(chosen(a, YES, b));
                ALL.forEach(c -> assertThat(outcomes(a.choose(b, c))).isEqualTo(chosen(a, b, c)));
            }
        }
    }

    private static Set<Boolean> chosen(Answer condition, Answer ifYes, Answer ifNo) {
        return outcomes(condition).stream()
                .flatMap(holds -> outcomes(holds ? ifYes : ifNo).stream())
                .collect(Collectors.toSet());
    }

    @Test
    void anUnknownAnswerListsEachNeedOnce() {
        List<Answer> parts = Stream.of("a", "b", "a").map(Answer::unknown).toList();

        assertThat(Answer.all(parts, part -> part).needs()).containsExactly("a", "b");
    }

    @Test
    void anAnswerThatNoOptionCanSettleIsStillUnknown() {
        assertThat(Answer.unknown(List.of()).isUnknown()).isTrue();
    }
}
