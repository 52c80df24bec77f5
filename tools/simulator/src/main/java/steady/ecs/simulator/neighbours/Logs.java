package steady.ecs.simulator.neighbours;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** CloudWatch Logs: what containers and handlers write. */
public final class Logs {
    private static final int MAX_EVENTS = 10_000;

    private record Event(long timestamp, String message) {}

    private final Map<String, Map<String, List<Event>>> groups = new TreeMap<>();

    /** Writes as a container's log driver does, making the group and the stream if need be. */
    public void write(String group, String stream, long time, List<String> lines) {
        List<Event> events = groups.computeIfAbsent(group, name -> new LinkedHashMap<>())
                .computeIfAbsent(stream, name -> new ArrayList<>());
        lines.forEach(line -> events.add(new Event(time, line)));
    }

    public List<String> messages(String group) {
        return groups.getOrDefault(group, Map.of()).values().stream()
                .flatMap(List::stream)
                .map(Event::message)
                .toList();
    }

    public JsonNode call(String operation, JsonNode request) {
        return switch (operation) {
            case "CreateLogGroup" ->
                created("group", groups.putIfAbsent(Json.string(request, "logGroupName"), new LinkedHashMap<>()));
            case "CreateLogStream" ->
                created("stream", group(request).putIfAbsent(Json.string(request, "logStreamName"), new ArrayList<>()));
            case "DescribeLogGroups" -> describeGroups(Json.string(request, "logGroupNamePrefix"));
            case "PutLogEvents" -> put(stream(request), request.path("logEvents"));
            case "GetLogEvents" -> get(stream(request), request);
            default ->
                throw new ApiException(
                        "UnknownOperationException", "The embedded CloudWatch Logs has no operation " + operation);
        };
    }

    private static JsonNode created(String kind, Object earlier) {
        if (earlier != null) {
            throw new ApiException("ResourceAlreadyExistsException", "The specified log " + kind + " already exists");
        }
        return Json.object();
    }

    private JsonNode describeGroups(String prefix) {
        Stream<JsonNode> found = groups.keySet().stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> Json.object()
                        .put("logGroupName", name)
                        .put("arn", Arns.of("logs", "log-group:" + name + ":*")));
        return Json.object("logGroups", Json.array(found));
    }

    private static JsonNode put(List<Event> stream, JsonNode events) {
        events.forEach(event -> stream.add(new Event(event.path("timestamp").asLong(), Json.string(event, "message"))));
        return Json.object().put("nextSequenceToken", Integer.toString(stream.size()));
    }

    /** Gives the last events unless told to start from the head. A token is a direction and a position. */
    private static JsonNode get(List<Event> stream, JsonNode request) {
        int limit = request.path("limit").asInt(MAX_EVENTS);
        refuseIf(limit < 1 || limit > MAX_EVENTS, "limit must be between 1 and " + MAX_EVENTS);
        String token = request.path("nextToken")
                .asText(request.path("startFromHead").asBoolean() ? "f/0" : "b/" + stream.size());
        refuseIf(!token.matches("[fb]/\\d{1,9}"), "The specified nextToken is invalid.");
        int position = Math.min(stream.size(), Integer.parseInt(token.substring(2)));
        boolean forward = token.startsWith("f");
        int from = forward ? position : Math.max(0, position - limit);
        int to = forward ? Math.min(stream.size(), position + limit) : position;
        return Json.object("events", Json.MAPPER.valueToTree(stream.subList(from, to)))
                .put("nextForwardToken", "f/" + to)
                .put("nextBackwardToken", "b/" + from);
    }

    private Map<String, List<Event>> group(JsonNode request) {
        return found(
                "group", groups.get(request.path("logGroupName").asText(Json.string(request, "logGroupIdentifier"))));
    }

    private List<Event> stream(JsonNode request) {
        return found("stream", group(request).get(Json.string(request, "logStreamName")));
    }

    private static <T> T found(String kind, T value) {
        if (value == null) {
            throw new ApiException("ResourceNotFoundException", "The specified log " + kind + " does not exist.");
        }
        return value;
    }
}
