package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Pages;

/** The service calls. */
final class ServiceCalls {
    private final AccountState state;
    private final ServiceSettingsResolver resolver;
    private final ServiceRules rules;

    ServiceCalls(AccountState state) {
        this.state = state;
        this.resolver = new ServiceSettingsResolver(state);
        this.rules = new ServiceRules(state);
    }

    JsonNode create(ObjectNode request) {
        String name = ClusterCalls.checkedName("Service name", Json.string(request, "serviceName"));
        refuseIf(
                !Json.string(request, "clientToken").matches("[!-~]{0,36}"),
                "clientToken must be at most 36 ASCII characters in the range 33-126.");
        Cluster cluster = clusterToCreateIn(request);
        Optional<Service> existing = cluster.findService(name).filter(service -> !service.isInactive());
        if (existing.isPresent()) {
            return reply(repeated(existing.get(), request));
        }
        ServiceSettings settings = resolver.created(cluster, request);
        rules.checkCreate(settings, request);
        Service service =
                new Service(cluster, state.external.serviceArn(cluster, name), request, settings, state.now());
        refuseIf(
                service.hasShortArn() && !request.path("tags").isEmpty(),
                "The new ARN and resource ID format must be enabled to add tags to the service. Opt in to the new format and try again.");
        service.tags.add(request.path("tags"));
        service.desired = request.path("desiredCount").asInt();
        state.clusters.put(cluster.name, cluster);
        cluster.services.put(name, service);
        state.history.services.add(service);
        if (!settings.controller().equals("EXTERNAL")) {
            state.rollouts.deploy(service);
        }
        state.scheduler.wake(service);
        return reply(service);
    }

    JsonNode update(ObjectNode request) {
        Service service = state.serviceOf(request);
        service.requireActive();
        ControllerRules.checkMembers(service, request);
        ServiceSettings before = service.settings;
        ServiceSettings after = resolver.updated(service, request);
        rules.checkUpdate(service, after, request);
        service.settings = after;
        if (request.has("desiredCount") && request.get("desiredCount").asInt() != service.desired) {
            service.desired = request.get("desiredCount").asInt();
            service.steadySince = 0;
            service.primary.ifPresent(primary -> primary.updatedAt = state.now());
        }
        if (after.usesTaskSets() != before.usesTaskSets()) {
            changeController(service);
        }
        if (request.path("forceNewDeployment").asBoolean() || !after.revision().equals(before.revision())) {
            state.rollouts.deploy(service);
        }
        state.scheduler.wake(service);
        return replyWithoutTags(service);
    }

    JsonNode delete(ObjectNode request) {
        Service service = state.serviceOf(request);
        if (service.isActive()) {
            boolean needsForce = service.desired > 0 && !service.settings.isDaemon();
            refuseIf(
                    needsForce && !request.path("force").asBoolean(),
                    "The service cannot be stopped while it is scaled above 0.");
            service.status = Service.Status.DRAINING;
            service.desired = 0;
            service.steadySince = 0;
            state.rollouts.abandon(service, "The service was deleted.");
            service.rollouts.clear();
            state.scheduler.wake(service);
        }
        return replyWithoutTags(service);
    }

    JsonNode describe(ObjectNode request) {
        Cluster cluster = clusterOrAssumed(request);
        List<String> asked = Json.texts(request.path("services"));
        return EcsApi.describeEach(
                asked,
                10,
                "services",
                Arns.ecs("service", cluster.name),
                name -> cluster.findService(name)
                        .map(service -> EcsApi.keepIncluded(ServiceViews.service(service, state.now()), request)));
    }

    JsonNode list(ObjectNode request) {
        Predicate<Service> listed = service -> service.isActive()
                && Stream.of("launchType", "schedulingStrategy")
                        .allMatch(filter ->
                                !request.has(filter) || request.get(filter).equals(service.settings.get(filter)));
        Cluster cluster = state.clusterOf(request);
        return Pages.page(
                request, 10, cluster.services, listed, "serviceArns", service -> TextNode.valueOf(service.arn));
    }

    private Cluster clusterToCreateIn(JsonNode request) {
        Cluster cluster = clusterOrAssumed(request);
        if (!cluster.status.equals("ACTIVE")) {
            throw EcsMessages.clusterNotActive();
        }
        return cluster;
    }

    /** An assumed cluster is empty, and is stored only when its first service is created. */
    private Cluster clusterOrAssumed(JsonNode request) {
        String name = AccountState.clusterName(request);
        return state.external.assumed
                ? state.findCluster(name).orElseGet(() -> new Cluster(ClusterCalls.checkedName("Cluster name", name)))
                : state.cluster(name);
    }

    private static Service repeated(Service existing, JsonNode request) {
        refuseIf(existing.status == Service.Status.DRAINING, "Unable to Start a service that is still Draining.");
        if (!request.has("clientToken") || !request.equals(existing.createRequest)) {
            throw EcsMessages.notIdempotent();
        }
        return existing;
    }

    /** The running tasks stay when the controller changes. */
    private void changeController(Service service) {
        service.showsTaskSets = false;
        service.lastCompleted = service.primary;
        service.primary.ifPresent(primary -> primary.complete(state.now()));
        if (service.settings.usesTaskSets()) {
            service.older().forEach(old -> old.scale = 0);
        }
    }

    private JsonNode reply(Service service) {
        return Json.object("service", ServiceViews.service(service, state.now()));
    }

    private JsonNode replyWithoutTags(Service service) {
        return Json.object("service", ServiceViews.service(service, state.now()).without("tags"));
    }
}
