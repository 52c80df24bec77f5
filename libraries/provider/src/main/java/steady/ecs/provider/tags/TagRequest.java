package steady.ecs.provider.tags;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/**
 * What a request says about tags. In a rollback, the previous template is the one whose update failed.
 *
 * @param steadyTagsEnabled the type configuration's BookkeepingTags
 * @param requestDigest tells this operation from all others
 */
public record TagRequest(
        JsonNode properties,
        Map<String, String> stackTags,
        JsonNode previousProperties,
        Map<String, String> previousStackTags,
        boolean isRollback,
        boolean steadyTagsEnabled,
        String requestDigest) {}
