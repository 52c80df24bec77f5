package steady.ecs.service.predeploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import software.amazon.awssdk.services.ecs.model.ContainerOverride;
import software.amazon.awssdk.services.ecs.model.KeyValuePair;
import software.amazon.awssdk.services.ecs.model.NetworkMode;
import software.amazon.awssdk.services.ecs.model.RunTaskRequest;
import software.amazon.awssdk.services.ecs.model.Tag;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.PreDeployTasks;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.PropertyNormaliser;
import steady.ecs.provider.properties.SdkMapping;
import steady.ecs.service.model.PreDeployProperty;
import steady.ecs.service.model.ServiceProperties;
import steady.ecs.service.stored.PreDeployFacts;

/**
 * Builds the RunTask call of a pre-deploy task.
 *
 * @param task with the properties that the service is being given
 * @param definition empty if it may not be read
 */
public record RunTaskRequests(ServiceRef ref, PreDeployProperty task, Optional<TaskDefinition> definition) {
    /** Empty if the template names none and the task definition does not have exactly one that is essential. */
    public Optional<String> container() {
        List<String> essential = definition.stream()
                .flatMap(known -> known.containerDefinitions().stream())
                .filter(container -> !Boolean.FALSE.equals(container.essential()))
                .map(ContainerDefinition::name)
                .toList();
        return task.containerName()
                .or(() ->
                        essential.stream().filter(only -> essential.size() == 1).findFirst());
    }

    /**
     * The call for the present attempt.
     *
     * @param spotProviders the names of the capacity providers whose tasks can be taken back
     * @param serviceTags what the service's own tasks get under PropagateTags: SERVICE, which RunTask refuses
     */
    public RunTaskRequest build(PreDeployFacts facts, Set<String> spotProviders, List<Tag> serviceTags) {
        ObjectNode properties = Json.object();
        putCapacity(properties, spotProviders);
        putNetworkAndVolumes(properties);
        copy("EnableECSManagedTags", properties);
        String tagSource = task.service().path("PropagateTags").asText();
        if (tagSource.equals("TASK_DEFINITION")) {
            copy("PropagateTags", properties);
        }
        return SdkMapping.fill(RunTaskRequest.builder(), properties)
                .cluster(ref.cluster())
                .taskDefinition(task.taskDefinition())
                .clientToken(facts.clientToken())
                .startedBy(PreDeployTasks.startedBy(ref.name()))
                .group(PreDeployTasks.group(ref.name()))
                .overrides(overrides -> overrides.containerOverrides(override(facts)))
                .tags(tagSource.equals("SERVICE") && !serviceTags.isEmpty() ? serviceTags : null)
                .build();
    }

    private ContainerOverride override(PreDeployFacts facts) {
        List<KeyValuePair> environment = new ArrayList<>(task.environment());
        environment.add(variable(PreDeployTasks.RUN_VARIABLE, facts.run));
        environment.add(variable(
                PreDeployTasks.TIMEOUT_VARIABLE, String.valueOf(task.timeout().toSeconds())));
        return ContainerOverride.builder()
                .name(facts.container)
                .command(task.command().isEmpty() ? null : task.command())
                .environment(environment)
                .build();
    }

    private void putCapacity(ObjectNode properties, Set<String> spotProviders) {
        JsonNode service = task.service();
        boolean onFargate;
        if (ServiceProperties.hasStrategy(service)) {
            properties.set(ServiceProperties.STRATEGY.path(), strategyWithout(spotProviders));
            onFargate = ServiceProperties.providersOf(service).allMatch(Services::isFargateProvider);
        } else {
            copy("LaunchType", properties);
            onFargate = service.path("LaunchType").asText().equals("FARGATE");
        }
        (onFargate ? List.of("PlatformVersion") : List.of("PlacementConstraints", "PlacementStrategies"))
                .forEach(name -> copy(name, properties));
    }

    /** ECS refuses a strategy in which no provider has a weight, as when only Spot had one. */
    private JsonNode strategyWithout(Set<String> spotProviders) {
        JsonNode all = task.service().path(ServiceProperties.STRATEGY.path());
        ArrayNode others = all.deepCopy();
        others.removeIf(item ->
                spotProviders.contains(Arns.nameOf(item.path("CapacityProvider").asText())));
        if (others.valueStream().allMatch(item -> item.path("Weight").asInt() == 0)) {
            others.forEach(item -> ((ObjectNode) item).put("Weight", 1));
        }
        return others.isEmpty() ? all : others;
    }

    /** A task definition of the task's own may need fewer of them than the service's, and ECS refuses the rest. */
    private void putNetworkAndVolumes(ObjectNode properties) {
        if (definition.map(known -> known.networkMode() == NetworkMode.AWSVPC).orElse(true)) {
            copy(ServiceProperties.NETWORK.path(), properties);
        }
        for (JsonNode volume : task.service().path(ServiceProperties.VOLUMES.path())) {
            if (definition
                    .map(known -> configuresAtLaunch(known, volume.path("Name").asText()))
                    .orElse(true)) {
                JsonNode ofTask = volume.deepCopy();
                Json.at(ofTask, "ManagedEBSVolume.TagSpecifications")
                        .valueStream()
                        .filter(tags -> tags.path("PropagateTags").asText().equals("SERVICE"))
                        .forEach(tags -> ((ObjectNode) tags).remove("PropagateTags"));
                properties.withArrayProperty(ServiceProperties.VOLUMES.path()).add(ofTask);
            }
        }
    }

    private static boolean configuresAtLaunch(TaskDefinition definition, String volumeName) {
        return definition.volumes().stream()
                .anyMatch(
                        volume -> volumeName.equals(volume.name()) && Boolean.TRUE.equals(volume.configuredAtLaunch()));
    }

    private void copy(String name, ObjectNode properties) {
        JsonNode value = task.service().path(name);
        if (!PropertyNormaliser.isBlank(value)) {
            Json.put(properties, name, value);
        }
    }

    private static KeyValuePair variable(String name, String value) {
        return KeyValuePair.builder().name(name).value(value).build();
    }
}
