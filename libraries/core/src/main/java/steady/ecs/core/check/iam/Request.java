package steady.ecs.core.check.iam;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import steady.ecs.core.check.fact.Text;

/**
 * An action on a resource.
 *
 * @param context the values of condition keys, whose case is ignored. Empty text stands for a key that the request
 *     certainly lacks. A key that is not in the map is unknown.
 */
public record Request(String action, Text resource, Map<String, Text> context) {
    public Request {
        resource = Arns.withoutPartition(resource);
    }

    public Request(String action, Text resource) {
        this(action, resource, Map.of());
    }

    /** The action's prefix, such as {@code s3}. */
    String service() {
        return action.split(":", 2)[0];
    }

    Optional<Text> valueOf(String key) {
        return context.entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(key))
                .map(entry -> Arns.withoutPartition(entry.getValue()))
                .findFirst();
    }

    /** A copy with the keys that it does not have yet. */
    Request withDefaults(Map<String, Text> defaults) {
        Map<String, Text> all = new LinkedHashMap<>(context);
        defaults.forEach(all::putIfAbsent);
        return new Request(action, resource, all);
    }
}
