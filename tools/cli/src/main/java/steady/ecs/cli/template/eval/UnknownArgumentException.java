package steady.ecs.cli.template.eval;

import java.util.List;
import lombok.Getter;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;

/** Ends the evaluation of a function that must know an argument which is unknown. Its result is then unknown too. */
final class UnknownArgumentException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    @Getter
    private final transient List<String> needs;

    private UnknownArgumentException(List<String> needs) {
        super(null, null, false, false);
        this.needs = needs;
    }

    static String known(String text) {
        return new Text(text).known().orElseThrow(() -> new UnknownArgumentException(new Text(text).needs()));
    }

    static boolean known(Answer answer) {
        if (answer.isUnknown()) {
            throw new UnknownArgumentException(answer.needs());
        }
        return answer.isYes();
    }
}
