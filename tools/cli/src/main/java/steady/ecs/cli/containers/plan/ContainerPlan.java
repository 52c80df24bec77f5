package steady.ecs.cli.containers.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import steady.ecs.simulator.support.Json;

/**
 * One container, as it is run here.
 *
 * @param settings the honoured part of its definition, as ECS's API spells it
 * @param image empty if the definition's is no image's name
 * @param memory the limit in MiB
 * @param ports the TCP ports that are published
 */
public record ContainerPlan(
        JsonNode settings,
        Optional<ImageName> image,
        Map<String, String> environment,
        Optional<Integer> memory,
        Set<Integer> ports,
        List<Dependency> dependencies) {

    private static final int DEFAULT_STOP_TIMEOUT = 30;

    /** The condition is {@code START}, {@code COMPLETE}, {@code SUCCESS} or {@code HEALTHY}. */
    public record Dependency(String container, String condition) {}

    /** A container health check. The command is a program and its arguments. */
    public record HealthCheck(List<String> command, Duration timeout, CheckSchedule schedule) {}

    public String name() {
        return Json.string(settings, "name");
    }

    public String declaredImage() {
        return Json.string(settings, "image");
    }

    public boolean isEssential() {
        return settings.path("essential").asBoolean();
    }

    /** How long those that depend on this container wait for it. */
    public Optional<Duration> startTimeout() {
        return Optional.of(seconds(settings, "startTimeout")).filter(timeout -> timeout.toSeconds() > 0);
    }

    public Duration stopTimeout() {
        int seconds = settings.path("stopTimeout").asInt();
        return Duration.ofSeconds(seconds > 0 ? seconds : DEFAULT_STOP_TIMEOUT);
    }

    /** Empty too if the command does not begin with CMD or CMD-SHELL, since an engine then runs nothing. */
    public Optional<HealthCheck> healthCheck() {
        JsonNode check = settings.path("healthCheck");
        List<String> words = Json.texts(check.path("command"));
        if (words.size() < 2 || !words.get(0).matches("CMD(-SHELL)?")) {
            return Optional.empty();
        }
        List<String> command = new ArrayList<>(words.get(0).equals("CMD") ? List.of() : List.of("/bin/sh", "-c"));
        command.addAll(words.subList(1, words.size()));
        Duration interval = seconds(check, "interval");
        return Optional.of(new HealthCheck(
                command,
                seconds(check, "timeout"),
                new CheckSchedule(
                        interval,
                        seconds(check, "startPeriod"),
                        check.path("retries").asInt(),
                        1)));
    }

    private static Duration seconds(JsonNode check, String field) {
        return Duration.ofSeconds(check.path(field).asInt());
    }
}
