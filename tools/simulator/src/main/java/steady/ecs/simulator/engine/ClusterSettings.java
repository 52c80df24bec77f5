package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** How CreateCluster and UpdateCluster change a cluster's settings, configuration and default namespace. */
final class ClusterSettings {
    private static final String EXEC = "executeCommandConfiguration";
    private static final String STORAGE = "managedStorageConfiguration";
    private static final String FARGATE_KEY = "fargateEphemeralStorageKmsKeyId";
    private static final JsonNode LOG_DEFAULTS =
            Json.object().put("cloudWatchEncryptionEnabled", false).put("s3EncryptionEnabled", false);

    /** Applies the members that are present: all of them, or none if one is refused. */
    static void apply(Cluster cluster, JsonNode request) {
        Optional<String> insights = request.path("settings")
                .valueStream()
                .map(setting -> insightsValue(Json.string(setting, "value")))
                .reduce((first, last) -> last);
        cluster.configuration = merged(cluster.configuration, request.path("configuration"));
        cluster.containerInsights = insights.or(() -> cluster.containerInsights);
        if (request.has("serviceConnectDefaults")) {
            cluster.namespace = Json.text(request.get("serviceConnectDefaults"), "namespace")
                    .map(Arns::namespace);
        }
    }

    static String insightsValue(String value) {
        refuseIf(
                !List.of("enabled", "enhanced", "disabled").contains(value),
                "Invalid setting 'value'. Must be one of: enabled, enhanced, disabled");
        return value;
    }

    /** A block that is left out stays as it was, and an empty string clears a key. */
    private static ObjectNode merged(ObjectNode live, JsonNode sent) {
        ObjectNode merged = live.deepCopy();
        if (sent.get(EXEC) instanceof ObjectNode exec) {
            Json.defaults(exec, Json.object().put("logging", "DEFAULT"));
            refuseIf(
                    Json.string(exec, "logging").equals("OVERRIDE")
                            && exec.path("logConfiguration").isEmpty(),
                    "You must provide a log configuration when logging is set to OVERRIDE.");
            Json.objectsAt(exec, "logConfiguration").forEach(log -> Json.defaults(log, LOG_DEFAULTS));
            merged.set(EXEC, withoutBlanks(exec));
        }
        if (sent.get(STORAGE) instanceof ObjectNode keys) {
            ObjectNode storage =
                    withoutBlanks(merged.withObjectProperty(STORAGE).setAll(keys));
            Json.text(storage, FARGATE_KEY)
                    .filter(key -> !Arns.isArn(key))
                    .ifPresent(key -> storage.put(FARGATE_KEY, Arns.of("kms", "key/" + key)));
            if (storage.isEmpty()) {
                merged.remove(STORAGE);
            }
        }
        return merged;
    }

    private static ObjectNode withoutBlanks(ObjectNode block) {
        block.properties()
                .removeIf(member -> member.getValue().isTextual()
                        && member.getValue().asText().isEmpty());
        return block;
    }
}
