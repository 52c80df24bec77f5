package steady.ecs.benchmarks.soak;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** A life cycle's seeded choices. */
final class RandomChoices {
    private final SplittableRandom random;

    RandomChoices(long seed) {
        this.random = new SplittableRandom(seed);
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    /** Both bounds are included. */
    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    Duration seconds(int least, int most) {
        return Duration.ofSeconds(between(least, most));
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    long seed() {
        return random.nextLong();
    }
}
