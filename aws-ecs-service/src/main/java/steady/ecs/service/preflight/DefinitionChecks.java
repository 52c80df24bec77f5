package steady.ecs.service.preflight;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Compatibility;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import software.amazon.awssdk.services.ecs.model.NetworkMode;
import software.amazon.awssdk.services.ecs.model.PortMapping;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import software.amazon.awssdk.services.ecs.model.TaskDefinitionStatus;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.aws.CapacityProviders;
import steady.ecs.provider.properties.Json;

/**
 * Whether a task definition fits a service.
 *
 * @param service the properties that the service will have
 */
record DefinitionChecks(TaskDefinition definition, JsonNode service) {
    /** ECS keeps running a revision that was deregistered, but does not take one that is sent to it. */
    Stream<String> inactive() {
        boolean inactive = definition.status() == TaskDefinitionStatus.INACTIVE
                || definition.status() == TaskDefinitionStatus.DELETE_IN_PROGRESS;
        return findingIf(inactive, "Task definition " + name() + " is inactive. Use an active revision.");
    }

    Stream<String> misfits() {
        return Stream.of(Json.items(service.path("LoadBalancers")).flatMap(this::loadBalancer), network(), fargate())
                .flatMap(findings -> findings)
                .distinct();
    }

    private Stream<String> loadBalancer(JsonNode balancer) {
        String wanted = balancer.path("ContainerName").asText();
        Optional<ContainerDefinition> container = definition.containerDefinitions().stream()
                .filter(each -> wanted.equals(each.name()))
                .findFirst();
        if (container.isEmpty()) {
            List<String> names = definition.containerDefinitions().stream()
                    .map(ContainerDefinition::name)
                    .toList();
            return findingIf(
                    !wanted.isEmpty(),
                    "LoadBalancers names container \"" + wanted + "\", but task definition " + name() + " has only "
                            + String.join(", ", names) + ".");
        }
        int port = balancer.path("ContainerPort").asInt();
        return findingIf(
                port != 0 && container.get().portMappings().stream().noneMatch(mapping -> mayMap(mapping, port)),
                "LoadBalancers names port " + port + ", which container \"" + wanted + "\" of task definition " + name()
                        + " does not map.");
    }

    private static boolean mayMap(PortMapping mapping, int port) {
        return mapping.containerPort() == null || mapping.containerPort() == port;
    }

    private Stream<String> network() {
        boolean configured = Json.has(service, "NetworkConfiguration.AwsvpcConfiguration");
        if (definition.networkMode() == NetworkMode.AWSVPC) {
            return findingIf(
                    !configured,
                    "Task definition " + name() + " uses the awsvpc network mode, so the service needs a"
                            + " NetworkConfiguration.");
        }
        return findingIf(
                configured,
                "NetworkConfiguration is for the awsvpc network mode, which task definition " + name()
                        + " does not use.");
    }

    private Stream<String> fargate() {
        boolean onFargate = "FARGATE".equals(service.path("LaunchType").asText())
                || Json.items(service.path("CapacityProviderStrategy"))
                        .anyMatch(item -> CapacityProviders.isFargate(
                                item.path("CapacityProvider").asText()));
        boolean known = !definition.compatibilities().isEmpty();
        boolean compatible = definition.compatibilities().contains(Compatibility.FARGATE)
                || definition.requiresCompatibilities().contains(Compatibility.FARGATE);
        return findingIf(
                onFargate && known && !compatible,
                "Fargate cannot run task definition " + name() + ". It needs the awsvpc network mode and a task-level"
                        + " Cpu and Memory; RequiresCompatibilities: [FARGATE] makes ECS name anything else.");
    }

    String name() {
        return Arns.nameOf(definition.taskDefinitionArn());
    }

    private static Stream<String> findingIf(boolean found, String finding) {
        return found ? Stream.of(finding) : Stream.empty();
    }
}
