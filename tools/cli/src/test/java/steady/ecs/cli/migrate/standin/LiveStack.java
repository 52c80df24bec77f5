package steady.ecs.cli.migrate.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import steady.ecs.cli.template.eval.Resource;

/** A stack, with the operation that it is busy with. */
public final class LiveStack {
    /**
     * A change set.
     *
     * @param imported the stack's resources after an import; null for an update
     * @param failure why it could not be made; null if it was
     */
    record ChangeSet(
            Deployment wanted,
            List<ObjectNode> changes,
            Map<String, DeployedResource> imported,
            String failure,
            AtomicInteger looks) {}

    final Map<String, ChangeSet> changeSets = new LinkedHashMap<>();

    /** The stages of the operation that are still to come. One passes each time the stack is described. */
    final Deque<Runnable> stages = new ArrayDeque<>();

    Map<String, DeployedResource> resources = new LinkedHashMap<>();
    Deployment deployment;
    String status = "CREATE_COMPLETE";

    public Map<String, DeployedResource> resources() {
        return resources;
    }

    public Map<String, String> outputs() {
        return deployment.outputs(resources);
    }

    public String template() {
        return deployment.definition().template().source().text();
    }

    public Set<String> changeSetNames() {
        return changeSets.keySet();
    }

    public String status() {
        return status;
    }

    public void setStatus(String status) {
        this.status = status;
    }

    /** Execution compares values. So it replaces only a resource whose create-only property has another value. */
    void update(Deployment wanted, Providers providers) {
        Map<String, DeployedResource> next = new LinkedHashMap<>();
        Deque<DeployedResource> obsolete = new ArrayDeque<>();
        for (Resource resource : wanted.resources()) {
            JsonNode properties = wanted.properties(resource, next);
            DeployedResource present = resources.remove(resource.logicalId());
            boolean isKept = present != null && !needsReplacement(present, properties, providers);
            if (isKept && !present.properties().equals(properties)) {
                providers.update(present);
            } else if (present != null
                    && !isKept
                    && !resource.updateReplacePolicy().equals("Retain")) {
                obsolete.push(present);
            }
            Map<String, String> values =
                    isKept ? present.values() : providers.create(resource.type(), resource.logicalId(), properties);
            next.put(resource.logicalId(), wanted.deployed(resource, values, next));
        }
        resources.values().stream().filter(leaving -> !leaving.isRetained()).forEach(obsolete::push);
        obsolete.forEach(providers::delete);
        resources = next;
        deployment = wanted;
    }

    private static boolean needsReplacement(DeployedResource present, JsonNode properties, Providers providers) {
        return Stream.concat(properties.propertyStream(), present.properties().propertyStream())
                .map(Map.Entry::getKey)
                .anyMatch(name -> providers.isCreateOnly(present.type(), name)
                        && !properties.path(name).equals(present.properties().path(name)));
    }
}
