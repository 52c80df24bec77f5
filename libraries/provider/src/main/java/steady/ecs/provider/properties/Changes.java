package steady.ecs.provider.properties;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Which properties an update must send. A property that neither template declares is never among them. */
public final class Changes {
    /** Whether the template changed the property. Declaring it is a change even at its reset value, since ECS may have another. */
    public static boolean isEdited(Property property, JsonNode previous, JsonNode desired) {
        return property.isDeclaredIn(previous) ? !property.isSameIn(previous, desired) : property.isDeclaredIn(desired);
    }

    /** What a failed update changed and nobody has changed since, which is all that its rollback may undo. */
    public static List<Property> stillOurs(List<Property> all, JsonNode failed, JsonNode restored, JsonNode live) {
        return all.stream()
                .filter(property -> !property.valueIn(restored).isMissingNode())
                .filter(property -> !property.valueIn(failed).isMissingNode())
                .filter(property -> !property.isSameIn(failed, restored))
                .filter(property -> property.isLive(failed, live) && !isAlreadyBack(property, failed, restored, live))
                .toList();
    }

    /** A live value can fit both templates, as web:1 fits both web and web:1. */
    private static boolean isAlreadyBack(Property property, JsonNode failed, JsonNode restored, JsonNode live) {
        return property.isSameIn(restored, live) && !property.isSameIn(failed, live);
    }

    /** The values to send for these properties. */
    public static ObjectNode values(List<Property> changed, JsonNode template) {
        ObjectNode values = Json.object();
        changed.forEach(property -> Json.put(values, property.path(), property.valueIn(template)));
        return values;
    }

    /** Puts the template's spelling into the live properties wherever the two mean the same. */
    public static void copySpelling(List<Property> all, JsonNode template, ObjectNode live) {
        all.stream()
                .filter(property -> property.isDeclaredIn(template) && property.isLive(template, live))
                .forEach(property -> Json.put(live, property.path(), Json.at(template, property.path())));
    }
}
