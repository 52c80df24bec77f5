package steady.ecs.core.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.Task;

/** Messages that ECS has been seen to send, against their model-labelled classes. The file gives each one's source. */
class RecordedMessagesTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    private static final Map<String, Cause.Kind> KIND_BY_CLASS = Map.of(
            "permanent", Cause.Kind.PERMANENT,
            "propagating", Cause.Kind.MAY_HEAL,
            "transient", Cause.Kind.MAY_HEAL,
            "crash", Cause.Kind.CRASH,
            "placement", Cause.Kind.PLACEMENT,
            "misconfigured", Cause.Kind.MISCONFIGURED,
            "notice", Cause.Kind.NOTICE,
            "benign", Cause.Kind.BENIGN);

    /** Where the gate departs from the labels, by labelled cause. */
    private static final Map<String, Cause.Kind> DEPARTURES = Map.ofEntries(
            // Labelled permanent, but an instance that boots in the same stack may have what is missing.
            Map.entry("attribute-mismatch", Cause.Kind.PLACEMENT),
            Map.entry("placement-constraint-unsatisfied", Cause.Kind.PLACEMENT),
            // Labelled transient. They are, but they get the placement grace instead of counting as strikes.
            Map.entry("insufficient-memory", Cause.Kind.PLACEMENT),
            Map.entry("insufficient-cpu", Cause.Kind.PLACEMENT),
            Map.entry("no-container-instances", Cause.Kind.PLACEMENT),
            Map.entry("agent-disconnected", Cause.Kind.PLACEMENT),
            Map.entry("fargate-capacity-unavailable", Cause.Kind.PLACEMENT),
            Map.entry("fargate-quota-reached", Cause.Kind.PLACEMENT),
            // Labelled transient. They report no failed task, and the tasks that caused a back-off are strikes already.
            Map.entry("scheduler-throttled", Cause.Kind.NOTICE),
            Map.entry("launch-backoff", Cause.Kind.NOTICE),
            // Labelled permanent or crash. They fail at once, but only when they name our own deployment.
            Map.entry("circuit-breaker-tripped", Cause.Kind.ECS_VERDICT),
            Map.entry("rolled-back", Cause.Kind.ECS_VERDICT),
            Map.entry("alarm-triggered", Cause.Kind.ECS_VERDICT));

    /** These say nothing more than that something failed, so they have no row and are quoted as they are. */
    private static final Map<String, Cause> UNEXPLAINED =
            Map.of("start-failed-unspecified", Cause.UNKNOWN, "internal-error", Cause.UNKNOWN);

    @TestFactory
    Stream<DynamicTest> eachIsClassedAsLabelled() throws IOException {
        JsonNode messages = new ObjectMapper().readTree(getClass().getResourceAsStream("/recorded-messages.json"));
        return testsOf(messages);
    }

    @TestFactory
    @EnabledIfSystemProperty(named = "steady.reference", matches = ".+")
    Stream<DynamicTest> soIsEachOfTheReferenceMessages() throws IOException {
        return testsOf(
                new ObjectMapper().readTree(new File(System.getProperty("steady.reference"), "ecs-failures.json")));
    }

    private static Stream<DynamicTest> testsOf(JsonNode messages) {
        assertThat(messages).isNotEmpty();
        return messages.valueStream()
                .filter(message -> !message.get("where").asText().equals("api.error"))
                .map(message -> DynamicTest.dynamicTest(message.get("cause").asText(), () -> check(message)));
    }

    private static void check(JsonNode message) {
        String text = message.get("text").asText();
        String label = message.get("cause").asText();
        String labelledClass = message.get("class").asText();

        Optional<Cause> cause = causeOf(message, text);
        assertThat(cause.map(Cause::kind).orElse(Cause.Kind.BENIGN))
                .as(text)
                .isEqualTo(DEPARTURES.getOrDefault(label, KIND_BY_CLASS.get(labelledClass)));
        assertThat(cause.filter(Cause.UNKNOWN::equals)).as(text).isEqualTo(Optional.ofNullable(UNEXPLAINED.get(label)));
        if (message.has("code")) {
            assertThat(cause.map(Cause::code))
                    .as(text)
                    .contains(message.get("code").asText());
        }
    }

    private static Optional<Cause> causeOf(JsonNode message, String text) {
        String where = message.get("where").asText();
        if (where.equals("service.event")) {
            return ServiceEvents.findingOf(text, NOW).map(Finding::cause);
        }
        if (where.equals("deployment.rolloutStateReason")) {
            return Optional.of(Cause.of(text)).filter(cause -> cause.kind() == Cause.Kind.ECS_VERDICT);
        }
        boolean ran = message.get("ran").asBoolean();
        boolean onContainer = where.equals("container.reason");
        String generic = ran ? "Essential container in task exited" : "Task failed to start";
        Task task = Task.builder()
                .taskArn("task/prod/0123")
                .desiredStatus("STOPPED")
                .createdAt(NOW)
                .startedAt(ran ? NOW : null)
                .stoppingAt(NOW)
                .stopCode(message.get("stopCode").textValue())
                .stoppedReason(onContainer ? generic : text)
                .containers(Container.builder()
                        .name("app")
                        .reason(onContainer ? text : null)
                        .build())
                .build();
        return new StopClassifier(Optional.empty()).classify(task).map(StoppedTask::cause);
    }
}
