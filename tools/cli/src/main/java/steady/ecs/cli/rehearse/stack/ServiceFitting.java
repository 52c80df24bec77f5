package steady.ecs.cli.rehearse.stack;

import static steady.ecs.cli.rehearse.stack.StandInFitting.texts;
import static steady.ecs.simulator.support.Json.at;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.core.model.PreDeployTasks;

/**
 * Fits stand-ins so that a service agrees with itself, its task definition and its cluster.
 *
 * @param definition missing unless the same template declares it, as is the cluster
 */
record ServiceFitting(JsonNode service, JsonNode definition, JsonNode cluster, StandInFitting fitting) {
    private static final List<String> FARGATE_PROVIDERS = List.of("FARGATE", "FARGATE_SPOT");

    void check() {
        boolean isDaemon = service.path("SchedulingStrategy").asText().equals("DAEMON");
        boolean hasNetwork = service.has("NetworkConfiguration");
        fitting.changeIf(!hasNetwork, definition.path("NetworkMode"), "bridge");
        boolean suitsFargate = hasNetwork
                && !isDaemon
                && at(service, "PlacementConstraints").isEmpty()
                && at(service, "PlacementStrategies").isEmpty()
                && (definition.isMissingNode() || TaskDefinitionFitting.suitsFargate(definition));
        fitting.changeIf(!suitsFargate, service.path("LaunchType"), "EC2");
        JsonNode publicAddress = service.at("/NetworkConfiguration/AwsvpcConfiguration/AssignPublicIp");
        fitting.changeIf(service.path("LaunchType").asText().equals("EC2"), publicAddress, "DISABLED");
        fitting.changeIf(
                suitsFargate && publicAddress.asText().equals("ENABLED"), service.path("LaunchType"), "FARGATE");
        fitting.changeIf(
                definition.isObject() && !definition.has("TaskRoleArn"), service.path("EnableExecuteCommand"), false);
        fitPercentages(isDaemon);
        fitProviders();
        fitContainers();
        fitPreDeployTask();
    }

    private void fitPreDeployTask() {
        JsonNode task = service.path("PreDeployTask");
        fitting.changeIf(true, task.path("TimeoutSeconds"), PreDeployTasks.DEFAULT_TIMEOUT.toSeconds());
        if (!task.has("TaskDefinition")) {
            List<JsonNode> essential = at(definition, "ContainerDefinitions").stream()
                    .filter(each -> each.path("Essential").asBoolean(true))
                    .map(each -> each.path("Name"))
                    .toList();
            fitting.match(essential, at(task, "ContainerName"));
        }
    }

    private void fitPercentages(boolean isDaemon) {
        JsonNode most = service.at("/DeploymentConfiguration/MaximumPercent");
        JsonNode least = service.at("/DeploymentConfiguration/MinimumHealthyPercent");
        fitting.changeIf(isDaemon, most, 100);
        boolean hasNoExtraTask = isDaemon || most.asInt(200) < 200;
        fitting.changeIf(hasNoExtraTask, least, 0);
        fitting.changeIf(isDaemon || most.asInt(200) <= 100, service.path("AvailabilityZoneRebalancing"), "DISABLED");
    }

    private void fitProviders() {
        List<JsonNode> used = at(service, "CapacityProviderStrategy.CapacityProvider");
        List<JsonNode> attached = at(cluster, "CapacityProviders");
        // A strategy cannot mix Fargate's providers with others.
        if (texts(used).stream().anyMatch(FARGATE_PROVIDERS::contains)) {
            fitting.match(FARGATE_PROVIDERS.stream().<JsonNode>map(Values::text).toList(), used);
        }
        fitting.match(attached, used);
        List<JsonNode> bases = at(service, "CapacityProviderStrategy.Base");
        long aboveZero = bases.stream().filter(base -> base.asInt() > 0).count();
        bases.forEach(base -> fitting.changeIf(aboveZero > 1, base, 0));
    }

    private void fitContainers() {
        List<JsonNode> containers = at(definition, "ContainerDefinitions");
        for (String property : List.of("LoadBalancers", "ServiceRegistries")) {
            for (JsonNode user : at(service, property)) {
                List<JsonNode> listening = containers.stream()
                        .filter(each ->
                                each.has("PortMappings") || each.path("Name").equals(user.path("ContainerName")))
                        .toList();
                fitting.match(listening.stream().map(each -> each.path("Name")).toList(), at(user, "ContainerName"));
                containers.stream()
                        .filter(each -> each.path("Name").equals(user.path("ContainerName")))
                        .forEach(each ->
                                fitting.match(at(each, "PortMappings.ContainerPort"), at(user, "ContainerPort")));
            }
        }
        fitting.match(
                at(definition, "ContainerDefinitions.PortMappings.Name"),
                at(service, "ServiceConnectConfiguration.Services.PortName"));
    }
}
