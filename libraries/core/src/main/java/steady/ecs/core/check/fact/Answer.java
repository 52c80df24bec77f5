package steady.ecs.core.check.fact;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Yes, no or unknown. Combining answers gives yes or no only if that holds however the unknown ones turn out.
 *
 * @param needs noun phrases for what would settle an unknown answer; empty for yes and no
 */
public record Answer(boolean isYes, List<String> needs) {
    public static final Answer YES = new Answer(true, List.of());
    public static final Answer NO = new Answer(false, List.of());

    public static Answer of(boolean yes) {
        return yes ? YES : NO;
    }

    public static Answer unknown(String need) {
        return new Answer(false, List.of(need));
    }

    public static Answer unknown(List<String> needs) {
        return needs.isEmpty() ? unknown("a value that AWS chooses during the deployment") : new Answer(false, needs);
    }

    public static <T> Answer all(Collection<T> items, Function<T, Answer> question) {
        return any(items, item -> question.apply(item).not()).not();
    }

    public static <T> Answer any(Collection<T> items, Function<T, Answer> question) {
        Answer answer = NO;
        for (T item : items) {
            answer = answer.or(question.apply(item));
            if (answer.isYes) {
                break;
            }
        }
        return answer;
    }

    public boolean isNo() {
        return !isYes && needs.isEmpty();
    }

    public boolean isUnknown() {
        return !needs.isEmpty();
    }

    public Answer not() {
        return isUnknown() ? this : of(!isYes);
    }

    public Answer or(Answer other) {
        if (isYes || other.isNo()) {
            return this;
        }
        if (isNo() || other.isYes) {
            return other;
        }
        return unknown(
                Stream.concat(needs.stream(), other.needs.stream()).distinct().toList());
    }

    public Answer and(Answer other) {
        return not().or(other.not()).not();
    }

    /** One of two answers, as this one chooses. If this is unknown, they must agree. */
    public Answer choose(Answer ifYes, Answer ifNo) {
        return and(ifYes).or(not().and(ifNo)).or(ifYes.and(ifNo));
    }
}
