package steady.ecs.cli.rehearse.stack;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.Timeline;

/**
 * Runs changes side by side on one clock. Each starts once the earlier ones that it waits for have succeeded.
 *
 * @param <T> what a change is started from
 */
@RequiredArgsConstructor
final class ChangeScheduler<T> {
    /** The logical ids whose changes failed, and whether time ran out first. */
    record Outcome(List<String> failed, boolean cancelled) {
        boolean succeeded() {
            return failed.isEmpty() && !cancelled;
        }

        /** A stack event's reason. It is empty if nothing failed. */
        String failure(String verb) {
            return failed.isEmpty() ? "" : "Failed to " + verb + ": " + String.join(", ", failed);
        }
    }

    /** In an order in which none waits for a later one. */
    private final List<T> items;

    private final BiPredicate<T, T> waitsFor;
    /** Gives nothing for an item that needs no change. */
    private final Function<T, Optional<Change>> start;

    private final Set<Integer> started = new HashSet<>();
    private final Set<Integer> succeeded = new HashSet<>();
    private final Map<Integer, Change> running = new LinkedHashMap<>();
    private final List<String> failed = new ArrayList<>();
    private boolean stopsAtFailure;

    /** For a create or update. In a rollback or delete, a failure blocks only the changes that wait for it. */
    ChangeScheduler<T> stoppingAtFailure() {
        stopsAtFailure = true;
        return this;
    }

    boolean isEmpty() {
        return items.isEmpty();
    }

    Outcome run() {
        begin();
        while (isRunning()) {
            step();
        }
        cancel();
        return outcome();
    }

    /** Cancels whatever is still running at the deadline. */
    Outcome runUntil(Instant deadline, Timeline timeline) {
        begin();
        while (isRunning() && !due().isAfter(deadline)) {
            step();
        }
        if (isRunning() && deadline.isAfter(timeline.now())) {
            timeline.advance(Duration.between(timeline.now(), deadline));
        }
        cancel();
        return outcome();
    }

    void begin() {
        startWhatIsReady();
    }

    boolean isRunning() {
        return !running.isEmpty() && (failed.isEmpty() || !stopsAtFailure);
    }

    Instant due() {
        return running.get(next()).due();
    }

    void cancel() {
        running.values().forEach(Change::cancel);
    }

    Outcome outcome() {
        return new Outcome(List.copyOf(failed), failed.isEmpty() && !running.isEmpty());
    }

    private int next() {
        return running.keySet().stream()
                .min(Comparator.comparing(index -> running.get(index).due()))
                .orElseThrow();
    }

    /** Takes the step that is due first. */
    void step() {
        int index = next();
        Change change = running.remove(index).step();
        if (!change.isDone()) {
            running.put(index, change);
        } else if (change.hasFailed()) {
            failed.add(change.logicalId());
        } else {
            succeeded.add(index);
            startWhatIsReady();
        }
    }

    private void startWhatIsReady() {
        for (int i = 0; i < items.size(); i++) {
            int index = i;
            if (!started.contains(index) && isReady(index)) {
                started.add(index);
                start.apply(items.get(index))
                        .ifPresentOrElse(change -> running.put(index, change), () -> succeeded.add(index));
            }
        }
    }

    private boolean isReady(int index) {
        T item = items.get(index);
        return IntStream.range(0, index)
                .allMatch(earlier -> succeeded.contains(earlier) || !waitsFor.test(item, items.get(earlier)));
    }
}
