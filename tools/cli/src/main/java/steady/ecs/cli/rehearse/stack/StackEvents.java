package steady.ecs.cli.rehearse.stack;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Inputs;
import steady.ecs.simulator.cloudformation.Action;

/** Times the stack's events and its handlers' progress messages, keeps them, and passes each on as it happens. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class StackEvents {
    /** Gets each event and message as it happens. */
    public interface Listener {
        default void event(StackEvent event) {}

        default void logged(HandlerLogLine line) {}
    }

    private final Inputs root;
    /** The logical ids of the nested stacks that lead from the root to this stack. */
    private final List<String> nesting;

    /** The ids of this stack and those around it, the root first. */
    private final List<String> stackIds;

    private final EcsEmulator ecs;
    private final Instant start;
    private final Listener listener;
    private final List<StackEvent> events;
    private final List<HandlerLogLine> handlerLog;

    public StackEvents(Inputs stack, EcsEmulator ecs, Listener listener) {
        this(
                stack,
                List.of(),
                List.of(stack.stackId()),
                ecs,
                ecs.now(),
                listener,
                new ArrayList<>(),
                new ArrayList<>());
    }

    /** The events of another root stack, which go into the same record. */
    public StackEvents forStack(Inputs stack) {
        return new StackEvents(stack, List.of(), List.of(stack.stackId()), ecs, start, listener, events, handlerLog);
    }

    StackEvents forNested(String logicalId, String stackId) {
        return new StackEvents(
                root,
                nestingAnd(logicalId),
                Stream.concat(stackIds.stream(), Stream.of(stackId)).toList(),
                ecs,
                start,
                listener,
                events,
                handlerLog);
    }

    /** The logical ids that lead from the root stack to a resource, joined by slashes. */
    String pathOf(StackResource resource) {
        return String.join("/", nestingAnd(resource.logicalId()));
    }

    private List<String> nestingAnd(String logicalId) {
        return Stream.concat(nesting.stream(), Stream.of(logicalId)).toList();
    }

    private String stackPath() {
        return root.stackName() + nesting.stream().map(id -> "/" + id).collect(Collectors.joining());
    }

    void stack(String status, String reason) {
        add(new StackEvent(
                seconds(),
                stackPath(),
                root.stackName(),
                "AWS::CloudFormation::Stack",
                root.stackId(),
                status,
                reason,
                ""));
    }

    void cancelled(StackResource resource, Action action) {
        resource(
                resource,
                action + "_FAILED",
                "Resource " + (action == Action.CREATE ? "creation" : "update") + " cancelled");
    }

    void resource(StackResource resource, String status, String reason) {
        resource(resource, status, reason, "");
    }

    /** A real stack's event cannot quote a container unasked, but a rehearsal's is read only by its user. */
    void failed(StackResource resource, Action action, String message, String errorCode) {
        List<String> lines = new ArrayList<>(List.of(message));
        lines.addAll(action == Action.DELETE ? List.of() : ecs.evidence(resource.physicalId()));
        resource(resource, action + "_FAILED", String.join("\n", lines), errorCode);
    }

    private void resource(StackResource resource, String status, String reason, String errorCode) {
        add(new StackEvent(
                seconds(),
                stackPath(),
                resource.logicalId(),
                resource.type(),
                resource.physicalId(),
                status,
                reason,
                errorCode));
    }

    /** Only Steady's types have a log that the user can read. */
    void progress(StackResource resource, String message) {
        ResourceKind.ofTypeName(resource.type()).ifPresent(kind -> {
            HandlerLogLine line =
                    new HandlerLogLine(seconds(), stackPath(), resource.logicalId(), kind.logGroup(), message);
            handlerLog.add(line);
            listener.logged(line);
        });
    }

    public List<HandlerLogLine> handlerLog() {
        return List.copyOf(handlerLog);
    }

    public List<StackEvent> events() {
        return List.copyOf(events);
    }

    private void add(StackEvent event) {
        events.add(event);
        ecs.record(stackIds, event);
        listener.event(event);
    }

    /** Since the rehearsal began. */
    public long seconds() {
        return Duration.between(start, ecs.now()).toSeconds();
    }
}
