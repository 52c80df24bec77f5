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
    }

    /** In an order in which none waits for a later one. */
    private final List<T> items;

    private final BiPredicate<T, T> waitsFor;
    /** Gives nothing for an item that needs no change. */
    private final Function<T, Optional<ResourceChange>> start;

    private final Set<Integer> started = new HashSet<>();
    private final Set<Integer> succeeded = new HashSet<>();
    private final Map<Integer, ResourceChange> running = new LinkedHashMap<>();
    private final List<String> failed = new ArrayList<>();

    /** For a rollback or delete, in which a failure blocks only the changes that wait for it. */
    Outcome runAll() {
        startWhatIsReady();
        while (!running.isEmpty()) {
            step(next());
        }
        return new Outcome(List.copyOf(failed), false);
    }

    /** For a create or update, in which the first failure, or the deadline, cancels everything else. */
    Outcome runUntilFailure(Timeline timeline, Instant deadline) {
        startWhatIsReady();
        while (!running.isEmpty() && failed.isEmpty()) {
            int next = next();
            if (running.get(next).due().isAfter(deadline)) {
                if (deadline.isAfter(timeline.now())) {
                    timeline.advance(Duration.between(timeline.now(), deadline));
                }
                break;
            }
            step(next);
        }
        running.values().forEach(ResourceChange::cancel);
        return new Outcome(List.copyOf(failed), failed.isEmpty() && !running.isEmpty());
    }

    private int next() {
        return running.keySet().stream()
                .min(Comparator.comparing(index -> running.get(index).due()))
                .orElseThrow();
    }

    private void step(int index) {
        ResourceChange change = running.remove(index).step();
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
