package steady.ecs.cli.rehearse.stack;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Inputs;
import steady.ecs.simulator.support.Timeline;

/** Times the stack's events and its handlers' progress messages, keeps them, and passes each on as it happens. */
public final class StackEvents {
    /** Gets each event and message as it happens. */
    public interface Listener {
        default void event(StackEvent event) {}

        default void logged(HandlerLogLine line) {}
    }

    private final Inputs stack;
    private final Timeline timeline;
    private final Instant start;
    private final Listener listener;
    private final List<StackEvent> events = new ArrayList<>();
    private final List<HandlerLogLine> handlerLog = new ArrayList<>();

    public StackEvents(Inputs stack, Timeline timeline, Listener listener) {
        this.stack = stack;
        this.timeline = timeline;
        this.start = timeline.now();
        this.listener = listener;
    }

    void stack(String status, String reason) {
        add(new StackEvent(
                seconds(), stack.stackName(), "AWS::CloudFormation::Stack", stack.stackId(), status, reason, ""));
    }

    void resource(StackResource resource, String status, String reason) {
        resource(resource, status, reason, "");
    }

    void resource(StackResource resource, String status, String reason, String errorCode) {
        add(new StackEvent(
                seconds(), resource.logicalId(), resource.type(), resource.physicalId(), status, reason, errorCode));
    }

    /** Only Steady's types have a log that the user can read. */
    void progress(StackResource resource, String message) {
        ResourceKind.ofTypeName(resource.type()).ifPresent(kind -> {
            HandlerLogLine line = new HandlerLogLine(seconds(), resource.logicalId(), kind.logGroup(), message);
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
        listener.event(event);
    }

    private long seconds() {
        return Duration.between(start, timeline.now()).toSeconds();
    }
}
