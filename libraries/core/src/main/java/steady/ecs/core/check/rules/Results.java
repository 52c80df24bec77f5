package steady.ecs.core.check.rules;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.CheckRule;

/** Collects the results for one resource. However many of a rule's questions stay open, they count as one check. */
final class Results {
    private final List<CheckResult> failures = new ArrayList<>();
    private final Map<CheckRule, CheckResult.Unknown> open = new LinkedHashMap<>();

    /** An error at the setting to fix, if the answer is yes. */
    void failIf(CheckRule rule, Answer broken, Value setting, String problem, String fix) {
        add(rule.failIf(broken, setting.place(), problem, fix));
    }

    /** A warning that rests on an unknown value is not worth counting as an open check. */
    void warnIf(CheckRule rule, Answer suspect, Value setting, String problem, String fix) {
        add(rule.failIf(Answer.of(suspect.isYes()), setting.place(), problem, fix)
                .asWarning());
    }

    void add(CheckResult result) {
        if (result instanceof CheckResult.Unknown unknown) {
            open.merge(unknown.rule(), unknown, Results::merged);
        } else if (result instanceof CheckResult.Fail) {
            failures.add(result);
        }
    }

    /** Adds results that count only under a condition. While that is unknown, they all are one open check. */
    void addIf(Answer applies, List<CheckResult> results) {
        if (applies.isYes()) {
            results.forEach(this::add);
        } else if (applies.isUnknown() && !results.isEmpty()) {
            CheckResult first = results.get(0);
            if (first instanceof CheckResult.Fail fail) {
                add(new CheckResult.Unknown(fail.rule(), fail.place(), applies.needs()));
            } else {
                add(first);
            }
        }
    }

    /** The failures, then the open checks. */
    List<CheckResult> all() {
        return Stream.<CheckResult>concat(failures.stream(), open.values().stream())
                .toList();
    }

    private static CheckResult.Unknown merged(CheckResult.Unknown first, CheckResult.Unknown second) {
        Answer both = Answer.unknown(first.needs()).or(Answer.unknown(second.needs()));
        return new CheckResult.Unknown(first.rule(), first.place(), both.needs());
    }
}
