package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Pages;

/** Capacity providers, and the rules for strategies over them. */
final class CapacityProviders {
    private static final List<String> FARGATE = List.of("FARGATE", "FARGATE_SPOT");
    private static final JsonNode ITEM_DEFAULTS = Json.object().put("weight", 0).put("base", 0);

    private final AccountState state;
    private final NavigableMap<String, ObjectNode> all = new TreeMap<>();

    CapacityProviders(AccountState state) {
        this.state = state;
        FARGATE.forEach(name -> all.put(name, provider(name, name)));
    }

    static boolean isFargate(String name) {
        return FARGATE.contains(name);
    }

    static List<String> names(JsonNode strategy) {
        return strategy.valueStream()
                .map(item -> Json.string(item, "capacityProvider"))
                .toList();
    }

    JsonNode create(ObjectNode request) {
        String name = Json.string(request, "name");
        refuseIf(
                !name.matches("(?i)(?!aws|ecs|fargate)[\\w-]{1,255}"),
                "The specified capacity provider name is invalid. Up to 255 characters are allowed, including letters (upper and lowercase), numbers, underscores, and hyphens. The name cannot be prefixed with \"aws\", \"ecs\", or \"fargate\".");
        if (all.containsKey(name)) {
            throw ApiException.client(
                    "The specified capacity provider already exists. To change the configuration of an existing capacity provider, update the capacity provider.");
        }
        boolean managedInstances = request.has("managedInstancesProvider");
        refuseIf(
                managedInstances == request.has("autoScalingGroupProvider"),
                "Specify either an Auto Scaling group provider or a Managed Instances provider.");
        ObjectNode provider = provider(name, managedInstances ? "MANAGED_INSTANCES" : "EC2_AUTOSCALING");
        Json.copy(request, provider, "autoScalingGroupProvider", "managedInstancesProvider");
        if (managedInstances) {
            provider.put("cluster", state.clusterOf(request).name);
        }
        all.put(name, provider);
        return Json.object("capacityProvider", provider);
    }

    JsonNode delete(ObjectNode request) {
        String name = Arns.name(Json.string(request, "capacityProvider"));
        refuseIf(
                !all.containsKey(name) || isFargate(name),
                "The specified capacity provider does not exist. Specify a valid name or ARN and try again.");
        boolean used = state.services()
                .anyMatch(service -> service.settings.providers().contains(name));
        refuseIf(used || attachedTo(name).isPresent(), "The capacity provider cannot be deleted because it is in use.");
        return Json.object("capacityProvider", all.remove(name).deepCopy().put("status", "INACTIVE"));
    }

    JsonNode describe(ObjectNode request) {
        List<String> asked = Json.texts(request.path("capacityProviders"));
        if (!asked.isEmpty()) {
            String prefix = Arns.ecs("capacity-provider");
            return EcsApi.describeEach(asked, 100, "capacityProviders", prefix, name -> find(Arns.name(name)));
        }
        Predicate<String> wanted = request.has("cluster") ? on(state.clusterOf(request))::contains : name -> true;
        Predicate<ObjectNode> listed = provider -> wanted.test(Json.string(provider, "name"));
        return Pages.page(request, 10, all, listed, "capacityProviders", provider -> provider);
    }

    /** A cluster's providers: those put there, and Managed Instances providers, which attach themselves. */
    List<String> on(Cluster cluster) {
        return Stream.concat(cluster.providers.stream(), scopedTo(cluster).stream())
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    List<String> scopedTo(Cluster cluster) {
        return all.keySet().stream()
                .filter(name -> all.get(name).path("cluster").asText().equals(cluster.name))
                .toList();
    }

    boolean scalesItself(String name) {
        JsonNode provider = all.getOrDefault(name, Json.object());
        JsonNode scaling = provider.at("/autoScalingGroupProvider/managedScaling/status");
        return provider.has("managedInstancesProvider") || scaling.asText().equals("ENABLED");
    }

    /** Checks the providers that a cluster is to have, and gives their names. */
    List<String> attachable(Cluster cluster, JsonNode requested) {
        List<String> names =
                Json.texts(requested).stream().map(Arns::name).distinct().toList();
        for (String name : names) {
            if (find(name).isEmpty()) {
                throw EcsMessages.providerNotActive(name);
            }
            boolean attachedElsewhere = attachedTo(name).orElse(cluster) != cluster;
            refuseIf(
                    !isFargate(name) && !state.external.assumed && attachedElsewhere,
                    "The specified capacity provider '" + name + "' is already associated with another cluster.");
        }
        return names.stream().filter(name -> !scopedTo(cluster).contains(name)).toList();
    }

    /** Checks a strategy and gives it as ECS shows it. */
    JsonNode strategy(JsonNode requested, Predicate<String> onCluster) {
        ObjectNode holder =
                Json.object("items", Json.array(requested.valueStream().map(JsonNode::deepCopy)));
        for (ObjectNode item : Json.objectsAt(holder, "items")) {
            item.put("capacityProvider", Arns.name(Json.string(item, "capacityProvider")));
            Json.defaults(item, ITEM_DEFAULTS);
        }
        Json.reorder(holder, "items");
        JsonNode strategy = holder.get("items");
        List<String> names = names(strategy);
        refuseIf(names.size() > 20, "A capacity provider strategy can have at most 20 capacity providers.");
        refuseIf(
                Set.copyOf(names).size() < names.size(),
                "There are duplicate capacity providers in the capacity provider strategy.");
        refuseIf(
                countAboveZero(strategy, "base") > 1,
                "Only one capacity provider in a capacity provider strategy can have a base defined.");
        refuseIf(
                !names.stream().allMatch(onCluster),
                "The specified capacity provider strategy cannot contain a capacity provider that is not associated with the cluster. Associate the capacity provider with the cluster or specify a valid capacity provider and try again.");
        refuseIf(
                names.stream().map(CapacityProviders::isFargate).distinct().count() > 1,
                "A capacity provider strategy cannot contain a mix of Fargate and Auto Scaling group capacity providers.");
        return strategy;
    }

    /** Checks a strategy that tasks of this definition are to be launched by. */
    JsonNode launchStrategy(Cluster cluster, JsonNode requested, String taskDefinition) {
        // A Managed Instances provider attaches itself, so one that is only assumed is in no cluster's list.
        boolean forManagedInstances = state.definitions
                .find(taskDefinition)
                .filter(definition -> Json.texts(definition.json.path("requiresCompatibilities"))
                        .contains("MANAGED_INSTANCES"))
                .isPresent();
        boolean assumed = state.external.assumed && (!cluster.hasOnlyKnownProviders || forManagedInstances);
        Predicate<String> exists = name -> find(name).isPresent();
        JsonNode strategy = strategy(requested, assumed ? exists : on(cluster)::contains);
        refuseIf(
                strategy.size() > 1 && countAboveZero(strategy, "weight") == 0,
                "There are no capacity providers in the capacity provider strategy with a weight value greater than zero. At least one capacity provider must have a weight value greater than zero.");
        return strategy;
    }

    /** The provider for the next task: the base first, then whichever is furthest below its weight. */
    static Optional<String> pick(JsonNode strategy, Map<String, Integer> tasks) {
        Function<JsonNode, Integer> aboveBase = item -> tasks.getOrDefault(Json.string(item, "capacityProvider"), 0)
                - item.path("base").asInt();
        return strategy.valueStream()
                .filter(item -> aboveBase.apply(item) < 0)
                .findFirst()
                .or(() -> strategy.valueStream()
                        .min(Comparator.comparingDouble(item -> (aboveBase.apply(item) + 1)
                                / item.path("weight").asDouble())))
                .map(item -> Json.string(item, "capacityProvider"));
    }

    private static long countAboveZero(JsonNode strategy, String field) {
        return strategy.valueStream()
                .filter(item -> item.path(field).asInt() > 0)
                .count();
    }

    private Optional<ObjectNode> find(String name) {
        if (state.external.assumed && !all.containsKey(name)) {
            JsonNode group = Json.object().put("autoScalingGroupArn", Arns.autoScalingGroup(name));
            all.put(name, provider(name, "EC2_AUTOSCALING").set("autoScalingGroupProvider", group));
        }
        return Optional.ofNullable(all.get(name));
    }

    private Optional<Cluster> attachedTo(String name) {
        return state.clusters.values().stream()
                .filter(cluster -> cluster.providers.contains(name))
                .findFirst();
    }

    private static ObjectNode provider(String name, String type) {
        return Json.object()
                .put("name", name)
                .put("capacityProviderArn", Arns.ecs("capacity-provider", name))
                .put("status", "ACTIVE")
                .put("type", type);
    }
}
