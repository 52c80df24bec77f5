package steady.ecs.simulator.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.regex.Pattern;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.wire.ApiRequest;
import steady.ecs.simulator.wire.ApiResponse;

/**
 * Shows an account's ECS ARNs under another account id. The two ids change places in each request and each reply, so
 * whatever a caller stores comes back as it was sent.
 */
public record AccountAlias(String id) {
    public static final AccountAlias NONE = new AccountAlias(Arns.ACCOUNT);

    private static final String START = "arn:aws:ecs:" + Arns.REGION + ":";
    private static final Pattern OWNER = Pattern.compile("(?<=" + START + ")\\d{12}(?=:)");

    public AccountAlias {
        if (!id.matches("\\d{12}")) {
            throw new IllegalArgumentException("An account's id has 12 digits, unlike " + id);
        }
    }

    public String swap(String text) {
        return OWNER.matcher(text).replaceAll(owner -> {
            String found = owner.group();
            return found.equals(id) ? Arns.ACCOUNT : found.equals(Arns.ACCOUNT) ? id : found;
        });
    }

    public JsonNode swap(JsonNode json) {
        if (equals(NONE)) {
            return json;
        }
        if (json.isObject()) {
            ObjectNode swapped = Json.object();
            json.forEachEntry((name, member) -> swapped.set(name, swap(member)));
            return swapped;
        }
        if (json.isArray()) {
            return Json.array(json.valueStream().map(this::swap));
        }
        return json.isTextual() ? TextNode.valueOf(swap(json.asText())) : json;
    }

    public ApiException swap(ApiException error) {
        return new ApiException(
                error.status(),
                error.code(),
                swap(error.getMessage()),
                error.resourceIds().stream().map(this::swap).toArray(String[]::new));
    }

    public ApiRequest swap(ApiRequest request) {
        return new ApiRequest(
                request.service(), request.region(), request.operation(), (ObjectNode) swap(request.body()));
    }

    public ApiResponse swap(ApiResponse response) {
        if (response instanceof ApiResponse.Result result) {
            return new ApiResponse.Result(swap(result.body()));
        }
        return response instanceof ApiResponse.Failure failure
                ? new ApiResponse.Failure(swap(failure.error()))
                : response;
    }
}
