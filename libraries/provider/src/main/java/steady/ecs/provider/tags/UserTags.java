package steady.ecs.provider.tags;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.ecs.model.Tag;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.properties.Json;

/** The tags that users ask for: the stack's and the resource's. For the same key, the resource's wins. */
public final class UserTags {
    /** ECS's limit for one resource. Tags that begin with aws: are outside it. */
    public static final int LIMIT = 50;

    private static final int KEY_LIMIT = 128;
    private static final Pattern ALLOWED = Pattern.compile("[\\p{L}\\p{Z}\\p{N}_.:/=+\\-@]*");

    /** The tags that the resource should have, checked against what ECS and Steady allow. */
    public static Map<String, String> desired(TagRequest request) {
        Map<String, String> tags = merge(request.stackTags(), request.properties());
        tags.forEach(UserTags::check);
        if (tags.size() > LIMIT) {
            throw HandlerFailure.invalid("Tags: the resource and its stack have " + tags.size()
                    + " tags between them, and ECS allows " + LIMIT + ".");
        }
        return tags;
    }

    /** The previous template's tags. In a rollback it may have keys that were refused, and those are left out. */
    static Map<String, String> previous(TagRequest request) {
        Map<String, String> tags = merge(request.previousStackTags(), request.previousProperties());
        tags.keySet().removeIf(key -> problemIn(key).isPresent());
        return tags;
    }

    /** The tags in a template's Tags property. */
    public static Map<String, String> declaredIn(JsonNode properties) {
        Map<String, String> tags = new TreeMap<>();
        for (JsonNode tag : properties.path("Tags")) {
            tags.put(tag.path("Key").asText(""), tag.path("Value").asText(""));
        }
        return tags;
    }

    /** Whether a resource has the tags that the request asks for, and no others but AWS's and Steady's. */
    public static boolean areAsRequested(TagRequest request, List<Tag> live) {
        Map<String, String> tags = toMap(live);
        tags.keySet().removeIf(SteadyTags::isOurs);
        return tags.equals(merge(request.stackTags(), request.properties()));
    }

    /** A resource's tags as its Tags property, without AWS's and Steady's. */
    public static ArrayNode visible(List<Tag> live) {
        ArrayNode tags = Json.array();
        toMap(live).forEach((key, value) -> {
            if (!SteadyTags.isOurs(key)) {
                tags.addObject().put("Key", key).put("Value", value);
            }
        });
        return tags;
    }

    /** A resource's tags that count toward the limit. */
    public static Map<String, String> toMap(List<Tag> live) {
        Map<String, String> tags = new TreeMap<>();
        for (Tag tag : live) {
            if (!isSystem(tag.key())) {
                tags.put(tag.key(), tag.value() == null ? "" : tag.value());
            }
        }
        return tags;
    }

    /** Tags for a request, or null for none, which leaves the field out. */
    public static List<Tag> toSdk(Map<String, String> tags) {
        if (tags.isEmpty()) {
            return null;
        }
        return tags.entrySet().stream()
                .map(tag ->
                        Tag.builder().key(tag.getKey()).value(tag.getValue()).build())
                .toList();
    }

    private static void check(String key, String value) {
        Optional<String> problem =
                problemIn(key).or(() -> problemInText("the value of " + key, value, SteadyTags.VALUE_LIMIT));
        if (problem.isPresent()) {
            throw HandlerFailure.invalid("Tags: " + problem.get());
        }
    }

    private static Optional<String> problemIn(String key) {
        if (key.isEmpty()) {
            return Optional.of("every tag needs a Key.");
        } else if (SteadyTags.isOurs(key)) {
            return Optional.of("the key " + key + " is reserved. Steady keeps its own notes under steady:.");
        } else if (isSystem(key)) {
            return Optional.of("the key " + key + " is reserved. Only AWS writes tags under aws:.");
        }
        return problemInText("the key " + key, key, KEY_LIMIT);
    }

    private static Optional<String> problemInText(String what, String text, int limit) {
        if (text.codePointCount(0, text.length()) > limit) {
            return Optional.of(what + " is longer than ECS's limit of " + limit + " characters.");
        }
        return ALLOWED.matcher(text).matches()
                ? Optional.empty()
                : Optional.of(what + " may hold only letters, digits, spaces and _ . : / = + - @.");
    }

    private static Map<String, String> merge(Map<String, String> stackTags, JsonNode properties) {
        Map<String, String> tags = new TreeMap<>(stackTags);
        tags.keySet().removeIf(UserTags::isSystem);
        tags.putAll(declaredIn(properties));
        return tags;
    }

    private static boolean isSystem(String key) {
        return key.toLowerCase(Locale.ROOT).startsWith("aws:");
    }
}
