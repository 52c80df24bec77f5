package steady.ecs.simulator.neighbours;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** Enough of STS for {@code cfn test}. The credentials that it hands out lead back to the same account. */
public record Sts(String accessKeyId) {
    public JsonNode call(String operation, JsonNode request) {
        JsonNode user = Json.object().put("Arn", Arns.CALLER).put("AssumedRoleId", accessKeyId);
        return switch (operation) {
            case "GetCallerIdentity" ->
                Json.object()
                        .put("Account", Arns.ACCOUNT)
                        .put("Arn", Arns.CALLER)
                        .put("UserId", accessKeyId);
            case "GetSessionToken" -> credentials(request);
            case "AssumeRole" -> credentials(request).set("AssumedRoleUser", user);
            default -> throw new ApiException("InvalidAction", "The embedded STS has no operation " + operation);
        };
    }

    private ObjectNode credentials(JsonNode request) {
        // Clients compare the expiry with their own clock, not the virtual one.
        Instant expiry = Instant.now()
                .plusSeconds(request.path("DurationSeconds").asInt(3600))
                .truncatedTo(ChronoUnit.SECONDS);
        return Json.object(
                "Credentials",
                Json.object()
                        .put("AccessKeyId", accessKeyId)
                        .put("SecretAccessKey", "simulated")
                        .put("SessionToken", "simulated")
                        .put("Expiration", expiry.toString()));
    }
}
