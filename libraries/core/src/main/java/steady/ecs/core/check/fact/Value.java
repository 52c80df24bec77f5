package steady.ecs.core.check.fact;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.IntPredicate;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/**
 * A document, such as a task definition or a policy, or a piece of one: text, a list, a mapping, or nothing. Each piece
 * knows where it was set. Text of which nothing is known may also stand for a whole list or mapping, or for nothing, so
 * that every question about it or about what is in it has an unknown answer.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class Value {
    /** For something that is absent, the place of the nearest thing that would hold it. */
    @Getter
    private final Place place;

    /** Empty for a list, a mapping and something absent. */
    @Getter
    private final Text text;

    private final List<Value> items;

    /** Empty for text, so ask {@link #isUnknown} before concluding that a key is missing. */
    @Getter
    private final Map<String, Value> members;

    public static Value absent(Place place) {
        return of(Text.EMPTY, place);
    }

    public static Value of(Text text, Place place) {
        return new Value(place, text, List.of(), Map.of());
    }

    public static Value list(List<Value> items, Place place) {
        return new Value(place, Text.EMPTY, List.copyOf(items), Map.of());
    }

    public static Value mapping(Map<String, Value> members, Place place) {
        return new Value(place, Text.EMPTY, List.of(), Collections.unmodifiableMap(new LinkedHashMap<>(members)));
    }

    /** The value at a path of keys. Case is ignored, since templates and AWS's replies differ in it. */
    public Value get(String... path) {
        Value value = this;
        for (String key : path) {
            value = value.member(key);
        }
        return value;
    }

    private Value member(String key) {
        Value exact = members.get(key);
        if (exact != null) {
            return exact;
        }
        for (Map.Entry<String, Value> member : members.entrySet()) {
            if (member.getKey().equalsIgnoreCase(key)) {
                return member.getValue();
            }
        }
        // Its own id keeps it from being taken as equal to another member of the same unknown mapping.
        return isUnknown()
                ? of(Text.unknown(text.encoded().hashCode() + "." + key, text.toString(), text.needs()), place)
                : absent(place);
    }

    /** The items of a list, or else this value alone, if it is set. An unknown item may stand for any number. */
    public List<Value> items() {
        return items.isEmpty() && !isAbsent() ? List.of(this) : items;
    }

    /** Whether it is certainly missing or empty. */
    public boolean isAbsent() {
        return text.encoded().isEmpty() && items.isEmpty() && members.isEmpty();
    }

    /** Whether nothing at all is known of it. */
    public boolean isUnknown() {
        return text.hasArbitraryPart() && text.symbols().size() == 1;
    }

    /** Whether it is there and not empty. */
    public Answer isSet() {
        if (!items.isEmpty()) {
            return Answer.any(items, Value::isSet);
        }
        return text.hasArbitraryPart() ? text.is("").not() : Answer.of(!isAbsent());
    }

    /** This value, or the default if it is absent. */
    public Value or(String defaultText) {
        return isAbsent() ? of(new Text(defaultText), place) : this;
    }

    public Answer is(String other) {
        return text.is(other);
    }

    /** Whether it is one of these words. Case is ignored, since ECS ignores it in some settings. */
    public Answer isOneOf(String... choices) {
        return Answer.any(
                List.of(choices),
                choice -> text.isKnown() ? Answer.of(toString().equalsIgnoreCase(choice)) : is(choice));
    }

    public Answer isTrue(boolean byDefault) {
        return text.isKnown()
                ? Answer.of(isAbsent() ? byDefault : text.encoded().equalsIgnoreCase("true"))
                : unknown();
    }

    /** Empty if it is absent, unknown or no whole number. */
    public OptionalInt wholeNumber() {
        return text.wholeNumber();
    }

    /** Whether it is a whole number that passes the test. It is no for one that is absent. */
    public Answer isNumberThat(IntPredicate test) {
        return text.isKnown() ? Answer.of(wholeNumber().stream().anyMatch(test)) : unknown();
    }

    public Answer anyItem(Function<Value, Answer> question) {
        return Answer.any(items(), item -> item.isUnknown() ? item.unknown() : question.apply(item));
    }

    public Answer allItems(Function<Value, Answer> question) {
        return anyItem(item -> question.apply(item).not()).not();
    }

    /** The answer to a question that this value would settle if it were known. */
    public Answer unknown() {
        return Answer.unknown(text.needs());
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
