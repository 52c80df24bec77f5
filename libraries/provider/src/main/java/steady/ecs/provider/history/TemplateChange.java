package steady.ecs.provider.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import lombok.Getter;
import steady.ecs.provider.properties.Changes;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.UserTags;

/** What an update has to change, given the request's two sets of properties and the resource's history. */
public final class TemplateChange {
    public static final Property TAGS = Property.kept("Tags");

    @Getter
    private final ObjectNode previous;

    private final JsonNode desired;

    @Getter
    private final PreviousSource source;

    @Getter
    private final UpdateHistory history;

    private final BooleanSupplier lastUpdateFailed;

    /** @param lastUpdateFailed a look-up in the stack, which is asked only if the history leaves a doubt */
    public TemplateChange(
            JsonNode previous,
            JsonNode desired,
            PreviousSource source,
            UpdateHistory history,
            BooleanSupplier lastUpdateFailed) {
        this.previous = declaredPartOf(previous, desired, source, history);
        this.desired = desired;
        this.source = source;
        this.history = history;
        this.lastUpdateFailed = lastUpdateFailed;
    }

    /** The properties that the template changed, and those that an earlier update may have left at another value. */
    public List<Property> toApply(List<Property> all, JsonNode target) {
        return all.stream()
                .filter(property -> !property.valueIn(target).isMissingNode())
                .filter(property -> Changes.isEdited(property, previous, target) || isOwedFromEarlier(property))
                .toList();
    }

    /** Whether an earlier update failed to apply the property, or changed it and was not rolled back. */
    public boolean isOwedFromEarlier(Property property) {
        if (!history.isKept()) {
            return property.isDeclaredIn(desired) && followsFailedUpdate();
        }
        // An imported template can omit a property too, so only a failed update shows that the omission is a removal.
        return history.wasLeftUnfinished(property)
                || (history.wasNeverApplied(property, previous, desired)
                        && (property.isDeclaredIn(desired) || followsFailedUpdate()));
    }

    /** Whether the stack's events show that the last update failed, and was not rolled back. */
    public boolean followsFailedUpdate() {
        return lastUpdateFailed.getAsBoolean();
    }

    /** Says which declared properties the update leaves alone although ECS has another value, if there are any. */
    public Optional<String> describeDrift(List<Property> readable, JsonNode live) {
        List<Property> applied = toApply(readable, desired);
        String paths = readable.stream()
                .filter(property -> property.isDeclaredIn(desired) && !applied.contains(property))
                .filter(property -> !property.isLive(desired, live))
                .map(Property::path)
                .collect(Collectors.joining(", "));
        return paths.isEmpty()
                ? Optional.empty()
                : Optional.of("Left as ECS has them, since the template did not change them: " + paths);
    }

    /** The previous properties, less whatever a read shows that no template declared. */
    public static ObjectNode declaredPartOf(
            JsonNode previous, JsonNode desired, PreviousSource source, UpdateHistory history) {
        ObjectNode declared = previous.deepCopy();
        if (source != PreviousSource.READ_IN_STACK) {
            return declared;
        }
        history.tracked().stream()
                .filter(property -> !property.isDeclaredIn(desired) && !history.wasDeclared(property))
                .filter(property -> !history.wasLeftUnfinished(property))
                .forEach(property -> Json.put(declared, property.path(), MissingNode.getInstance()));
        if (!history.wasDeclared(TAGS) || history.wasAppliedAsIn(desired, TAGS)) {
            // The template has removed no tag, so the other keys are someone else's.
            Set<String> keys = UserTags.declaredIn(desired).keySet();
            declared.withArrayProperty(TAGS.path())
                    .removeIf(tag -> !keys.contains(tag.path("Key").asText()));
        }
        return declared;
    }
}
