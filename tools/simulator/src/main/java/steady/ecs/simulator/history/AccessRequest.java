package steady.ecs.simulator.history;

import java.util.Map;

/**
 * One question that AWS puts to IAM about a call.
 *
 * @param resource an ARN, or * if the action takes none or the simulator does not work it out
 * @param context the values of condition keys
 */
public record AccessRequest(String action, String resource, Map<String, String> context) {
    public AccessRequest(String action, String resource) {
        this(action, resource, Map.of());
    }
}
