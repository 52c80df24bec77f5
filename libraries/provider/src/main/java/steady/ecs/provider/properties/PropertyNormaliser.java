package steady.ecs.provider.properties;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import steady.ecs.core.model.Arns;

/** Reduces the ways of writing one value to a single form, so that a change of spelling is no change. */
public final class PropertyNormaliser {
    /** Properties that take a name or an ARN. */
    private static final Set<String> NAMED =
            Set.of("Cluster", "Role", "TaskDefinition", "CapacityProvider", "CapacityProviders");

    /** Lists whose order matters. Every other list is a set. */
    private static final Set<String> ORDERED = Set.of("PlacementStrategies");

    /** These hold the user's own JSON, so no other rule applies inside them. */
    private static final Set<String> FREE_FORM = Set.of("HookDetails", "Options");

    /** The placement fields that ECS respells, by their spelling in lower case. */
    private static final Map<String, String> PLACEMENT_FIELDS =
            Map.of("cpu", "CPU", "memory", "MEMORY", "gpu", "GPU", "host", "instanceId");

    /** Members that mean the same omitted as at these values. */
    private static final JsonNode IMPLIED = Json.literal("""
            {Base: 0, Weight: 0, AssignPublicIp: 'DISABLED', TargetType: 'AWS_LAMBDA', PropagateTags: 'NONE',
             ResetOnHealthyTask: true, ThresholdConfiguration: {Type: 'BOUNDED_PERCENT', Value: 50},
             Action: 'ROLLBACK', TimeoutInMinutes: 1440, StepPercent: 10.0, StepBakeTimeInMinutes: 6,
             CanaryPercent: 5.0, CanaryBakeTimeInMinutes: 10, FilesystemType: 'xfs', IncludeQueryParameters: 'DISABLED',
             Logging: 'DEFAULT', CloudWatchEncryptionEnabled: false, S3EncryptionEnabled: false}""");

    /** The normal form of the named property's value. It is a missing node if the value means the same as omitting it. */
    public static JsonNode normalise(String name, JsonNode value) {
        JsonNode plain = FREE_FORM.contains(name) ? freeForm(value) : structured(name, value);
        return isBlank(plain) || plain.equals(IMPLIED.get(name)) ? MissingNode.getInstance() : plain;
    }

    public static boolean isBlank(JsonNode value) {
        return value.isTextual()
                ? value.asText().isEmpty()
                : value.isNull() || (!value.isValueNode() && value.isEmpty());
    }

    /** Whether a live value is what ECS makes of a declared one. Both must be normalised. */
    public static boolean isLiveFormOf(String name, JsonNode declared, JsonNode live) {
        if (declared.equals(live)) {
            return true;
        } else if (declared.isObject() && live.isObject()) {
            // A member that only ECS has is one that it filled in, such as the VPC's default security group.
            return declared.propertyStream()
                            .allMatch(each -> isLiveFormOf(each.getKey(), each.getValue(), live.path(each.getKey())))
                    && live.propertyStream().allMatch(each -> declared.has(each.getKey()) || isFilledIn(each.getKey()));
        } else if (declared.isArray() && live.isArray()) {
            return !ORDERED.contains(name)
                    && declared.size() == live.size()
                    && declared.valueStream()
                            .allMatch(item -> live.valueStream().anyMatch(other -> isLiveFormOf("", item, other)));
        }
        return declared.isTextual() && live.isTextual() && resolvesTo(name, declared.asText(), live.asText());
    }

    private static boolean isFilledIn(String name) {
        return Set.of("SecurityGroups", "Namespace", "DnsName", "Encrypted", "VolumeType", "Iops", "Throughput")
                .contains(name);
    }

    private static boolean resolvesTo(String name, String declared, String live) {
        return switch (name) {
            case "TaskDefinition" -> live.startsWith(declared + ":");
            // A namespace's ARN does not hold its name, so a declared name matches any ARN.
            case "Namespace" -> !Arns.isArn(declared) && Arns.isArn(live);
            default -> name.endsWith("KmsKeyId") && live.endsWith(":key/" + declared);
        };
    }

    private static JsonNode structured(String name, JsonNode value) {
        if (value.isObject()) {
            return members(value);
        } else if (value.isArray()) {
            return items(name, value);
        }
        if (name.equals("Field") && value.isTextual()) {
            return TextNode.valueOf(
                    PLACEMENT_FIELDS.getOrDefault(value.asText().toLowerCase(Locale.ROOT), value.asText()));
        }
        return NAMED.contains(name) && value.isTextual() ? TextNode.valueOf(Arns.nameOf(value.asText())) : value;
    }

    private static JsonNode members(JsonNode object) {
        Map<String, JsonNode> sorted = new TreeMap<>();
        object.forEachEntry((key, value) -> sorted.put(key, normalise(key, value)));
        sorted.values().removeIf(JsonNode::isMissingNode);
        sorted.remove("DiscoveryName", sorted.get("PortName"));
        return Json.object().setAll(sorted);
    }

    private static JsonNode items(String name, JsonNode array) {
        ArrayNode plain = Json.array();
        Map<String, JsonNode> set = new TreeMap<>();
        for (JsonNode item : array) {
            JsonNode normal = structured(name, item);
            plain.add(normal);
            set.put(normal.toString(), normal);
        }
        return ORDERED.contains(name) ? plain : Json.array().addAll(set.values());
    }

    private static JsonNode freeForm(JsonNode value) {
        return withSortedKeys(value.isTextual() ? Json.parse(value.asText()).orElse(value) : value);
    }

    private static JsonNode withSortedKeys(JsonNode value) {
        if (value.isArray()) {
            return Json.array()
                    .addAll(value.valueStream()
                            .map(PropertyNormaliser::withSortedKeys)
                            .toList());
        } else if (!value.isObject()) {
            return value;
        }
        Map<String, JsonNode> sorted = new TreeMap<>();
        value.forEachEntry((key, member) -> sorted.put(key, withSortedKeys(member)));
        return Json.object().setAll(sorted);
    }
}
