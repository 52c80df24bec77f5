package steady.ecs.service.stored;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.model.Arns;
import steady.ecs.provider.history.LastUpdate;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.provider.tags.UserTags;
import steady.ecs.service.model.ServiceProperties;

/**
 * The steady:undo tag: the task definition and count that were live before an update, which may differ from the previous
 * template's. The value is "to=HASH task=FAMILY:REVISION count=N", where the hash ties it to the update that wrote it.
 */
public record Undo(String updateHash, String taskDefinition, int count) {
    private static final Pattern VALUE = Pattern.compile("to=(\\p{XDigit}+) task=(\\S*) count=(\\d{1,9})( .*)?");
    private static final int HASH_LENGTH = 12;

    public static Undo before(JsonNode update, JsonNode live) {
        return new Undo(
                hashOf(update),
                Arns.nameOf(live.path("TaskDefinition").asText()),
                live.path("DesiredCount").asInt());
    }

    /** The tag's value, whichever update wrote it. */
    public static Optional<Undo> of(Service service) {
        Matcher value = VALUE.matcher(UserTags.toMap(service.tags()).getOrDefault(SteadyTags.UNDO, ""));
        return value.matches()
                ? Optional.of(new Undo(value.group(1), value.group(2), Integer.parseInt(value.group(3))))
                : Optional.empty();
    }

    /** Whether an update to this task definition and count wrote it. */
    public boolean isFor(JsonNode update) {
        return updateHash.equals(hashOf(update));
    }

    /** This, with an unfinished update's values for what that one changed: what it left live is nothing to return to. */
    public Undo after(Undo earlier, LastUpdate unfinished) {
        return new Undo(
                updateHash,
                unfinished.hasSent(ServiceProperties.TASK_DEFINITION) ? earlier.taskDefinition : taskDefinition,
                unfinished.hasSent(ServiceProperties.DESIRED_COUNT) ? earlier.count : count);
    }

    public Undo withoutTaskDefinition() {
        return new Undo(updateHash, "", count);
    }

    /** A family name can be too long for a tag. Then only the count is kept. */
    public Map<String, String> toTag() {
        String value = "to=" + updateHash + " task=" + taskDefinition + " count=" + count;
        return value.length() <= SteadyTags.VALUE_LIMIT
                ? Map.of(SteadyTags.UNDO, value)
                : withoutTaskDefinition().toTag();
    }

    /** Puts back into the restored template what was live, for each of the two that the failed update sent. */
    public void applyTo(ObjectNode restored, JsonNode failedUpdate) {
        if (!taskDefinition.isEmpty() && !ServiceProperties.TASK_DEFINITION.isSameIn(failedUpdate, restored)) {
            restored.put("TaskDefinition", taskDefinition);
        }
        if (!ServiceProperties.DESIRED_COUNT.isSameIn(failedUpdate, restored)) {
            restored.put("DesiredCount", count);
        }
    }

    private static String hashOf(JsonNode update) {
        ObjectNode identity = Json.object();
        List.of(ServiceProperties.TASK_DEFINITION, ServiceProperties.DESIRED_COUNT)
                .forEach(property -> Json.put(identity, property.path(), property.valueIn(update)));
        return SteadyTags.configHash(identity).substring(0, HASH_LENGTH);
    }
}
