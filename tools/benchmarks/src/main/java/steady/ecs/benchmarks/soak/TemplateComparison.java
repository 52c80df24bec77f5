package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** Compares a template with the state in ECS, or with what a read returned. It shares no code with the handlers. */
record TemplateComparison(String source, JsonNode template, JsonNode actual) {
    static TemplateComparison ofEcs(JsonNode template, JsonNode actual) {
        return new TemplateComparison("ECS", template, actual);
    }

    static TemplateComparison ofRead(JsonNode template, JsonNode actual) {
        return new TemplateComparison("the read", template, actual);
    }

    void requireService() {
        require("TaskDefinition", value -> Arns.name(value.asText()));
        require("DesiredCount", JsonNode::asInt);
        require("LaunchType", JsonNode::asText);
        require("CapacityProviderStrategy", items -> pairs(items, "CapacityProvider", "Weight"));
        requireTags();
    }

    void requireCluster() {
        require("CapacityProviders", items -> new TreeSet<>(Json.texts(items)));
        require("DefaultCapacityProviderStrategy", items -> pairs(items, "CapacityProvider", "Weight"));
        require(
                "ClusterSettings",
                items -> pairs(items, "Name", "Value").getOrDefault("containerInsights", "disabled"));
        requireTags();
    }

    private void requireTags() {
        require("Tags", items -> {
            Map<String, String> tags = pairs(items, "Key", "Value");
            // Steady's own tags are in ECS, and a read must hide them.
            tags.keySet().removeIf(key -> key.startsWith("steady:") && actual.has("tags"));
            return tags;
        });
    }

    private void require(String property, Function<JsonNode, Object> normalise) {
        Invariant.RIGHT_STATE.requireEqual(
                property + " in " + source,
                normalise.apply(field(actual, property)),
                normalise.apply(template.path(property)));
    }

    private static Map<String, String> pairs(JsonNode items, String key, String value) {
        Map<String, String> pairs = new TreeMap<>();
        items.forEach(
                item -> pairs.put(field(item, key).asText(), field(item, value).asText()));
        return pairs;
    }

    /** Looks a property up by its CloudFormation name, and then by its name in ECS's API. */
    private static JsonNode field(JsonNode node, String property) {
        String inEcs = property.equals("ClusterSettings")
                ? "settings"
                : Character.toLowerCase(property.charAt(0)) + property.substring(1);
        return node.has(property) ? node.get(property) : node.path(inEcs);
    }
}
