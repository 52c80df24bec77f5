package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.history.Exchange;
import steady.ecs.simulator.support.Arns;

/** A life cycle's steps, calls and replies as text. Lines are built only if there is a sink to take them. */
final class Trace {
    private static final int LONGEST_DETAIL = 220;

    private final Account account;
    private final Instant start;
    private final Optional<Consumer<String>> sink;
    private String currentStep = "Setting up";

    Trace(Account account, Optional<Consumer<String>> sink) {
        this.account = account;
        this.start = account.now();
        this.sink = sink;
    }

    void begin(String step) {
        currentStep = step;
        note(() -> step);
    }

    String currentStep() {
        return currentStep;
    }

    void note(Supplier<String> text) {
        line("== ", text);
    }

    void log(String message) {
        line("      log ", () -> clip(message));
    }

    void exchange(Exchange exchange) {
        line("    ", () -> {
            Call call = exchange.call();
            String request = call.isWrite() ? " " + clip(call.request().toString()) : "";
            String fault = exchange.apiFault().map(kind -> " [" + kind + "]").orElse("");
            String result =
                    exchange.result().map(json -> " " + clip(summarise(json))).orElse("");
            return call.operation() + request + " -> " + call.outcome() + fault + result;
        });
    }

    void reply(Reply reply, boolean identified) {
        String phase = reply.context() == null
                ? ""
                : " @" + reply.context().path("phase").asText();
        line("  ", () -> describe(reply) + phase + (identified ? "" : " (no identifier)"));
    }

    static String describe(Reply reply) {
        return Stream.of(reply.status().name(), reply.errorCode(), reply.message())
                .filter(Objects::nonNull)
                .collect(Collectors.joining(": "));
    }

    private void line(String indent, Supplier<String> text) {
        sink.ifPresent(lines -> {
            Duration time = Duration.between(start, account.now());
            lines.accept("%3d:%02d %s%s".formatted(time.toMinutes(), time.toSecondsPart(), indent, text.get()));
        });
    }

    private static String summarise(JsonNode result) {
        JsonNode service = result.has("service") ? result.get("service") : result.at("/services/0");
        JsonNode cluster = result.has("cluster") ? result.get("cluster") : result.at("/clusters/0");
        if (service.isObject()) {
            return fields(service, "status", "desiredCount") + " "
                    + each(service.path("deployments"), "status", "taskDefinition", "rolloutState", "runningCount");
        }
        if (cluster.isObject()) {
            return fields(cluster, "status", "attachmentsStatus", "capacityProviders", "settings", "tags");
        }
        if (result.has("tasks")) {
            return each(result.get("tasks"), "taskDefinitionArn", "lastStatus", "stopCode");
        }
        return result.has("taskArns")
                ? result.get("taskArns").size() + (result.has("nextToken") ? " and more" : "")
                : result.toString();
    }

    private static String each(JsonNode items, String... names) {
        return items.valueStream().map(item -> "(" + fields(item, names) + ")").collect(Collectors.joining(" "));
    }

    private static String fields(JsonNode node, String... names) {
        return Arrays.stream(names)
                .filter(node::has)
                .map(node::get)
                .map(value -> value.isTextual() ? Arns.name(value.asText()) : value.toString())
                .collect(Collectors.joining(" "));
    }

    private static String clip(String text) {
        String line = text.replace("\"", "").replaceAll("\\s+", " ");
        return line.length() > LONGEST_DETAIL ? line.substring(0, LONGEST_DETAIL) + "..." : line;
    }
}
