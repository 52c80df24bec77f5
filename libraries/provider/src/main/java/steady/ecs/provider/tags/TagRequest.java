package steady.ecs.provider.tags;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import lombok.With;

/**
 * What a request says about tags. In a rollback, the previous template is the one whose update failed.
 *
 * @param steadyTagsEnabled the type configuration's BookkeepingTags
 * @param requestDigest tells this operation from all others
 * @param ownerDigest tells this resource of this stack from all others
 */
public record TagRequest(
        JsonNode properties,
        Map<String, String> stackTags,
        @With JsonNode previousProperties,
        Map<String, String> previousStackTags,
        boolean isRollback,
        boolean steadyTagsEnabled,
        String requestDigest,
        String ownerDigest) {
    /** Whether the request repeats the previous template and tags, as the retry of a failed update can. */
    public boolean changesNothing() {
        return SteadyTags.configHash(properties).equals(SteadyTags.configHash(previousProperties))
                && UserTags.declaredIn(properties).equals(UserTags.declaredIn(previousProperties))
                && stackTags.equals(previousStackTags);
    }

    /** The request that undoes this one. */
    public TagRequest reversed() {
        return new TagRequest(
                previousProperties,
                previousStackTags,
                properties,
                stackTags,
                true,
                steadyTagsEnabled,
                requestDigest,
                ownerDigest);
    }
}
