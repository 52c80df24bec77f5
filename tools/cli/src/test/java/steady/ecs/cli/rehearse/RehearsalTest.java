package steady.ecs.cli.rehearse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.cli.rehearse.stack.ScriptedStack;
import steady.ecs.cli.rehearse.stack.StackSource;
import steady.ecs.cli.template.syntax.Source;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.simulator.support.Json;

/** A whole rehearsal with scripted handlers, which stop no task. */
class RehearsalTest {
    private final StringWriter out = new StringWriter();
    private final ScriptedStack scripted = new ScriptedStack();

    @AfterEach
    void close() {
        scripted.close();
    }

    @ParameterizedTest
    @CsvSource({"2, 0, true", "2, 1, false", "0, 1, false"})
    void onlyARetainedServiceMayLeaveTasks(int ofRetained, int ofDeleted, boolean succeeds) {
        call("CreateCluster", "{}");
        call("RegisterTaskDefinition", "{family: 'web', containerDefinitions: [{name: 'a', image: 'a', memory: 64}]}");
        call("CreateService", "{serviceName: 'Kept1', taskDefinition: 'web', desiredCount: %d}".formatted(ofRetained));
        call("CreateService", "{serviceName: 'Web1', taskDefinition: 'web', desiredCount: %d}".formatted(ofDeleted));
        scripted.ecs.advance(Duration.ofMinutes(1));

        Rehearsal.Result result = rehearse("Kept: {Type: Service, DeletionPolicy: Retain}\nWeb: {Type: Service}");

        assertThat(result.tasksLeft()).isEqualTo(ofRetained + ofDeleted);
        assertThat(result.succeeded()).isEqualTo(succeeds);
    }

    @Test
    void progressMessagesAreTheHandlersLogAndNotStackEvents() throws IOException {
        new JsonReport(new PrintWriter(out)).rehearsalEnded(rehearse("Web: {Type: Service}"));
        JsonNode report = Json.MAPPER.readTree(out.toString());

        assertThat(report.get("events").findValuesAsText("reason")).containsOnly("");
        assertThat(report.get("handlerLog").findValuesAsText("message"))
                .containsExactly("starting", "nearly", "starting", "nearly");
        assertThat(report.at("/handlerLog/1").toString()).isEqualTo("""
                {"seconds":20,"stack":"rehearsal","logicalId":"Web","logGroup":"steady-ecs-service-logs","message":"nearly"}""");
    }

    private Rehearsal.Result rehearse(String resources) {
        StackSource source = ScriptedStack.source(resources);
        PlannedStack stack = new PlannedStack("only", 0, source, source.check(), Map.of());
        RehearsalReport report = new JsonReport(new PrintWriter(new StringWriter()));
        return new Rehearsal(scripted.registry, scripted.ecs, source.inputs(), report)
                .run(List.of(new Release("t.yaml", List.of(stack), ProvenErrors.NONE)), () -> {}, Optional.empty());
    }

    private void call(String operation, String yaml) {
        scripted.ecs.call(
                operation,
                Values.literal(Source.decode("request", ("---\n" + yaml).getBytes(UTF_8))
                        .parse()));
    }
}
