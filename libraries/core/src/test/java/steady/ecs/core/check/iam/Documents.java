package steady.ecs.core.check.iam;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/** Builds policy documents from maps, lists and strings. */
final class Documents {
    static final Text UNKNOWN = Text.unknown("Given", "${Given}", List.of("parameter Given"));

    private Documents() {}

    static Value value(Object content, String resource) {
        Place place = Place.inAws(resource);
        if (content instanceof Map<?, ?> map) {
            Map<String, Value> members = new LinkedHashMap<>();
            map.forEach((key, member) -> members.put(key.toString(), value(member, resource)));
            return Value.mapping(members, place);
        }
        if (content instanceof List<?> list) {
            return Value.list(list.stream().map(item -> value(item, resource)).toList(), place);
        }
        return Value.of(content instanceof Text text ? text : new Text(content.toString()), place);
    }

    static Value policy(String resource, Object... statements) {
        return value(Map.of("Statement", List.of(statements)), resource);
    }

    static Members<Value> policies(String resource, Object... statements) {
        return Members.of(List.of(policy(resource, statements)));
    }

    /** The elements are keys and values in turn. */
    static Map<Object, Object> allow(Object... elements) {
        return statement("Allow", elements);
    }

    static Map<Object, Object> deny(Object... elements) {
        return statement("Deny", elements);
    }

    static String word(Answer answer) {
        if (answer.isUnknown()) {
            return "unknown";
        }
        return answer.isYes() ? "yes" : "no";
    }

    private static Map<Object, Object> statement(String effect, Object... elements) {
        Map<Object, Object> statement = new LinkedHashMap<>(Map.of("Effect", effect));
        for (int i = 0; i < elements.length; i += 2) {
            statement.put(elements[i], elements[i + 1]);
        }
        return statement;
    }
}
