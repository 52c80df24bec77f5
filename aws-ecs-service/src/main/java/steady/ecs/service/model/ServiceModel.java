package steady.ecs.service.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.SdkMapping;
import steady.ecs.provider.tags.UserTags;
import steady.ecs.service.ResourceModel;

/** Converts between a service's properties and ECS's record of it, wherever the mapping by name is not enough. */
public final class ServiceModel {
    /** ECS keeps these on the deployment, not on the service. */
    private static final List<String> ON_DEPLOYMENT =
            List.of("ServiceConnectConfiguration", "VolumeConfigurations", "VpcLatticeConfigurations");

    private static final JsonNode HOOK_TIMEOUT = Json.literal("{Action: 'ROLLBACK', TimeoutInMinutes: 1440}");

    public static HandlerFailure notFound(ServiceRef ref) {
        return HandlerFailure.notFound("Service " + ref + " does not exist.");
    }

    /** The live properties. What ECS leaves out is filled in, so that a template that spells it out shows no drift. */
    public static ObjectNode of(Service service) {
        ObjectNode all = SdkMapping.read(service.toBuilder().events(List.of()).build());
        JsonNode primary = Stream.of("Deployments", "TaskSets")
                .flatMap(list -> all.path(list).valueStream())
                .filter(each -> "PRIMARY".equals(each.path("Status").asText()))
                .findFirst()
                .orElse(Json.object());
        ON_DEPLOYMENT.forEach(name -> Json.put(all, name, primary.path(name)));
        all.put("Name", service.serviceName());
        all.put("Cluster", service.clusterArn());
        all.set("Tags", UserTags.visible(service.tags()));
        Json.put(all, "Role", all.path("RoleArn"));
        if (!all.has("SchedulingStrategy")) {
            all.put("SchedulingStrategy", "REPLICA");
        }
        if (ServiceProperties.isDaemon(all)) {
            all.remove("DesiredCount");
        }
        fillDefaults(all);
        ObjectNode properties = Json.treeOf(Json.bind(all, ResourceModel.class));
        dropValuesThatTheSchemaRefuses(properties);
        return properties;
    }

    private static void fillDefaults(ObjectNode live) {
        // ECS gives these only where they apply.
        List<?> conditional = List.of(
                ServiceProperties.PLATFORM_VERSION,
                ServiceProperties.REBALANCING,
                ServiceProperties.EARLY_SUCCESS,
                ServiceProperties.LINEAR,
                ServiceProperties.CANARY);
        ServiceProperties.updatable(live).stream()
                .filter(property -> !conditional.contains(property) && !ServiceProperties.WRITE_ONLY.contains(property))
                .forEach(property -> Json.put(live, property.path(), property.valueIn(live)));
        for (JsonNode hook : Json.at(live, "DeploymentConfiguration.LifecycleHooks")) {
            ObjectNode timeout = ((ObjectNode) hook).withObjectProperty("TimeoutConfiguration");
            HOOK_TIMEOUT.forEachEntry(timeout::putIfAbsent);
        }
    }

    private static void dropValuesThatTheSchemaRefuses(ObjectNode properties) {
        Stream.concat(
                        Stream.of(properties),
                        properties
                                .path("VolumeConfigurations")
                                .valueStream()
                                .flatMap(volume -> Json.at(volume, "ManagedEBSVolume.TagSpecifications")
                                        .valueStream()))
                .filter(holder -> "NONE".equals(holder.path("PropagateTags").asText()))
                .forEach(holder -> ((ObjectNode) holder).remove("PropagateTags"));
        if ("MANAGED_INSTANCES".equals(properties.path("LaunchType").asText())) {
            properties.remove("LaunchType");
        }
    }

    /** Properties as ECS takes them: a hook's details may be written as JSON text, and ECS wants the object. */
    public static ObjectNode forRequest(JsonNode properties) {
        ObjectNode request = Json.withoutEmptyBlocks(properties);
        for (JsonNode hook : Json.at(request, "DeploymentConfiguration.LifecycleHooks")) {
            if (hook.path("HookDetails").isTextual()) {
                JsonNode details = Json.parse(hook.get("HookDetails").asText())
                        .filter(JsonNode::isObject)
                        .orElseThrow(
                                () -> HandlerFailure.invalid(
                                        "DeploymentConfiguration.LifecycleHooks: HookDetails must be a JSON object, or the text of one."));
                ((ObjectNode) hook).set("HookDetails", details);
            }
        }
        return request;
    }
}
