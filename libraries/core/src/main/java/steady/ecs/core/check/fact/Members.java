package steady.ecs.core.check.fact;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The members of something, such as a route table's routes, as far as they are known.
 *
 * @param hasOthers no if the list is complete, and otherwise unknown
 */
public record Members<T>(List<Member<T>> all, Answer hasOthers) {
    /** A member, or a candidate if it is unknown whether it belongs. */
    public record Member<T>(T value, Answer belongs) {}

    public static <T> Members<T> of(List<T> values) {
        return new Members<>(
                values.stream().map(value -> new Member<>(value, Answer.YES)).toList(), Answer.NO);
    }

    /** One member if the fact is known, and none if it is absent. */
    public static <T> Members<T> from(Fact<T> fact) {
        return fact.known().map(value -> of(List.of(value))).orElseGet(() -> new Members<>(List.of(), fact.exists()));
    }

    public static <T> Members<T> unknown(List<String> needs) {
        return new Members<>(List.of(), Answer.unknown(needs));
    }

    public Answer anyMatch(Function<T, Answer> question) {
        return Answer.any(all, member -> member.belongs().and(question.apply(member.value())))
                .or(hasOthers);
    }

    public Answer allMatch(Function<T, Answer> question) {
        return anyMatch(value -> question.apply(value).not()).not();
    }

    public Answer isEmpty() {
        return anyMatch(value -> Answer.YES).not();
    }

    /** Yes if {@link #certain} gives every member, and otherwise unknown. */
    public Answer isCertain() {
        return Answer.all(all, Member::belongs).and(hasOthers.not());
    }

    /** The members that certainly belong. */
    public List<T> certain() {
        return all.stream()
                .filter(member -> member.belongs().isYes())
                .map(Member::value)
                .toList();
    }

    /** Drops each for which the answer is no, and makes a candidate of each for which it is unknown. */
    public Members<T> filter(Function<T, Answer> question) {
        return new Members<>(
                all.stream()
                        .map(member ->
                                new Member<>(member.value(), member.belongs().and(question.apply(member.value()))))
                        .filter(member -> !member.belongs().isNo())
                        .toList(),
                hasOthers);
    }

    public <U> Members<U> map(Function<T, U> change) {
        return new Members<>(
                all.stream()
                        .map(member -> new Member<>(change.apply(member.value()), member.belongs()))
                        .toList(),
                hasOthers);
    }

    public <U> Members<U> flatMap(Function<T, Members<U>> change) {
        List<Members<U>> parts = all.stream()
                .map(member -> change.apply(member.value()).filter(value -> member.belongs()))
                .toList();
        return new Members<>(
                parts.stream().flatMap(part -> part.all.stream()).toList(),
                hasOthers.or(Answer.any(parts, Members::hasOthers)));
    }

    public Members<T> plus(Members<T> others) {
        return new Members<>(Stream.concat(all.stream(), others.all.stream()).toList(), hasOthers.or(others.hasOthers));
    }

    /** A copy that is incomplete unless the answer is no. */
    public Members<T> orOthers(Answer mayHaveOthers) {
        return new Members<>(all, hasOthers.or(mayHaveOthers));
    }
}
