package steady.ecs.cli.rehearse;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.Symptom;
import steady.ecs.simulator.scenario.SurroundingsFault;
import steady.ecs.simulator.scenario.SurroundingsFault.Capacity;
import steady.ecs.simulator.scenario.SurroundingsFault.Destination;
import steady.ecs.simulator.scenario.SurroundingsFault.Missing;
import steady.ecs.simulator.scenario.SurroundingsFault.NetworkError;
import steady.ecs.simulator.scenario.SurroundingsFault.RoleNotAssumable;
import steady.ecs.simulator.scenario.SurroundingsFault.Targets;
import steady.ecs.simulator.scenario.SurroundingsFault.Unreachable;

/**
 * The simulator's fault for each symptom that a check predicts for one task definition.
 *
 * @param registeredValues what ECS was given for each value, by the way in which a symptom writes it
 * @param taskRole as a symptom writes it, or empty if it is the execution role too
 */
record SymptomFaults(Map<String, String> registeredValues, String taskRole) {
    static SymptomFaults of(Value declared, JsonNode registered) {
        Map<String, String> values = new HashMap<>();
        pair(declared, registered, values);
        String taskRole = declared.get("TaskRoleArn").toString();
        return new SymptomFaults(
                values, taskRole.equals(declared.get("ExecutionRoleArn").toString()) ? "" : taskRole);
    }

    private static void pair(Value declared, JsonNode registered, Map<String, String> values) {
        if (registered.isTextual()) {
            values.putIfAbsent(declared.toString(), registered.asText());
        } else if (registered.isObject()) {
            registered.forEachEntry((name, member) -> pair(declared.get(name), member, values));
        } else if (registered.isArray() && registered.size() == declared.items().size()) {
            for (int i = 0; i < registered.size(); i++) {
                pair(declared.items().get(i), registered.get(i), values);
            }
        }
    }

    /** Empty for a symptom that fails no task. */
    Optional<SurroundingsFault> faultOf(Symptom symptom) {
        Optional<String> subject =
                Optional.of(symptom.subject()).filter(name -> !name.isEmpty()).map(registeredValues::get);
        boolean isTaskRole = !taskRole.isEmpty() && symptom.subject().equals(taskRole);
        return Optional.ofNullable(
                switch (symptom.kind()) {
                    case ECR_API_UNREACHABLE -> timesOut(Destination.ECR_API, subject);
                    case REGISTRY_UNREACHABLE -> timesOut(Destination.REGISTRY, subject);
                    case LAYERS_UNREACHABLE -> timesOut(Destination.IMAGE_LAYERS, subject);
                    case LOGS_UNREACHABLE -> timesOut(Destination.LOGS, subject);
                    case SECRETS_MANAGER_UNREACHABLE -> timesOut(Destination.SECRETS_MANAGER, subject);
                    case PARAMETER_STORE_UNREACHABLE -> timesOut(Destination.SSM, subject);
                    case ENV_FILE_UNREACHABLE -> timesOut(Destination.ENVIRONMENT_FILES, subject);
                    case EFS_UNREACHABLE -> timesOut(Destination.EFS, subject);
                    case EFS_NAME_UNRESOLVED ->
                        new Unreachable(Destination.EFS, NetworkError.NAME_NOT_RESOLVED, subject);
                    case ACTION_DENIED ->
                        SurroundingsFault.Action.named(symptom.action())
                                .map(action -> new SurroundingsFault.Denied(action, subject))
                                .orElse(null);
                    case ROLE_NOT_ASSUMABLE ->
                        isTaskRole ? RoleNotAssumable.TASK_ROLE : RoleNotAssumable.EXECUTION_ROLE;
                    case LOG_GROUP_MISSING -> Missing.LOG_GROUP;
                    case SECRET_MISSING -> new SurroundingsFault.SecretNotFound(subject);
                    case HEALTH_CHECK_TIMES_OUT -> Targets.HEALTH_CHECKS_TIME_OUT;
                    case HEALTH_CHECK_FAILS -> Targets.HEALTH_CHECKS_FAIL;
                    case ZONE_NOT_ENABLED -> Targets.ZONE_NOT_ENABLED;
                    case TARGETS_NOT_REGISTERED -> Targets.CANNOT_BE_REGISTERED;
                    case TARGET_GROUP_NOT_ASSOCIATED -> null;
                    case NO_INSTANCES -> Capacity.NO_INSTANCES;
                    case INSUFFICIENT_MEMORY -> Capacity.INSUFFICIENT_MEMORY;
                    case INSUFFICIENT_CPU -> Capacity.INSUFFICIENT_CPU;
                    case PORT_IN_USE -> Capacity.PORT_IN_USE;
                    case NO_NETWORK_INTERFACE -> Capacity.NO_NETWORK_INTERFACE;
                    case ATTRIBUTE_MISSING -> Capacity.MISSING_ATTRIBUTE;
                });
    }

    private static SurroundingsFault timesOut(Destination destination, Optional<String> subject) {
        return new Unreachable(destination, NetworkError.TIMEOUT, subject);
    }
}
