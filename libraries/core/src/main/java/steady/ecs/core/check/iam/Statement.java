package steady.ecs.core.check.iam;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/** One statement of a policy document. */
record Statement(Value source) {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{[^}]{1,256}}");

    /** A document or a statement that is text and no mapping could say anything. */
    static Members<Statement> allIn(Value document) {
        if (!document.text().equals(Text.EMPTY)) {
            return Members.unknown(unread(document).needs());
        }
        List<Value> items = document.get("Statement").items();
        return Members.of(items.stream()
                        .filter(item -> !item.members().isEmpty())
                        .map(Statement::new)
                        .toList())
                .orOthers(Answer.any(items, item -> item.text().equals(Text.EMPTY) ? Answer.NO : unread(item)));
    }

    private static Answer unread(Value text) {
        return text.isUnknown() ? text.unknown() : Answer.unknown("the policy of " + text.place() + " as a mapping");
    }

    /** A resource or a condition's value, in which each policy variable is unknown. */
    static Text pattern(Value value) {
        String pattern = VARIABLE.matcher(value.text().encoded()).replaceAll(variable -> {
            String name = new Text(variable.group()).toString();
            return Text.unknown(name, name, List.of("the value of policy variable " + name))
                    .encoded();
        });
        return Arns.withoutPartition(new Text(pattern));
    }

    static Text lowerCase(Text text) {
        return new Text(text.encoded().toLowerCase(Locale.ROOT));
    }

    Answer allows(Request request, Principals caller) {
        Answer applies = applies("allow", request);
        Value excepted = source.get("NotPrincipal");
        if (applies.isNo()) {
            return applies;
        }
        return applies.and(
                excepted.isAbsent()
                        ? caller.areNamedBy(source.get("Principal"))
                        : caller.areNamedBy(excepted).not());
    }

    /** Whether {@code NotPrincipal} spares a role that it names depends on the role's session and boundary too. */
    Answer denies(Request request, Principals caller) {
        Answer applies = applies("deny", request);
        Value excepted = source.get("NotPrincipal");
        if (applies.isNo()) {
            return applies;
        }
        if (excepted.isAbsent()) {
            return applies.and(caller.areNamedBy(source.get("Principal")));
        }
        Answer spares = Answer.unknown("whether NotPrincipal in " + source.place() + " spares the role's session");
        return applies.and(caller.areNamedBy(excepted).and(spares).not());
    }

    /** The cheap tests come first, since most statements are about other actions. */
    private Answer applies(String effect, Request request) {
        Text action = lowerCase(new Text(request.action()));
        Answer applies = lowerCase(source.get("Effect").text()).is(effect);
        if (!applies.isNo()) {
            applies = applies.and(covers("Action", item -> action.matches(lowerCase(item.text()))));
        }
        if (!applies.isNo()) {
            applies = applies.and(covers("Resource", item -> request.resource().matches(pattern(item))));
        }
        return applies.isNo() ? applies : applies.and(Conditions.hold(source.get("Condition"), request));
    }

    /** A trust policy or a resource's own policy may leave out the resource, which then is that one. */
    private Answer covers(String element, Function<Value, Answer> matches) {
        Value included = source.get(element);
        return included.isAbsent()
                ? Answer.any(source.get("Not" + element).items(), matches).not()
                : Answer.any(included.items(), matches);
    }
}
