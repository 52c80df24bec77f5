package steady.ecs.cli.rehearse.stack;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import steady.ecs.cli.template.Inputs;
import steady.ecs.simulator.support.Timeline;

/** Times the stack's events, keeps them, and passes each on as it happens. */
public final class StackEvents {
    private final Inputs stack;
    private final Timeline timeline;
    private final Instant start;
    private final Consumer<StackEvent> listener;
    private final List<StackEvent> events = new ArrayList<>();

    public StackEvents(Inputs stack, Timeline timeline, Consumer<StackEvent> listener) {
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

    public List<StackEvent> events() {
        return List.copyOf(events);
    }

    private void add(StackEvent event) {
        events.add(event);
        listener.accept(event);
    }

    private long seconds() {
        return Duration.between(start, timeline.now()).toSeconds();
    }
}
