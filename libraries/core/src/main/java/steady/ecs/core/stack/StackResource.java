package steady.ecs.core.stack;

import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import software.amazon.awssdk.services.cloudformation.model.StackEvent;
import software.amazon.awssdk.services.cloudformation.model.StackResourceSummary;

/**
 * A resource of a stack, as CloudFormation lists it or as an event shows it.
 *
 * @param physicalId empty until the resource has one
 * @param reason empty if CloudFormation gives none
 */
public record StackResource(
        String stackId, String logicalId, String physicalId, String type, String status, String reason, Instant at) {
    private static final Set<String> SERVICE_TYPES = Set.of("AWS::ECS::Service", "Steady::ECS::Service");

    static StackResource of(String stackId, StackResourceSummary summary) {
        return new StackResource(
                stackId,
                summary.logicalResourceId(),
                orEmpty(summary.physicalResourceId()),
                orEmpty(summary.resourceType()),
                orEmpty(summary.resourceStatusAsString()),
                orEmpty(summary.resourceStatusReason()),
                summary.lastUpdatedTimestamp());
    }

    static StackResource of(StackEvent event) {
        return new StackResource(
                event.stackId(),
                event.logicalResourceId(),
                orEmpty(event.physicalResourceId()),
                orEmpty(event.resourceType()),
                orEmpty(event.resourceStatusAsString()),
                orEmpty(event.resourceStatusReason()),
                event.timestamp());
    }

    public boolean isService() {
        return SERVICE_TYPES.contains(type);
    }

    public boolean isStack() {
        return type.equals("AWS::CloudFormation::Stack");
    }

    /** A delete or a clean-up supplies nothing that a task could need. */
    public boolean isBeingMade() {
        return status.endsWith("_IN_PROGRESS") && !status.startsWith("DELETE") && !status.contains("CLEANUP");
    }

    private static String orEmpty(String text) {
        return Objects.requireNonNullElse(text, "");
    }
}
