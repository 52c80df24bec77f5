package steady.ecs.core.check;

/** Something that a check wants to know. Only a known or an absent fact can fail a check. */
public sealed interface Fact<T> {
    record Known<T>(T value) implements Fact<T> {}

    /** The thing certainly does not exist. */
    record Absent<T>() implements Fact<T> {}

    record Unknown<T>(String why) implements Fact<T> {}
}
