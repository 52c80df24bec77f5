package steady.ecs.service.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.ConvergenceSettings.BreakerThreshold;
import steady.ecs.core.rollout.ConvergenceSettings.WaitFor;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.properties.Json;

/** Reads the gate's settings from a service's properties. */
public final class ConvergenceProperty {
    /** Each member comes from the template, else from the account's type configuration, else from the defaults. */
    public static ConvergenceSettings read(JsonNode properties, JsonNode typeConfiguration) {
        ObjectNode given = Json.object();
        typeConfiguration.path("Convergence").forEachEntry(given::set);
        properties.path("Convergence").forEachEntry(given::set);
        ConvergenceSettings defaults = ConvergenceSettings.DEFAULTS;
        return new ConvergenceSettings(
                waitFor(given.path("WaitFor").asText(defaults.waitFor().name())),
                given.path("FailFast").asBoolean(defaults.failFast()),
                given.path("Strikes").asInt(defaults.strikes()),
                seconds(given.path("GraceSeconds"), defaults.grace()),
                seconds(given.path("PlacementGraceSeconds"), defaults.placementGrace()),
                seconds(given.path("StallSeconds"), defaults.stall()),
                seconds(given.path("SoakSeconds"), defaults.soak()),
                given.path("AllowCompletion").asBoolean(defaults.allowCompletion()),
                given.path("LogLines").asInt(defaults.logLines()),
                breakerThreshold(Json.at(properties, ServiceProperties.BREAKER.path())),
                ServiceProperties.choosesCapacity(properties),
                defaults.rollback());
    }

    /** The RPDK validates a template's properties, but not the type configuration. */
    private static WaitFor waitFor(String name) {
        return Arrays.stream(WaitFor.values())
                .filter(value -> value.name().equals(name))
                .findFirst()
                .orElseThrow(() -> HandlerFailure.invalid(
                        "Convergence.WaitFor is " + name + ", not one of " + Arrays.toString(WaitFor.values()) + "."));
    }

    private static Duration seconds(JsonNode value, Duration otherwise) {
        return Duration.ofSeconds(value.asLong(otherwise.toSeconds()));
    }

    private static Optional<BreakerThreshold> breakerThreshold(JsonNode breaker) {
        JsonNode threshold = breaker.path("ThresholdConfiguration");
        return Optional.of(new BreakerThreshold(
                        threshold.path("Type").asText(), threshold.path("Value").asInt()))
                .filter(given -> given.value() != 0 && breaker.path("Enable").asBoolean());
    }
}
