package steady.ecs.provider.properties;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.function.BiPredicate;

/** A property that an update can change. If it leaves the template, ECS is sent reset, unless that is a missing node. */
public record Property(String path, JsonNode reset, BiPredicate<JsonNode, JsonNode> isShownOtherwise) {
    public Property(String path, JsonNode reset) {
        this(path, reset, Property::never);
    }

    public static Property resetTo(String path, String literal) {
        return new Property(path, Json.literal(literal));
    }

    public static Property kept(String path) {
        return new Property(path, MissingNode.getInstance());
    }

    /** This property, whose value also counts as live when the test of that value and the whole live resource passes. */
    public Property alsoLiveWhen(BiPredicate<JsonNode, JsonNode> test) {
        return new Property(path, reset, test);
    }

    public boolean isDeclaredIn(JsonNode properties) {
        return Json.has(properties, path);
    }

    /** Its value in these properties, or its reset value if they lack it or leave it empty. */
    public JsonNode valueIn(JsonNode properties) {
        JsonNode value = Json.at(properties, path);
        return PropertyNormaliser.isBlank(value) ? reset : value;
    }

    /** Whether two templates mean the same by it. */
    public boolean isSameIn(JsonNode one, JsonNode other) {
        return normalIn(one).equals(normalIn(other));
    }

    /** Whether ECS has the value that a template means. */
    public boolean isLive(JsonNode template, JsonNode live) {
        return PropertyNormaliser.isLiveFormOf(name(), normalIn(template), normalIn(live))
                || isShownOtherwise.test(valueIn(template), live);
    }

    /** Its value in the one form that all its spellings share. */
    public JsonNode normalIn(JsonNode properties) {
        return PropertyNormaliser.normalise(name(), valueIn(properties));
    }

    /** Written out, since a record's own makes a cold start generate some 70 classes. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Property property && path.equals(property.path) && reset.equals(property.reset);
    }

    @Override
    public int hashCode() {
        return path.hashCode();
    }

    private static boolean never(JsonNode value, JsonNode live) {
        return false;
    }

    private String name() {
        return path.substring(path.lastIndexOf('.') + 1);
    }
}
