package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** Services, deployments, task sets and revisions as ECS shows them. Each shows a different part of the settings. */
final class ServiceViews {
    private static final String SERVICE_LINKED_ROLE =
            Arns.role("aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS");
    private static final String GRACE = "healthCheckGracePeriodSeconds";
    private static final String BREAKER = "deploymentCircuitBreaker";
    private static final List<String> ON_DEPLOYMENT =
            List.of("serviceConnectConfiguration", "volumeConfigurations", "vpcLatticeConfigurations");
    private static final List<String> ONLY_ON_REVISION = List.of("gatewayConnectors", "monitoring");
    private static final List<String> LAUNCH =
            List.of("taskDefinition", "launchType", "capacityProviderStrategy", "networkConfiguration");

    static ObjectNode service(Service service, long now) {
        ServiceSettings settings = service.settings;
        ObjectNode view = Json.object()
                .put("serviceArn", service.arn)
                .put("serviceName", service.name)
                .put("clusterArn", service.cluster.arn)
                .put("status", service.status.name())
                .put("desiredCount", service.desired)
                .put("runningCount", service.sum(deployment -> deployment.counts.running()))
                .put("pendingCount", service.sum(deployment -> deployment.counts.pending()))
                .put("createdBy", Arns.role("deployer"));
        putSettings(view, settings);
        Json.putTime(view, "createdAt", service.createdAt);
        view.set("events", service.events.view());
        view.set("tags", service.tags.view());
        if (service.showsTaskSets) {
            if (!service.isActive()) {
                view.putArray("deployments");
            }
            return view.set("taskSets", Json.array(service.deployments.stream().map(taskSet -> taskSet(taskSet, now))));
        }
        service.rollouts.stream()
                .filter(rollout -> rollout.isVisible(now))
                .reduce((earlier, later) -> later)
                .ifPresent(rollout -> view.put("currentServiceDeployment", rollout.arn));
        view.set(
                "currentServiceRevisions",
                Json.array(service.deployments.stream().map(ServiceViews::revisionSummary)));
        return view.set("deployments", Json.array(service.deployments.stream().map(ServiceViews::deployment)));
    }

    private static void putSettings(ObjectNode view, ServiceSettings settings) {
        if (settings.isBalanced() || settings.has("networkConfiguration") || settings.has("serviceRegistries")) {
            view.put("roleArn", SERVICE_LINKED_ROLE);
        }
        view.setAll(settings.json());
        view.remove(ON_DEPLOYMENT).remove(ONLY_ON_REVISION);
        if (!settings.isBalanced() && settings.get(GRACE).asInt() == 0) {
            view.remove(GRACE);
        }
        if (settings.usesTaskSets()
                && !settings.configuration().path(BREAKER).path("enable").asBoolean()) {
            view.set(
                    "deploymentConfiguration",
                    settings.configuration().<ObjectNode>deepCopy().without(BREAKER));
        }
        if (settings.onFargate()) {
            view.put("platformFamily", "Linux");
        }
        if (settings.controller().equals("CODE_DEPLOY")) {
            platform(view, settings);
        }
    }

    static ObjectNode taskSet(Deployment taskSet, long now) {
        Service service = taskSet.service;
        // Until the scheduler has seen a new count, the task set still shows the old one, and as steady.
        int count = taskSet.scheduledCount.orElse(0);
        boolean steady = service.isActive() && taskSet.scheduledCount.isPresent() && taskSet.isSteadyAt(count);
        ObjectNode view = Json.copy(taskSet.settings.json(), common(taskSet), "loadBalancers", "serviceRegistries")
                .put("taskSetArn", Arns.ecs("task-set", service.cluster.name, service.name, taskSet.id))
                .put("serviceArn", service.arn)
                .put("clusterArn", service.cluster.arn)
                .put("status", taskSet.isPrimary() ? "PRIMARY" : "ACTIVE")
                .put("computedDesiredCount", count)
                .put("stabilityStatus", steady ? "STEADY_STATE" : "STABILIZING");
        view.putArray("tags");
        view.putObject("scale").put("value", taskSet.scale).put("unit", "PERCENT");
        Json.putTime(view, "stabilityStatusAt", service.steadySince == 0 ? now : service.steadySince);
        return view;
    }

    static ObjectNode revisionSummary(Deployment deployment) {
        return Json.object()
                .put("arn", deployment.revisionArn())
                .put("requestedTaskCount", deployment.desired())
                .put("runningTaskCount", deployment.counts.running())
                .put("pendingTaskCount", deployment.counts.pending());
    }

    static ObjectNode revision(Deployment deployment) {
        ObjectNode view = deployment.settings.revision();
        view.put("serviceRevisionArn", deployment.revisionArn())
                .put("serviceArn", deployment.service.arn)
                .put("clusterArn", deployment.service.cluster.arn)
                .put("guardDutyEnabled", false);
        platform(view, deployment.settings);
        Json.putTime(view, "createdAt", deployment.createdAt);
        return view.set(
                "containerImages", Json.array(deployment.definition.containers().map(ServiceViews::image)));
    }

    private static JsonNode image(ContainerDefinition container) {
        return Json.object().put("containerName", container.name()).put("image", container.image());
    }

    static void platform(ObjectNode view, ServiceSettings settings) {
        if (settings.onFargate()) {
            view.put("platformVersion", settings.resolvedPlatformVersion()).put("platformFamily", "Linux");
        }
    }

    private static ObjectNode deployment(Deployment deployment) {
        String older = deployment.live.isEmpty() ? "DRAINING" : "ACTIVE";
        List<String> present =
                ON_DEPLOYMENT.stream().filter(deployment.settings::has).toList();
        ObjectNode view = Json.copy(deployment.settings.json(), common(deployment), present)
                .put("status", deployment.isPrimary() ? "PRIMARY" : older)
                .put("desiredCount", deployment.scheduledCount.isPresent() ? deployment.desired() : 0)
                .put("failedTasks", deployment.failedTasks);
        if (!deployment.service.settings.hasClassicBalancer()) {
            view.put("rolloutState", deployment.state.name()).put("rolloutStateReason", deployment.reason);
        }
        return view;
    }

    private static ObjectNode common(Deployment deployment) {
        ObjectNode view = Json.copy(deployment.settings.json(), Json.object(), LAUNCH)
                .put("id", deployment.id)
                .put("runningCount", deployment.counts.running())
                .put("pendingCount", deployment.counts.pending());
        platform(view, deployment.settings);
        Json.putTime(view, "createdAt", deployment.createdAt);
        Json.putTime(view, "updatedAt", deployment.updatedAt);
        return view;
    }
}
