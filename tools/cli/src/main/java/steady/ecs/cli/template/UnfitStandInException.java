package steady.ecs.cli.template;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import steady.ecs.cli.support.BadInputException;

/** A stand-in does not suit the place where the template uses it. That is no mistake of the template's. */
public final class UnfitStandInException extends BadInputException {
    private static final long serialVersionUID = 1L;

    private final String what;
    private final transient List<String> fitting;

    UnfitStandInException(BadInputException error, StandIn standIn, List<String> fitting) {
        super(error.getMessage() + "; " + standIn.advice(), error);
        this.what = standIn.what();
        this.fitting = fitting;
    }

    /**
     * Repeats an evaluation until every stand-in fits. Each is corrected once, so one that is used in two ways that no
     * value suits is reported.
     *
     * @param evaluation gets the values that would fit, by what each refused stand-in stands in for
     */
    public static <T> T untilAllFit(Function<Map<String, List<String>>, T> evaluation) {
        Map<String, List<String>> corrections = new HashMap<>();
        while (true) {
            try {
                return evaluation.apply(corrections);
            } catch (UnfitStandInException e) {
                if (e.fitting.isEmpty() || corrections.putIfAbsent(e.what, e.fitting) != null) {
                    throw e;
                }
            }
        }
    }
}
