package steady.ecs.simulator.neighbours;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lombok.Setter;
import steady.ecs.simulator.scenario.OtherResource;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Json;

/** The resources outside ECS that an account has been given. */
public final class OtherResources {
    private final Map<List<String>, OtherResource> byTypeAndId = new LinkedHashMap<>();

    /** The most items in a page of any read of them. */
    @Setter
    private int pageSize = 100;

    public void put(OtherResource resource) {
        byTypeAndId.put(List.of(resource.type(), resource.id()), resource);
    }

    public void removeIf(Predicate<OtherResource> test) {
        byTypeAndId.values().removeIf(test);
    }

    /** Takes the type without its {@code AWS::}. */
    Stream<OtherResource> ofType(String type) {
        return byTypeAndId.values().stream().filter(resource -> resource.type().equals("AWS::" + type));
    }

    Optional<OtherResource> find(String type, String id) {
        return Optional.ofNullable(byTypeAndId.get(List.of("AWS::" + type, id)));
    }

    /** Those of a type whose property is this id, or is a list that holds it. */
    Stream<OtherResource> naming(String id, String type, String property) {
        return ofType(type)
                .filter(resource -> resource.text(property).equals(id)
                        || resource.texts(property).contains(id));
    }

    /** A reply with the page of items that follows a token, and the token of the next page if there is one. */
    ObjectNode page(Stream<? extends JsonNode> items, String token, String itemsField, String tokenField) {
        List<? extends JsonNode> all = items.toList();
        if (!token.matches("\\d{0,9}")) {
            throw new ApiException("InvalidPaginationToken", "The token '" + token + "' is not valid.");
        }
        int start = token.isEmpty() ? 0 : Integer.parseInt(token);
        ObjectNode page =
                Json.object(itemsField, Json.array(all.stream().skip(start).limit(pageSize)));
        return start + pageSize < all.size() ? page.put(tokenField, Integer.toString(start + pageSize)) : page;
    }

    /** A policy as its service returns it. A template may give one as text or as a mapping. */
    static String document(JsonNode policy) {
        return policy.isTextual() ? policy.asText() : policy.toString();
    }
}
