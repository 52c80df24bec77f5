package steady.ecs.core.check.fact;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Something that a check wants to know. Only a known or an absent fact can fail a check. */
public sealed interface Fact<T> {
    record Known<T>(T value) implements Fact<T> {}

    /** The thing certainly does not exist. */
    record Absent<T>() implements Fact<T> {}

    /** Each need is a noun phrase for something that would make the fact known. */
    record Unknown<T>(List<String> needs) implements Fact<T> {
        public Unknown(String need) {
            this(List.of(need));
        }
    }

    /**
     * The fact about something that {@code id} names, and that no source describes. The Region or the account alone
     * would not make it known, so they are not asked for.
     */
    static <T> Fact<T> outside(String noun, Text id) {
        return id.hasArbitraryPart() && !id.needs().isEmpty()
                ? new Unknown<>(id.needs())
                : new Unknown<>("the definition of " + noun + " " + id);
    }

    /**
     * The same for something whose id AWS makes up. No value that could be given for such an id names anything that is
     * described, so only the definition helps, or what decides a choice between ids.
     */
    static <T> Fact<T> madeElsewhere(String noun, Text id) {
        return id.needsMoreThanItShows() ? outside(noun, id) : new Unknown<>("the definition of " + noun + " " + id);
    }

    default Optional<T> known() {
        return this instanceof Known<T> known ? Optional.of(known.value()) : Optional.empty();
    }

    default Answer exists() {
        return matches(value -> Answer.YES);
    }

    /** The answer about the value. It is no for a thing that does not exist. */
    default Answer matches(Function<T, Answer> question) {
        if (this instanceof Known<T> known) {
            return question.apply(known.value());
        }
        return this instanceof Unknown<T> unknown ? Answer.unknown(unknown.needs()) : Answer.NO;
    }

    default <U> Fact<U> map(Function<T, U> change) {
        return flatMap(value -> new Known<>(change.apply(value)));
    }

    default <U> Fact<U> flatMap(Function<T, Fact<U>> change) {
        if (this instanceof Known<T> known) {
            return change.apply(known.value());
        }
        return this instanceof Unknown<T> unknown ? new Unknown<>(unknown.needs()) : new Absent<>();
    }
}
