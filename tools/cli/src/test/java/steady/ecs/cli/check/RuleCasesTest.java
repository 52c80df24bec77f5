package steady.ecs.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.CheckResult.Fail;
import steady.ecs.core.check.result.CheckResult.Severity;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.check.rules.Checks;

class RuleCasesTest {
    /** The property {@code cases} keeps those whose file or name holds its value. */
    static Stream<RuleCase> cases() {
        return RuleCase.all().stream().filter(each -> each.toString().contains(System.getProperty("cases", "")));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aRuleGivesItsVerdict(RuleCase given) {
        List<CheckResult> results = given.check(given.template());
        List<Fail> failures = results.stream()
                .filter(Fail.class::isInstance)
                .map(Fail.class::cast)
                .toList();
        List<Fail> ofTheRule = failures.stream()
                .filter(fail -> fail.rule().code().equals(given.get("rule")))
                .toList();
        boolean isOpen = results.stream()
                .anyMatch(result -> result instanceof CheckResult.Unknown unknown
                        && unknown.rule().code().equals(given.get("rule")));
        String expected = given.get("expect");
        String found = given + " gave "
                + results.stream()
                        .filter(result -> !(result instanceof CheckResult.Pass))
                        .toList();

        assertThat(Checks.rules()).extracting(CheckRule::code).as(found).contains(given.get("rule"));
        assertThat(failures).as(found).noneMatch(fail -> fail.fix().isEmpty());
        given.find("fix")
                .ifPresent(fix -> assertThat(ofTheRule).extracting(Fail::fix).contains(fix));
        if (!expected.equals("error")) {
            assertThat(failures).as(found).noneMatch(fail -> fail.severity() == Severity.ERROR);
        }
        if (expected.equals("fine") || expected.equals("unknown")) {
            assertThat(ofTheRule).as(found).isEmpty();
            assertThat(isOpen).as(found).isEqualTo(expected.equals("unknown"));
        } else {
            assertThat(ofTheRule)
                    .as(found)
                    .anyMatch(fail -> fail.severity() == Severity.valueOf(expected.toUpperCase(Locale.ROOT))
                            && fail.place().resource().equals(given.get("resource"))
                            && fail.problem().contains(given.get("says")));
        }
    }

    @Test
    void everyRuleHasACaseThatFailsAndOneThatPasses() {
        List<RuleCase> all = RuleCase.all();
        List<String> codes = Checks.rules().stream().map(CheckRule::code).toList();

        assertThat(codes).doesNotHaveDuplicates();
        assertThat(all.stream()
                        .filter(each -> each.get("expect").matches("error|warning"))
                        .map(each -> each.get("rule")))
                .containsAll(codes);
        assertThat(all.stream()
                        .filter(each -> each.get("expect").equals("fine"))
                        .map(each -> each.get("rule")))
                .containsAll(codes);
    }
}
