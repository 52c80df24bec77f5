package steady.ecs.provider.tags;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import software.amazon.awssdk.services.ecs.model.Tag;
import steady.ecs.provider.HandlerFailure;

/** The tags that a resource is created with: the user's, then as many of Steady's as fit. */
public final class CreationTags {
    private final Map<String, String> tags;

    /**
     * @param required Steady's tags that the user asked for
     * @param history the tags that record the template
     * @param refused whether a create with Steady's optional tags has been denied already
     */
    public CreationTags(
            TagRequest request, Map<String, String> required, Map<String, String> history, boolean refused) {
        tags = new TreeMap<>(UserTags.desired(request));
        tags.putAll(required);
        if (tags.size() > UserTags.LIMIT) {
            throw noRoomFor(required);
        }
        if (request.steadyTagsEnabled() && !refused) {
            SteadyTags.ofOperation(request, history).entrySet().stream()
                    .limit(UserTags.LIMIT - tags.size())
                    .forEach(tag -> tags.put(tag.getKey(), tag.getValue()));
        }
    }

    /** Whether a repeat of this create could recognise the resource by its tags. */
    public boolean identifyTheOperation() {
        return tags.containsKey(SteadyTags.REQUEST);
    }

    public List<Tag> toSdk() {
        return UserTags.toSdk(tags);
    }

    static HandlerFailure noRoomFor(Map<String, String> required) {
        return HandlerFailure.invalid("Tags: there is no room for " + String.join(", ", required.keySet())
                + " within ECS's limit of " + UserTags.LIMIT + ". Remove one tag.");
    }
}
