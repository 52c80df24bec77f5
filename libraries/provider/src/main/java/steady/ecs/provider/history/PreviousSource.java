package steady.ecs.provider.history;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import steady.ecs.provider.properties.Json;

/** Where a request's previous properties come from. After an import or a drift-aware change set, AWS does not say. */
public enum PreviousSource {
    TEMPLATE,
    /** A read, in a stack. It shows every default and all that others have set, which the template never asked to reset. */
    READ_IN_STACK,
    /** A read that Cloud Control has patched, so whatever the desired properties lack was removed on purpose. */
    READ_BY_CLOUD_CONTROL,
    IDENTIFIER_ALONE;

    /**
     * Tells the source by what the properties have.
     *
     * @param identifiers the members that name the resource
     * @param inEveryRead paths that each read has, one of them read-only
     */
    public static PreviousSource of(
            JsonNode previous, List<String> identifiers, List<String> inEveryRead, boolean inStack) {
        if (inEveryRead.stream().allMatch(path -> Json.has(previous, path))) {
            return inStack ? READ_IN_STACK : READ_BY_CLOUD_CONTROL;
        }
        return previous.propertyStream().allMatch(member -> identifiers.contains(member.getKey()))
                ? IDENTIFIER_ALONE
                : TEMPLATE;
    }
}
