package steady.ecs.simulator.cloudformation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import lombok.Getter;
import steady.ecs.simulator.support.Timeline;

/**
 * One create, read, update, delete or list: the callback loop, run on a virtual clock. It moves only while
 * {@link #step}, {@link #run} or {@link #runAll} is called, so a caller cancels it by not calling again.
 */
public final class Operation {
    /** A reply and when it came. */
    public record Event(Instant time, Reply reply) {}

    /** Time passes between invocations even when the handler asks for no delay, so every loop meets its time limit. */
    private static final Duration MIN_DELAY = Duration.ofSeconds(1);

    private static final Duration IDENTIFIER_TIME = Duration.ofSeconds(60);
    private static final int MAX_BACKOFF_SECONDS = 60;
    private static final int MAX_REDELIVERY_SECONDS = 10;

    private final ResourceType type;
    private final Timeline timeline;
    private final Instant start;
    private final Instant deadline;
    private final List<Event> events = new ArrayList<>();
    private final SplittableRandom jitter;

    private Request next;

    /** When the next invocation is due. */
    @Getter
    private Instant due;

    private Reply result;
    private ObjectNode identifiedModel;

    /** How often the handler was called, second deliveries included. */
    @Getter
    private int invocations;

    private Consumer<Reply> observer = reply -> {};
    private boolean needsIdentifierInTime;
    private int maxRetries;
    private int retries;

    private SplittableRandom redelivery = new SplittableRandom(0);
    private double redeliveryChance;
    private Reply firstDeliveryReply;

    /** The handler's time limit counts from now. */
    public Operation(ResourceType type, Request request, Timeline timeline) {
        this.type = type;
        this.timeline = timeline;
        this.next = request;
        this.start = timeline.now();
        this.due = start;
        this.deadline = due.plus(type.timeout(request.action()));
        this.jitter = new SplittableRandom(request.bearerToken().hashCode());
    }

    /** Repeats an invocation that fails with a retriable code, up to this many times in a row, backing off. */
    public Operation retrying(int times) {
        maxRetries = times;
        return this;
    }

    /** Delivers each invocation a second time with this chance, up to ten seconds later, and uses either reply. */
    public Operation deliveringTwice(long seed, double chance) {
        redelivery = new SplittableRandom(seed);
        redeliveryChance = chance;
        return this;
    }

    /** Fails a create that is in progress and has given no identifier 60 s after it began. */
    public Operation requiringIdentifierInTime() {
        needsIdentifierInTime = next.action() == Action.CREATE;
        return this;
    }

    /** Shows each reply to the observer once it has been acted on. */
    void onReply(Consumer<Reply> replyObserver) {
        observer = replyObserver;
    }

    /** Carries on from the model and context of an earlier IN_PROGRESS reply. */
    public Operation resumingFrom(JsonNode model, JsonNode context) {
        next = next.withProperties(model).withCallbackContext(context);
        remember(model);
        return this;
    }

    /** Waits until the next invocation is due, makes it, and returns its reply. */
    public Reply step() {
        if (isDone()) {
            throw new IllegalStateException(next + " has already ended");
        }
        int known = events.size();
        while (events.size() == known) {
            deliver();
        }
        return events.get(known).reply();
    }

    /** Runs to the end and returns the last reply. */
    public Reply run() {
        while (!isDone()) {
            deliver();
        }
        return result;
    }

    /** Runs operations that share a timeline to their ends, always taking the one due first. */
    public static void runAll(Collection<Operation> operations) {
        record Turn(Operation operation, int ticket) {}
        PriorityQueue<Turn> turns = new PriorityQueue<>(
                Comparator.comparing((Turn turn) -> turn.operation().due).thenComparingInt(Turn::ticket));
        int ticket = 0;
        for (Operation operation : operations) {
            turns.add(new Turn(operation, ticket++));
        }
        while (!turns.isEmpty()) {
            Operation operation = turns.remove().operation();
            if (!operation.isDone()) {
                operation.deliver();
                turns.add(new Turn(operation, ticket++));
            }
        }
    }

    public boolean isDone() {
        return result != null;
    }

    /** The reply that ended the operation. */
    public Reply result() {
        if (!isDone()) {
            throw new IllegalStateException(next + " is still in progress");
        }
        return result;
    }

    /** Every reply that was acted on, oldest first, retried failures included. */
    public List<Event> events() {
        return List.copyOf(events);
    }

    /** The last model that held the primary identifier: what a rollback would delete. */
    public Optional<ObjectNode> identifiedModel() {
        return Optional.ofNullable(identifiedModel).map(ObjectNode::deepCopy);
    }

    private void deliver() {
        if (due.isAfter(timeline.now())) {
            timeline.advance(Duration.between(timeline.now(), due));
        }
        if (!timeline.now().isBefore(deadline)) {
            long minutes = type.timeout(next.action()).toMinutes();
            accept(Reply.failure("NotStabilized", "The handler did not finish within " + minutes + " minutes"));
            return;
        }
        if (isIdentifierOverdue()) {
            accept(Reply.failure("InternalFailure", "CloudFormation timed out waiting for the physical resource ID"));
            return;
        }
        invocations++;
        Reply reply = type.invoke(next);
        if (firstDeliveryReply != null) {
            accept(redelivery.nextBoolean() ? firstDeliveryReply : reply);
            firstDeliveryReply = null;
        } else if (redelivery.nextDouble() < redeliveryChance) {
            firstDeliveryReply = reply;
            dueIn(Duration.ofSeconds(redelivery.nextBoolean() ? 0 : redelivery.nextInt(MAX_REDELIVERY_SECONDS) + 1));
        } else {
            accept(reply);
        }
    }

    private boolean isIdentifierOverdue() {
        return needsIdentifierInTime
                && identifiedModel == null
                && events.stream().anyMatch(event -> event.reply().isInProgress())
                && !timeline.now().isBefore(start.plus(IDENTIFIER_TIME));
    }

    private void accept(Reply reply) {
        events.add(new Event(timeline.now(), reply));
        remember(reply.model());
        if (reply.isInProgress()) {
            retries = 0;
            next = next.withCallbackContext(reply.context());
            if (reply.model() != null) {
                next = next.withProperties(reply.model());
            }
            dueIn(reply.delay().compareTo(MIN_DELAY) < 0 ? MIN_DELAY : reply.delay());
        } else if (reply.isRetriable() && retries < maxRetries) {
            retries++;
            dueIn(backoff());
        } else {
            result = reply;
        }
        observer.accept(reply);
    }

    /** Between half and all of a ceiling that doubles with each retry. */
    private Duration backoff() {
        int ceiling = (int) Math.min(MAX_BACKOFF_SECONDS, Math.pow(2, retries));
        return Duration.ofSeconds(jitter.nextInt(ceiling / 2, ceiling + 1));
    }

    private void dueIn(Duration delay) {
        Instant wanted = timeline.now().plus(delay);
        due = wanted.isBefore(deadline) ? wanted : deadline;
    }

    private void remember(JsonNode model) {
        if (model instanceof ObjectNode object && type.identifierOf(object).isPresent()) {
            identifiedModel = object.deepCopy();
        }
    }
}
