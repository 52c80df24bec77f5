package steady.ecs.core.check.rules;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.surroundings.Capacity;
import steady.ecs.core.check.surroundings.CapacityProvider;
import steady.ecs.core.check.surroundings.InstanceGroup;
import steady.ecs.core.check.surroundings.Surroundings;

/**
 * A number that is known to lie between two bounds, neither of which is negative.
 *
 * @param needs what would bring the bounds together
 */
record Amount(long least, long most, List<String> needs) {

    /** Stands for no limit. It is above any number in a template, and its square is still a {@code long}. */
    private static final long UNLIMITED = Integer.MAX_VALUE;

    static final Amount ZERO = exactly(0);
    static final Amount ENDLESS = exactly(UNLIMITED);

    Amount {
        least = Math.max(0, Math.min(least, UNLIMITED));
        most = Math.max(least, Math.min(most, UNLIMITED));
        needs = least == most ? List.of() : needs.stream().distinct().toList();
    }

    static Amount exactly(long number) {
        return new Amount(number, number, List.of());
    }

    static Amount atLeast(long number, List<String> needs) {
        return new Amount(number, UNLIMITED, needs);
    }

    /** It is zero for a value that is absent. */
    static Amount of(Value value) {
        return of(value, value.wholeNumber());
    }

    static Amount of(Value value, OptionalInt number) {
        if (number.isPresent() || value.isAbsent()) {
            return exactly(number.orElse(0));
        }
        return atLeast(
                0,
                value.text().isKnown()
                        ? List.of("a number in place of " + value)
                        : value.text().needs());
    }

    /** How many instances a group can come to have for the service. */
    static Amount ofInstances(InstanceGroup group, Surroundings surroundings) {
        Amount maximum = of(group.size().maximum());
        Answer isManaged = surroundings
                .cluster()
                .matches(cluster -> Answer.any(
                        cluster.providersOf(group.place(), Capacity.strategyOf(surroundings)),
                        CapacityProvider::hasManagedScaling));
        return choose(
                isManaged.or(group.size().mayGrow()), maximum, of(group.size().desired()));
    }

    static Amount choose(Answer answer, Amount ifYes, Amount ifNo) {
        if (!answer.isUnknown()) {
            return answer.isYes() ? ifYes : ifNo;
        }
        return new Amount(
                Math.min(ifYes.least, ifNo.least),
                Math.max(ifYes.most, ifNo.most),
                Stream.concat(answer.needs().stream(), ifYes.needsWith(ifNo).stream())
                        .toList());
    }

    Amount plus(Amount other) {
        return new Amount(least + other.least, most + other.most, needsWith(other));
    }

    Amount minus(Amount other) {
        return new Amount(least - other.most, most - other.least, needsWith(other));
    }

    Amount times(Amount other) {
        return new Amount(least * other.least, most * other.most, needsWith(other));
    }

    Amount max(Amount other) {
        return new Amount(Math.max(least, other.least), Math.max(most, other.most), needsWith(other));
    }

    /** How many whole times the other fits into this. */
    Amount dividedBy(Amount other) {
        return new Amount(
                other.most == 0 ? UNLIMITED : least / other.most,
                other.least == 0 ? UNLIMITED : most / other.least,
                needsWith(other));
    }

    Answer isBelow(long number) {
        return isBelow(exactly(number));
    }

    Answer isBelow(Amount other) {
        return most < other.least || least >= other.most
                ? Answer.of(most < other.least)
                : Answer.unknown(needsWith(other));
    }

    private List<String> needsWith(Amount other) {
        return Stream.concat(needs.stream(), other.needs.stream()).distinct().toList();
    }
}
