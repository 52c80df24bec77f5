package steady.ecs.service.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Arrays;
import steady.ecs.provider.handler.HandlerFailure;
import steady.ecs.provider.properties.Json;

/**
 * The Convergence settings in force.
 *
 * @param breaker the template's circuit breaker, whose threshold the strike rule respects
 */
public record ConvergenceSettings(
        WaitFor waitFor,
        boolean failFast,
        int strikes,
        Duration grace,
        Duration placementGrace,
        Duration stall,
        Duration soak,
        boolean allowCompletion,
        int logLines,
        JsonNode breaker) {

    public enum WaitFor {
        ACCEPTED,
        SERVING,
        STABLE
    }

    private static final JsonNode DEFAULTS = Json.literal("""
            {WaitFor: 'STABLE', FailFast: true, Strikes: 3, GraceSeconds: 180, PlacementGraceSeconds: 600,
             StallSeconds: 1800, SoakSeconds: 0, AllowCompletion: false, LogLines: 0}""");

    /** Each member comes from the template, else from the account's type configuration, else from the defaults. */
    public static ConvergenceSettings of(JsonNode properties, JsonNode typeConfiguration) {
        ObjectNode settings = DEFAULTS.deepCopy();
        typeConfiguration.path("Convergence").forEachEntry(settings::set);
        properties.path("Convergence").forEachEntry(settings::set);
        return new ConvergenceSettings(
                waitFor(settings.get("WaitFor").asText()),
                settings.get("FailFast").asBoolean(),
                settings.get("Strikes").asInt(),
                Duration.ofSeconds(settings.get("GraceSeconds").asInt()),
                Duration.ofSeconds(settings.get("PlacementGraceSeconds").asInt()),
                Duration.ofSeconds(settings.get("StallSeconds").asInt()),
                Duration.ofSeconds(settings.get("SoakSeconds").asInt()),
                settings.get("AllowCompletion").asBoolean(),
                settings.get("LogLines").asInt(),
                Json.at(properties, "DeploymentConfiguration.DeploymentCircuitBreaker"));
    }

    /** The RPDK validates templates, but not the type configuration. */
    private static WaitFor waitFor(String name) {
        return Arrays.stream(WaitFor.values())
                .filter(value -> value.name().equals(name))
                .findFirst()
                .orElseThrow(() -> HandlerFailure.invalid(
                        "Convergence.WaitFor is " + name + ", not one of " + Arrays.toString(WaitFor.values()) + "."));
    }

    /** For a rollback, which gets no early verdict: failing it would wedge the stack. */
    public ConvergenceSettings patient() {
        return new ConvergenceSettings(
                waitFor,
                false,
                strikes,
                grace,
                placementGrace,
                stall,
                Duration.ZERO,
                allowCompletion,
                logLines,
                breaker);
    }

    /** How many failed tasks the template allows its circuit breaker, or 0 if it does not say. */
    int breakerThreshold(int desired) {
        JsonNode threshold = breaker.path("ThresholdConfiguration");
        int value = breaker.path("Enable").asBoolean() ? threshold.path("Value").asInt() : 0;
        int share = (int) Math.ceil(desired * (double) value / 100);
        return switch (threshold.path("Type").asText()) {
            case "UNBOUNDED_PERCENT" -> share;
            case "BOUNDED_PERCENT" -> value == 0 ? 0 : Math.min(Math.max(share, 3), 200);
            default -> value;
        };
    }
}
