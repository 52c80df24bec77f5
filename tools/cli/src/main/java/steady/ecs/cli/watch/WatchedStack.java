package steady.ecs.cli.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.services.cloudformation.model.Stack;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.why.Report;
import steady.ecs.cli.why.StackExplainer;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Times;
import steady.ecs.core.stack.StackResource;
import steady.ecs.core.stack.Stacks;

/** The stack that a watch follows, as it was last read. Without --stack there is none, and it is never busy. */
@RequiredArgsConstructor
final class WatchedStack {
    /** How long a handler may take to make its call. After that, whatever the service is doing is the stack's work. */
    private static final Duration LONGEST_BEFORE_A_CALL = Duration.ofMinutes(6);

    private final Stacks stacks;
    private final StackExplainer explainer;
    private Optional<Stack> stack = Optional.empty();

    /** Its services, each with its row in the stack that holds it. */
    @Getter
    private Map<ServiceRef, StackResource> services = Map.of();

    /** Whether the watch has seen it being created or updated. */
    @Getter
    private boolean wasBusy;

    /** It goes by name until an operation is seen, since a stack whose create has failed is deleted and made anew. */
    void read(String name) {
        Optional<Stack> read =
                stacks.describe(wasBusy ? stack.orElseThrow().stackId() : name).or(() -> stack.filter(any -> wasBusy));
        // A stack at rest keeps its services.
        if (!read.equals(stack) || isBusy()) {
            services = read.map(explainer::servicesOf).orElse(Map.of());
        }
        stack = read;
        wasBusy |= isBusy();
    }

    boolean exists() {
        return stack.isPresent();
    }

    boolean isBusy() {
        return stack.filter(StackExplainer::isBusy).isPresent();
    }

    /** A create can be set to delete its stack when it fails. */
    boolean hasFailed() {
        return stack.filter(StackExplainer::hasFailed).isPresent() || (wasBusy && status().startsWith("DELETE"));
    }

    /** When its latest create or update began. */
    Optional<Instant> operationBeganAt() {
        return stack.map(known -> Times.latest(known.creationTime(), known.lastUpdatedTime()));
    }

    /** Whether it has long been waiting for this service, as for a change of count, which begins no deployment. */
    boolean isHeldUpBy(ServiceRef service, Instant now) {
        StackResource row = services.get(service);
        return row != null && row.isBeingMade() && Times.isAfter(now.minus(LONGEST_BEFORE_A_CALL), row.at());
    }

    List<Report> failures() {
        return explainer.failuresOf(stack.orElseThrow());
    }

    BadInputException noService() {
        return StackExplainer.noService(stack.orElseThrow());
    }

    Optional<Item> item() {
        Item.Health health = hasFailed() ? Item.Health.BAD : isBusy() ? Item.Health.CHANGING : Item.Health.GOOD;
        return stack.map(
                known -> Item.leaf(Item.Kind.STACK, known.stackId(), "stack " + known.stackName(), status(), health));
    }

    private String status() {
        return stack.map(Stack::stackStatusAsString).orElse("");
    }
}
