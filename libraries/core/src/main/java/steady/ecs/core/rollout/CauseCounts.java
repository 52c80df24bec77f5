package steady.ecs.core.rollout;

import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.diagnosis.StoppedTask;
import steady.ecs.core.model.Text;
import steady.ecs.core.model.Times;

/**
 * A rollout's strikes by cause and container. The main cause is the most frequent of those that have not healed.
 *
 * @param counts the leading few, with the main cause first
 * @param main the latest strike of the main cause, or null
 */
public record CauseCounts(List<Count> counts, Finding main) {
    static final CauseCounts NONE = new CauseCounts(List.of(), null);

    /** These two bound what is stored. */
    private static final int MOST_KEPT = 4;

    private static final int CONTAINER_LIMIT = 40;

    /** A failure to start has healed once this many later tasks have started, and none has met it again. */
    private static final int STARTS_THAT_SHOW_HEALING = 2;

    /** A cause in one container. The container is null if it is unknown. */
    public record Key(Cause cause, String container) {
        static Key of(Finding finding) {
            Optional<String> container = finding.task().map(Finding.TaskRef::container);
            return new Key(
                    finding.cause(),
                    container.map(name -> Text.clip(name, CONTAINER_LIMIT)).orElse(null));
        }
    }

    /**
     * The strikes of one cause in one container.
     *
     * @param zone the Availability Zone of all of them, or null if they are in several or it is unknown
     */
    public record Count(Key key, int strikes, String zone, Instant lastAt) {
        static Count of(StoppedTask strike) {
            return new Count(Key.of(strike.finding()), 1, strike.zone(), strike.stoppedAt());
        }

        Count plus(Count other) {
            String commonZone = Objects.equals(zone, other.zone) ? zone : null;
            return new Count(key, strikes + other.strikes, commonZone, Times.latest(lastAt, other.lastAt));
        }
    }

    /**
     * Adds what a poll shows. That is only a sample, so each count is the larger of the sample's and the running total.
     *
     * @param added those of the seen strikes that no earlier poll has counted
     * @param proofAt when a task last became proven, or null
     */
    CauseCounts after(List<StoppedTask> seen, List<StoppedTask> added, Instant proofAt) {
        if (seen.isEmpty()) {
            return this;
        }
        Map<Key, Count> all = sum(Stream.concat(counts.stream(), added.stream().map(Count::of)));
        sum(seen.stream().map(Count::of))
                .forEach((key, inSample) -> all.merge(
                        key, inSample, (total, sample) -> total.strikes() > sample.strikes() ? total : sample));
        List<Count> leading = all.values().stream()
                .sorted(Comparator.comparing((Count count) -> !hasHealed(count, seen, proofAt))
                        .thenComparing(Count::strikes)
                        .thenComparing(Count::lastAt)
                        .reversed())
                .limit(MOST_KEPT)
                .toList();
        Finding latestOfMain = Stream.concat(
                        Stream.ofNullable(main), seen.stream().map(StoppedTask::finding))
                .filter(finding -> Key.of(finding).equals(leading.get(0).key()))
                .reduce((one, other) -> other.at().isBefore(one.at()) ? one : other)
                .orElse(main);
        return new CauseCounts(leading, latestOfMain);
    }

    /** The strikes with this finding's cause and container. */
    Optional<Count> like(Finding finding) {
        return counts.stream()
                .filter(count -> count.key().equals(Key.of(finding)))
                .findFirst();
    }

    private static boolean hasHealed(Count count, List<StoppedTask> seen, Instant proofAt) {
        long laterStarts = seen.stream()
                .filter(task -> task.run() != null && task.launchedAt().isAfter(count.lastAt()))
                .count();
        boolean isFailureToStart = count.key().cause().kind() != Cause.Kind.CRASH;
        return !Times.isAfter(count.lastAt(), proofAt) || (isFailureToStart && laterStarts >= STARTS_THAT_SHOW_HEALING);
    }

    private static Map<Key, Count> sum(Stream<Count> counts) {
        Map<Key, Count> sums = new LinkedHashMap<>();
        counts.forEach(count -> sums.merge(count.key(), count, Count::plus));
        return sums;
    }
}
