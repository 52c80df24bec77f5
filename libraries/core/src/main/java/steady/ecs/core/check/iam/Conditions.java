package steady.ecs.core.check.iam;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/** Evaluates a statement's {@code Condition}. An operator or a key that is not known gives an unknown answer. */
final class Conditions {
    private static final Pattern OPERATOR = Pattern.compile("(?<set>ForAnyValue:|ForAllValues:)?"
            + "(?<type>String|Arn|Bool)(?<not>Not)?(?<test>Equals|EqualsIgnoreCase|Like|)(?<optional>IfExists)?");

    private Conditions() {}

    static Answer hold(Value conditions, Request request) {
        return allMembers(
                conditions,
                operator -> allMembers(
                        operator.getValue(), key -> holds(operator.getKey(), key.getKey(), key.getValue(), request)));
    }

    private static Answer allMembers(Value mapping, Function<Map.Entry<String, Value>, Answer> question) {
        return mapping.members().isEmpty() && !mapping.isAbsent()
                ? mapping.unknown()
                : Answer.all(mapping.members().entrySet(), question);
    }

    private static Answer holds(String operator, String key, Value wanted, Request request) {
        Optional<Text> actual = request.valueOf(key);
        if (actual.isEmpty()) {
            return Answer.unknown("the value of condition key " + key + " in " + wanted.place());
        }
        Text value = actual.get();
        Answer isMissing = value.hasArbitraryPart() ? value.is("") : Answer.of(value.equals(Text.EMPTY));
        if (operator.equals("Null")) {
            return wanted.anyItem(item -> item.isTrue(false).choose(isMissing, isMissing.not()));
        }
        Matcher parts = OPERATOR.matcher(operator);
        if (!parts.matches()) {
            return Answer.unknown("the outcome of condition " + operator + " in " + wanted.place());
        }
        Answer matches = Answer.any(wanted.items(), item -> matches(parts, value, Statement.pattern(item)));
        Answer ifPresent = parts.group("not") == null ? matches : matches.not();
        return isMissing.choose(Answer.of(holdsWithoutTheKey(parts)), ifPresent);
    }

    private static boolean holdsWithoutTheKey(Matcher operator) {
        String set = operator.group("set");
        return operator.group("optional") != null
                || (set == null ? operator.group("not") != null : set.equals("ForAllValues:"));
    }

    /** {@code ArnEquals} takes wildcards, as {@code ArnLike} does. */
    private static Answer matches(Matcher operator, Text value, Text wanted) {
        if (operator.group("type").equals("Arn") || operator.group("test").equals("Like")) {
            return value.matches(wanted);
        }
        return operator.group("test").equals("Equals")
                ? value.equalTo(wanted)
                : Statement.lowerCase(value).equalTo(Statement.lowerCase(wanted));
    }
}
