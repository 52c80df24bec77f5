package steady.ecs.simulator.neighbours;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** An account's stacks, and CloudFormation's DescribeStacks and DescribeStackEvents. */
public final class Stacks {
    private static final int EVENTS_PER_PAGE = 100;

    private final List<StackRecord> stacks = new ArrayList<>();

    /** Adds a stack, which look-ups find once it has a status. */
    public StackRecord add(String name, Supplier<Instant> clock) {
        StackRecord stack = new StackRecord(Arns.stack(name, stacks.size()), clock);
        stacks.add(stack);
        return stack;
    }

    public JsonNode call(String operation, JsonNode request) {
        return switch (operation) {
            case "DescribeStacks" -> Json.object("Stacks", Json.array(Stream.of(view(find(operation, request)))));
            case "DescribeStackEvents" -> eventsPage(find(operation, request), request);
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
        return identity(stack)
                .put("CreationTime", stack.events().get(0).time().toString())
                .put("StackStatus", stack.status().orElseThrow());
    }

    /** A token counts the older events that are left, so events that arrive between pages do not shift them. */
    private static JsonNode eventsPage(StackRecord stack, JsonNode request) {
        List<StackRecord.Event> events = stack.events();
        String token = request.path("NextToken").asText(Integer.toString(events.size()));
        if (!token.matches("\\d{1,9}") || Integer.parseInt(token) > events.size()) {
            throw invalid("Invalid NextToken");
        }
        int end = Integer.parseInt(token);
        int start = Math.max(0, end - EVENTS_PER_PAGE);
        ObjectNode page = Json.object(
                "StackEvents",
                Json.array(IntStream.iterate(end - 1, index -> index >= start, index -> index - 1)
                        .mapToObj(index -> view(stack, events.get(index), index))));
        return start > 0 ? page.put("NextToken", Integer.toString(start)) : page;
    }

    private static JsonNode view(StackRecord stack, StackRecord.Event event, int index) {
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
