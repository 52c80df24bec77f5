package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.TaskDefinitionRule.INVALID_VALUE;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult;

/**
 * A limit on the values at a path, each taken alone. One that is not known passes, since nearly every template has such
 * values, and counting them would hide the open checks that matter.
 *
 * @param path keys joined by dots; empty for the resource's settings as a whole
 */
record ValueLimit(String path, Function<Value, CheckResult> test) {
    /** A choice in the wrong case is a warning, since ECS ignores case in some settings. */
    static ValueLimit oneOf(String path, String... choices) {
        return new ValueLimit(
                path,
                value -> failIf(
                                value.text().isKnown() && !List.of(choices).contains(value.toString()),
                                value,
                                path + " cannot be \"" + value + "\".",
                                "Use one of " + String.join(", ", choices) + ".")
                        .warningIf(value.isOneOf(choices).isYes()));
    }

    static ValueLimit range(String path, int least, int most) {
        String allowed = most == Integer.MAX_VALUE ? "at least " + least : "from " + least + " to " + most;
        return new ValueLimit(
                path,
                value -> failIf(
                        value.isNumberThat(number -> number < least || number > most)
                                .isYes(),
                        value,
                        path + " is " + value + ", but must be " + allowed + ".",
                        "Use a number in that range."));
    }

    static ValueLimit atLeast(String path, int least) {
        return range(path, least, Integer.MAX_VALUE);
    }

    /** The pattern has the wildcards of {@link Text#matches}. */
    static ValueLimit like(String path, String pattern, String noun) {
        return new ValueLimit(
                path,
                value -> failIf(
                        value.text().matches(new Text(pattern)).isNo(),
                        value,
                        path + " has \"" + value + "\", which is not " + noun + ".",
                        "Give " + noun + "."));
    }

    /** Takes the inside of a regular expression's character class, and the same in words. */
    static ValueLimit madeOf(String path, String characters, String words, int longest) {
        Pattern other = Pattern.compile("[^" + characters + Settings.UNKNOWN_PART + "]");
        return new ValueLimit(path, value -> {
            String text = value.text().encoded();
            return failIf(
                    other.matcher(text).find()
                            || (value.text().isKnown() && text.codePointCount(0, text.length()) > longest),
                    value,
                    path + " may have only " + words + ", and at most " + longest + " characters.",
                    "Choose a value that fits.");
        });
    }

    static ValueLimit required(String path, String... keys) {
        return new ValueLimit(path, value -> {
            List<String> missing =
                    Stream.of(keys).filter(key -> value.get(key).isAbsent()).toList();
            return failIf(
                    !missing.isEmpty(),
                    value,
                    path + " lacks " + String.join(" and ", missing) + ".",
                    "Add what is missing.");
        });
    }

    static ValueLimit mostItems(String path, String key, int most) {
        return new ValueLimit(path, value -> {
            int count = Settings.knownAt(value, key).size();
            return failIf(
                    count > most,
                    value.get(key),
                    key + " has " + count + " items, but may have at most " + most + ".",
                    "Remove " + (count - most) + " of them.");
        });
    }

    /** For a limit that ECS is not known to enforce. */
    ValueLimit asWarning() {
        return new ValueLimit(path, test.andThen(CheckResult::asWarning));
    }

    void check(Value settings, Results results) {
        Settings.knownAt(settings, path).stream().map(test).forEach(results::add);
    }

    private static CheckResult failIf(boolean broken, Value value, String problem, String fix) {
        return INVALID_VALUE.failIf(Answer.of(broken), value.place(), problem, fix);
    }
}
