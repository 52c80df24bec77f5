package steady.ecs.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.CheckResult.Fail;

/** Changes each rule's cases at random, in ways that cannot prove anything new. A case's name is its seed. */
class CheckPropertiesTest {
    private static final boolean THOROUGH = Boolean.getBoolean("steady.thorough");
    private static final int ROUNDS = Integer.getInteger("rounds", THOROUGH ? 2 : 1);

    /** One case in five, unless the run is thorough. */
    static Stream<RuleCase> cases() {
        return RuleCasesTest.cases().filter(each -> THOROUGH || each.get("case").hashCode() % 5 == 0);
    }

    static Stream<RuleCase> casesWithoutAnError() {
        return cases().filter(each -> !each.get("expect").equals("error"));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void reorderingAndRenamingChangeNoVerdict(RuleCase given) {
        Mapping template = given.template();
        Set<String> verdicts = verdicts(given.check(template));
        TemplateChanges changes = changesOf(given);
        for (int round = 0; round < ROUNDS; round++) {
            Mapping changed = changes.rename(changes.reorder(template));

            assertThat(verdicts(given.check(changed)))
                    .as("%s, round %d", given, round)
                    .isEqualTo(verdicts);
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void hidingResourcesBehindParametersCreatesNoError(RuleCase given) {
        Mapping template = given.template();
        Set<String> errors = errors(given.check(template));
        TemplateChanges changes = changesOf(given);
        for (int round = 0; round < ROUNDS; round++) {
            Mapping changed = template;
            for (int hidden = 0; hidden < 3; hidden++) {
                changed = changes.hideResource(changed);

                assertThat(errors(given.check(changed)))
                        .as("%s, hiding %s", given, changes.log())
                        .isSubsetOf(errors);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("casesWithoutAnError")
    void hidingAnyValueCreatesNoErrorInAStackThatHasNone(RuleCase given) {
        Mapping template = given.template();
        TemplateChanges changes = changesOf(given);
        for (int round = 0; round < 3 * ROUNDS; round++) {
            Set<String> errors = errors(given.check(changes.hideValue(template)));

            assertThat(errors).as("%s, hiding %s", given, changes.log()).isEmpty();
        }
    }

    private static TemplateChanges changesOf(RuleCase given) {
        return new TemplateChanges(new Random(given.get("case").hashCode()));
    }

    private static Set<String> verdicts(List<CheckResult> results) {
        return failures(results)
                .map(fail -> fail.severity() + " " + fail.rule().code())
                .collect(Collectors.toSet());
    }

    private static Set<String> errors(List<CheckResult> results) {
        return failures(results)
                .filter(fail -> fail.severity() == CheckResult.Severity.ERROR)
                .map(fail -> fail.rule().code())
                .collect(Collectors.toSet());
    }

    private static Stream<Fail> failures(List<CheckResult> results) {
        return results.stream().filter(Fail.class::isInstance).map(Fail.class::cast);
    }
}
