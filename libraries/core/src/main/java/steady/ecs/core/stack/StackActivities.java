package steady.ecs.core.stack;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.cloudformation.model.Stack;
import steady.ecs.core.model.Times;
import steady.ecs.core.rollout.StackActivity;

/** Reads what else is going on in the stack of a service. The result is empty if no stack can be seen to hold it. */
public record StackActivities(Stacks stacks) {
    /** For the resource that a handler is working on. A read that does not show that work is stale. */
    public Optional<StackActivity> aroundResource(String stackId, String logicalId) {
        Predicate<StackResource> isOurs = resource ->
                resource.stackId().equals(stackId) && resource.logicalId().equals(logicalId);
        return stacks.describe(stackId)
                .filter(stack -> String.valueOf(stack.stackStatusAsString()).endsWith("_IN_PROGRESS"))
                .map(this::resourcesOfRoot)
                .filter(resources -> resources.stream().filter(isOurs).allMatch(StackResource::isBeingMade))
                .map(resources -> activityOf(resources, isOurs));
    }

    /** For a service of this stack, however it is being deployed. */
    public Optional<StackActivity> aroundService(String stackId, String serviceArn) {
        return stacks.describe(stackId)
                .map(stack -> activityOf(
                        resourcesOfRoot(stack),
                        resource -> resource.physicalId().equals(serviceArn)));
    }

    /** A nested stack that has finished shows that in its own row, so only those in progress are opened. */
    private List<StackResource> resourcesOfRoot(Stack stack) {
        return stacks.resources(
                Objects.requireNonNullElse(stack.rootId(), stack.stackId()), StackResource::isBeingMade);
    }

    private static StackActivity activityOf(List<StackResource> all, Predicate<StackResource> isOurs) {
        // Such a stack counts by what is in it, since it may be in progress only because a service is.
        Set<String> stacksWithWork = all.stream()
                .filter(StackResource::isBeingMade)
                .map(StackResource::stackId)
                .collect(Collectors.toSet());
        Map<Boolean, List<StackResource>> areServices = all.stream()
                .filter(isOurs.negate())
                .filter(resource -> !(resource.isStack() && stacksWithWork.contains(resource.physicalId())))
                .collect(Collectors.partitioningBy(StackResource::isService));
        return new StackActivity(
                areServices.get(false).stream()
                        .filter(StackResource::isBeingMade)
                        .map(StackResource::logicalId)
                        .findFirst(),
                lastCompleted(areServices.get(false)),
                areServices.get(true).stream()
                        .filter(StackResource::isBeingMade)
                        .map(StackResource::physicalId)
                        .toList(),
                lastCompleted(areServices.get(true)));
    }

    private static Instant lastCompleted(List<StackResource> resources) {
        return resources.stream()
                .filter(resource -> resource.status().contains("_COMPLETE"))
                .map(StackResource::at)
                .reduce(null, Times::latest);
    }
}
