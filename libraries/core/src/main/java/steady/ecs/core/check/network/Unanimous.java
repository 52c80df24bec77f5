package steady.ecs.core.check.network;

import java.util.List;
import steady.ecs.core.check.fact.Answer;

/** Combines the answers for several cases, when it is not known which case will occur. */
final class Unanimous {
    private Unanimous() {}

    /** The need says what would tell the case, if the answers differ. */
    static Answer of(List<Answer> answers, String need) {
        if (answers.stream().allMatch(Answer::isYes) || answers.stream().allMatch(Answer::isNo)) {
            return answers.get(0);
        }
        return answers.stream().filter(Answer::isUnknown).reduce(Answer::or).orElse(Answer.unknown(need));
    }
}
