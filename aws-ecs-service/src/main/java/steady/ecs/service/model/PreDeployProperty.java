package steady.ecs.service.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.KeyValuePair;
import steady.ecs.core.model.PreDeployTasks;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.SdkMapping;

/** Reads PreDeployTask, and its defaults, from a service's properties. */
public record PreDeployProperty(JsonNode service) {
    public boolean isDeclared() {
        return ServiceProperties.PRE_DEPLOY_TASK.isDeclaredIn(service);
    }

    public String taskDefinition() {
        return member("TaskDefinition").asText(service.path("TaskDefinition").asText());
    }

    public Optional<String> containerName() {
        return Optional.of(member("ContainerName").asText()).filter(name -> !name.isEmpty());
    }

    public List<String> command() {
        return Json.texts(member("Command"));
    }

    public List<KeyValuePair> environment() {
        return member("Environment")
                .valueStream()
                .map(variable ->
                        SdkMapping.fill(KeyValuePair.builder(), variable).build())
                .toList();
    }

    public Duration timeout() {
        return Duration.ofSeconds(member("TimeoutSeconds").asLong(PreDeployTasks.DEFAULT_TIMEOUT.toSeconds()));
    }

    /** The same task, for the service that has these other properties. */
    public PreDeployProperty in(JsonNode otherService) {
        ObjectNode joined = otherService.deepCopy();
        String path = ServiceProperties.PRE_DEPLOY_TASK.path();
        Json.put(joined, path, service.path(path));
        return new PreDeployProperty(joined);
    }

    private JsonNode member(String name) {
        return service.path(ServiceProperties.PRE_DEPLOY_TASK.path()).path(name);
    }
}
