package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Pages;

/** The cluster calls. */
@RequiredArgsConstructor
final class ClusterCalls {
    private static final List<String> ARGUMENTS = List.of(
            "settings",
            "configuration",
            "capacityProviders",
            "defaultCapacityProviderStrategy",
            "serviceConnectDefaults");

    private final AccountState state;
    private final Map<String, JsonNode> createArguments = new HashMap<>();

    static String checkedName(String kind, String name) {
        refuseIf(!name.matches("[\\w-]{1,255}"), kind + " must match ^[a-zA-Z0-9\\-_]{1,255}$, but was: " + name);
        return name;
    }

    /** If the name is in use, ECS returns the existing cluster and no error. */
    JsonNode create(ObjectNode request) {
        Cluster cluster = new Cluster(
                checkedName("Cluster name", request.path("clusterName").asText("default")));
        JsonNode arguments = Json.copy(request, Json.object(), ARGUMENTS).deepCopy();
        cluster.tags.add(request.path("tags"));
        ClusterSettings.apply(cluster, request);
        Optional<Cluster> existing = state.findCluster(cluster.name);
        if (existing.isPresent()) {
            refuseIf(
                    !arguments.isEmpty() && !arguments.equals(createArguments.get(cluster.name)),
                    "Arguments on this idempotent request are inconsistent with arguments used in previous request(s).");
            return reply(existing.get());
        }
        cluster.hasOnlyKnownProviders = !request.path("capacityProviders").isEmpty();
        if (cluster.hasOnlyKnownProviders
                || !request.path("defaultCapacityProviderStrategy").isEmpty()) {
            attach(cluster, request);
        }
        if (cluster.namespace.isPresent()) {
            attachNamespace(cluster);
        }
        cluster.status = hasOwnProviders(cluster) || cluster.namespace.isPresent() ? "PROVISIONING" : "ACTIVE";
        state.clusters.put(cluster.name, cluster);
        createArguments.put(cluster.name, arguments);
        return reply(cluster);
    }

    JsonNode describe(ObjectNode request) {
        List<String> asked =
                request.path("clusters").isEmpty() ? List.of("default") : Json.texts(request.get("clusters"));
        Function<String, Optional<ObjectNode>> find = name -> Optional.ofNullable(state.clusters.get(Arns.name(name)))
                .map(cluster -> EcsApi.keepIncluded(view(cluster), request));
        return EcsApi.describeEach(asked, 100, "clusters", Arns.ecs("cluster"), find);
    }

    JsonNode list(ObjectNode request) {
        Predicate<Cluster> listed = cluster -> !cluster.isInactive();
        return Pages.page(
                request, 100, state.clusters, listed, "clusterArns", cluster -> TextNode.valueOf(cluster.arn));
    }

    JsonNode update(ObjectNode request) {
        Cluster cluster = state.clusterOf(request);
        refuseIf(
                request.has("settings") && request.get("settings").isEmpty(),
                "Settings can only be modified, not removed. Required Settings: [containerInsights]");
        Optional<String> before = cluster.namespace;
        ClusterSettings.apply(cluster, request);
        if (!cluster.namespace.equals(before)
                || (request.has("serviceConnectDefaults") && cluster.attachments.namespaceFailed())) {
            attachNamespace(cluster);
        }
        return reply(cluster);
    }

    JsonNode putProviders(ObjectNode request) {
        Cluster cluster = state.clusterOf(request);
        if (!cluster.status.equals("ACTIVE")) {
            throw EcsMessages.clusterNotActive();
        }
        if (cluster.isBusy()) {
            throw EcsMessages.clusterBusy();
        }
        attach(cluster, request);
        return reply(cluster);
    }

    JsonNode delete(ObjectNode request) {
        Cluster cluster = state.clusterOf(request);
        if (cluster.isBusy()) {
            throw EcsMessages.clusterBusy();
        }
        refuseToDelete(cluster.liveServices().findAny().isPresent(), "Services", "Services are active.");
        refuseToDelete(cluster.counts.notStopped() > 0, "Tasks", "Tasks are active.");
        refuseToDelete(
                !cluster.instances.isEmpty(), "ContainerInstances", "Container Instances are active or draining.");
        refuseToDelete(
                !state.providers.scopedTo(cluster).isEmpty(),
                "CapacityProvider",
                "Cluster Scoped Capacity Providers are attached to the cluster.");
        if (hasOwnProviders(cluster)) {
            cluster.status = "DEPROVISIONING";
            state.clock.after(state.random.seconds(10, 25), () -> deactivate(cluster));
        } else {
            deactivate(cluster);
        }
        return reply(cluster);
    }

    private static void refuseToDelete(boolean blocked, String kind, String why) {
        if (blocked) {
            throw new ApiException(
                    "ClusterContains" + kind + "Exception", "The Cluster cannot be deleted while " + why);
        }
    }

    private static void deactivate(Cluster cluster) {
        cluster.status = "INACTIVE";
        cluster.providers = List.of();
        cluster.defaultStrategy = Json.textArray(List.of());
    }

    private void attach(Cluster cluster, JsonNode request) {
        List<String> providers = state.providers.attachable(cluster, request.path("capacityProviders"));
        JsonNode strategy = state.providers.strategy(
                request.path("defaultCapacityProviderStrategy"),
                name -> providers.contains(name)
                        || state.providers.scopedTo(cluster).contains(name));
        if (cluster.providers.stream().anyMatch(name -> !providers.contains(name) && isInUse(cluster, name))) {
            throw new ApiException(
                    "ResourceInUseException", "The specified capacity provider is in use and cannot be removed.");
        }
        cluster.providers = providers;
        cluster.defaultStrategy = strategy;
        boolean own = hasOwnProviders(cluster);
        // Fargate's providers have no attachment, so a failure is left for a namespace in the same request.
        boolean fails = (own || !request.has("serviceConnectDefaults")) && state.external.takeAttachmentFailure();
        settleAfter(
                own ? state.random.seconds(10, 25) : state.random.seconds(3, 8),
                cluster,
                cluster.attachments.beginProviders(fails));
    }

    private void attachNamespace(Cluster cluster) {
        if (cluster.namespace.isEmpty()) {
            cluster.attachments.beginNamespace(cluster.namespace, false).run();
            return;
        }
        Runnable end = cluster.attachments.beginNamespace(cluster.namespace, state.external.takeAttachmentFailure());
        settleAfter(state.random.seconds(20, 45), cluster, end);
    }

    private void settleAfter(long delay, Cluster cluster, Runnable endChange) {
        state.clock.after(delay, () -> {
            endChange.run();
            if (cluster.status.equals("PROVISIONING") && !cluster.isBusy()) {
                cluster.status = cluster.attachments.hasFailed() ? "FAILED" : "ACTIVE";
            }
        });
    }

    private static boolean isInUse(Cluster cluster, String provider) {
        return cluster.liveServices()
                        .flatMap(service -> service.deployments.stream())
                        .anyMatch(deployment -> deployment.settings.providers().contains(provider))
                || cluster.tasks.running.values().stream()
                        .anyMatch(task -> task.launch.provider().equals(Optional.of(provider)));
    }

    private static boolean hasOwnProviders(Cluster cluster) {
        return ownProviders(cluster).findAny().isPresent();
    }

    private static Stream<String> ownProviders(Cluster cluster) {
        return cluster.providers.stream().filter(name -> !CapacityProviders.isFargate(name));
    }

    private JsonNode reply(Cluster cluster) {
        return Json.object("cluster", view(cluster));
    }

    private ObjectNode view(Cluster cluster) {
        long activeServices = cluster.liveServices().filter(Service::isActive).count();
        ObjectNode view = Json.object()
                .put("clusterArn", cluster.arn)
                .put("clusterName", cluster.name)
                .put("status", cluster.status)
                .put("registeredContainerInstancesCount", cluster.instances.size())
                .put("runningTasksCount", cluster.counts.running())
                .put("pendingTasksCount", cluster.counts.pending())
                .put("activeServicesCount", activeServices);
        view.putArray("statistics");
        view.set("capacityProviders", Json.textArray(state.providers.on(cluster)));
        view.set("defaultCapacityProviderStrategy", cluster.defaultStrategy);
        view.set("tags", cluster.tags.view());
        String insights = cluster.containerInsights.orElse(state.external.containerInsights);
        view.set("settings", Json.nameAndValue("containerInsights", insights));
        if (!cluster.configuration.isEmpty()) {
            view.set("configuration", cluster.configuration);
        }
        cluster.namespace.ifPresent(
                arn -> view.putObject("serviceConnectDefaults").put("namespace", arn));
        cluster.attachments.status().ifPresent(status -> view.put("attachmentsStatus", status));
        return view.set("attachments", cluster.attachments.view(ownProviders(cluster)));
    }
}
