package steady.ecs.simulator.neighbours;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** An account's stacks, and CloudFormation's reads of them. */
public final class Stacks {
    private static final int PAGE_SIZE = 100;

    private final List<StackRecord> stacks = new ArrayList<>();

    /** Adds a stack, which look-ups find once it has a status. */
    public StackRecord add(String name, Supplier<Instant> clock) {
        return withId(Arns.stack(name, stacks.size()), Optional.empty(), clock);
    }

    public StackRecord withId(String id, Optional<StackRecord> parent, Supplier<Instant> clock) {
        return stacks.stream()
                .filter(stack -> stack.id().equals(id))
                .findFirst()
                .orElseGet(() -> {
                    StackRecord added = new StackRecord(id, parent, clock);
                    stacks.add(added);
                    return added;
                });
    }

    public JsonNode call(String operation, JsonNode request) {
        return switch (operation) {
            case "DescribeStacks" -> Json.object("Stacks", Json.array(Stream.of(view(find(operation, request)))));
            case "DescribeStackEvents" -> eventsPage(find(operation, request), request);
            case "ListStackResources" -> resourcesPage(find(operation, request), request);
            case "DescribeStackResources" -> resourcesBeside(Json.string(request, "PhysicalResourceId"));
            default ->
                throw new ApiException("InvalidAction", "The embedded CloudFormation has no operation " + operation);
        };
    }

    /** A deleted stack is found by its id, but not by its name. */
    private StackRecord find(String operation, JsonNode request) {
        String asked = Json.string(request, "StackName");
        StackRecord found = stacks.stream()
                .filter(stack -> stack.status()
                        .filter(status -> stack.id().equals(asked)
                                || (stack.name().equals(asked) && !status.equals("DELETE_COMPLETE")))
                        .isPresent())
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> invalid(
                        operation.equals("DescribeStacks")
                                ? "Stack with id " + asked + " does not exist"
                                : "Stack [" + asked + "] does not exist"));
        if (!found.allowsLookUps()) {
            throw ApiException.accessDenied("cloudformation:" + operation, found.id());
        }
        return found;
    }

    private static JsonNode view(StackRecord stack) {
        ObjectNode view = identity(stack)
                .put("CreationTime", stack.events().get(0).time().toString())
                .put("StackStatus", stack.status().orElseThrow());
        stack.events().stream()
                .filter(event ->
                        event.physicalId().equals(stack.id()) && event.status().equals("UPDATE_IN_PROGRESS"))
                .forEach(event -> view.put("LastUpdatedTime", event.time().toString()));
        stack.parent()
                .ifPresent(parent -> view.put("ParentId", parent.id())
                        .put("RootId", rootOf(parent).id()));
        return view;
    }

    private static StackRecord rootOf(StackRecord stack) {
        return stack.parent().map(Stacks::rootOf).orElse(stack);
    }

    private static JsonNode resourcesPage(StackRecord stack, JsonNode request) {
        List<StackRecord.Event> resources = stack.resources();
        int start = request.path("NextToken").asInt(0);
        ObjectNode page = Json.object(
                "StackResourceSummaries",
                Json.array(resources.stream()
                        .skip(start)
                        .limit(PAGE_SIZE)
                        .map(event -> view(stack, event, 0)
                                .put("LastUpdatedTimestamp", event.time().toString()))));
        return start + PAGE_SIZE < resources.size() ? page.put("NextToken", Integer.toString(start + PAGE_SIZE)) : page;
    }

    /** The first resources of the stack that has this one. */
    private JsonNode resourcesBeside(String physicalId) {
        StackRecord stack = stacks.stream()
                .filter(each -> each.resources().stream()
                        .anyMatch(event -> event.physicalId().equals(physicalId)))
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> invalid("Stack for " + physicalId + " does not exist"));
        return Json.object(
                "StackResources",
                Json.array(stack.resources().stream().limit(PAGE_SIZE).map(event -> view(stack, event, 0))));
    }

    /** A token counts the older events that are left, so events that arrive between pages do not shift them. */
    private static JsonNode eventsPage(StackRecord stack, JsonNode request) {
        List<StackRecord.Event> events = stack.events();
        String token = request.path("NextToken").asText(Integer.toString(events.size()));
        if (!token.matches("\\d{1,9}") || Integer.parseInt(token) > events.size()) {
            throw invalid("Invalid NextToken");
        }
        int end = Integer.parseInt(token);
        int start = Math.max(0, end - PAGE_SIZE);
        ObjectNode page = Json.object(
                "StackEvents",
                Json.array(IntStream.iterate(end - 1, index -> index >= start, index -> index - 1)
                        .mapToObj(index -> view(stack, events.get(index), index))));
        return start > 0 ? page.put("NextToken", Integer.toString(start)) : page;
    }

    private static ObjectNode view(StackRecord stack, StackRecord.Event event, int index) {
        ObjectNode view = identity(stack)
                .put("EventId", event.logicalId() + "-" + event.status() + "-" + index)
                .put("LogicalResourceId", event.logicalId())
                .put("PhysicalResourceId", event.physicalId())
                .put("ResourceType", event.typeName())
                .put("Timestamp", event.time().toString())
                .put("ResourceStatus", event.status());
        return event.reason().isEmpty() ? view : view.put("ResourceStatusReason", event.reason());
    }

    private static ObjectNode identity(StackRecord stack) {
        return Json.object().put("StackId", stack.id()).put("StackName", stack.name());
    }

    private static ApiException invalid(String message) {
        return new ApiException("ValidationError", message);
    }
}
