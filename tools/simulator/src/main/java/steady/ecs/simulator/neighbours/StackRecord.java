package steady.ecs.simulator.neighbours;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import lombok.Getter;
import steady.ecs.simulator.support.Arns;

/** One stack's events, which CloudFormation's look-ups are answered from. Thread-safe. */
public final class StackRecord {
    /** The physical id and the reason are empty where CloudFormation has none. */
    public record Event(
            Instant time, String logicalId, String typeName, String physicalId, String status, String reason) {}

    private static final String STACK_TYPE = "AWS::CloudFormation::Stack";

    @Getter
    private final String id;

    /** Empty for a root stack. */
    @Getter
    private final Optional<StackRecord> parent;

    private final Supplier<Instant> clock;
    private final List<Event> events = new ArrayList<>();
    private volatile boolean lookUpsAllowed = true;

    StackRecord(String id, Optional<StackRecord> parent, Supplier<Instant> clock) {
        this.id = id;
        this.parent = parent;
        this.clock = clock;
    }

    public String name() {
        return Arns.path(id).get(1);
    }

    /** Records a new status of the stack itself. */
    public void setStatus(String status) {
        addEvent(name(), STACK_TYPE, id, status, "");
    }

    /** Records a new status of one of the stack's resources. */
    public void addEvent(String logicalId, String typeName, String physicalId, String status, String reason) {
        // The clock takes the account's lock, which a look-up holds while it waits for this one.
        Event event = new Event(clock.get(), logicalId, typeName, physicalId, status, reason);
        synchronized (this) {
            events.add(event);
        }
    }

    /** Oldest first. */
    public synchronized List<Event> events() {
        return List.copyOf(events);
    }

    /** The latest event of each resource. A deleted one stays only if the stack's create was rolled back. */
    List<Event> resources() {
        Map<String, Event> latest = new TreeMap<>();
        boolean keepsDeleted =
                status().filter(status -> status.startsWith("ROLLBACK")).isPresent();
        for (Event event : events()) {
            if (!event.status().equals("DELETE_COMPLETE") || keepsDeleted) {
                latest.put(event.logicalId(), event);
            } else {
                // The delete of what was replaced leaves its replacement.
                latest.computeIfPresent(event.logicalId(), (name, last) -> survivorOf(event));
            }
        }
        latest.values().removeIf(event -> event.physicalId().equals(id));
        return List.copyOf(latest.values());
    }

    /** The last completed create or update of the logical resource, unless that is the one that was deleted. */
    private Event survivorOf(Event deletion) {
        return events().stream()
                .filter(event -> event.logicalId().equals(deletion.logicalId())
                        && event.status().matches("(CREATE|UPDATE)_COMPLETE"))
                .filter(event -> !event.time().isAfter(deletion.time()))
                .reduce((earlier, later) -> later)
                .filter(event -> !event.physicalId().equals(deletion.physicalId()))
                .orElse(null);
    }

    /** Empty until the stack's first operation has begun. */
    public Optional<String> status() {
        return events().stream()
                .filter(event -> event.physicalId().equals(id))
                .map(Event::status)
                .reduce((earlier, later) -> later);
    }

    /** Whether callers may describe this stack and its events, if their permissions let them. */
    public void allowLookUps(boolean allowed) {
        lookUpsAllowed = allowed;
    }

    boolean allowsLookUps() {
        return lookUpsAllowed;
    }
}
