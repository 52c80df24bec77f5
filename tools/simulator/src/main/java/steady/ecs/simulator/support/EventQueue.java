package steady.ecs.simulator.support;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/** The virtual clock, in epoch milliseconds, and what is due when. */
public final class EventQueue {
    // Not a whole second, so that the Date header and API timestamps differ as they do at AWS.
    private static final Instant START = Instant.parse("2026-12-01T09:00:00.437Z");

    private record Entry(long time, long sequence, Runnable action) {}

    private final Queue<Entry> due =
            new PriorityQueue<>(Comparator.comparingLong(Entry::time).thenComparingLong(Entry::sequence));
    private long now = START.toEpochMilli();
    private long entries;

    public long now() {
        return now;
    }

    public Instant instant() {
        return Instant.ofEpochMilli(now);
    }

    public void after(long millis, Runnable action) {
        due.add(new Entry(now + Math.max(0, millis), entries++, action));
    }

    public void advance(Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException("Time cannot go back by " + duration.negated());
        }
        long end = now + duration.toMillis();
        while (!due.isEmpty() && due.peek().time() <= end) {
            Entry next = due.remove();
            now = next.time();
            next.action().run();
        }
        now = Math.max(now, end);
    }
}
