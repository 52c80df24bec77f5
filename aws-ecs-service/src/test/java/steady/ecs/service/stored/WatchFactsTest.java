package steady.ecs.service.stored;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.watch.WatchState;
import steady.ecs.provider.properties.Json;

class WatchFactsTest {
    private final ObjectNode stored;

    WatchFactsTest() throws IOException {
        String requests = Files.readString(Path.of("src/test/resources/contexts/format-1/every-field.json"));
        stored = (ObjectNode) Json.parse(requests).orElseThrow().at("/0/callbackContext/facts/watch");
    }

    @Test
    void everyFieldSurvivesTheWayThroughTheGatesOwnTypes() {
        WatchFacts written = new WatchFacts();

        written.store(read().orElseThrow());

        assertThat(Json.treeOf(written).without("seekingCause").toString())
                .isEqualTo(stored.without("seekingCause").toString());
    }

    @Test
    void soDoTheFieldsThatHaveBeenAddedSince() {
        stored.withObject("/memory/rollout").put("resumedAt", "2026-12-01T08:40:00.123Z");
        stored.withObject("/memory/progress").put("protectedAt", "2026-12-01T08:41:00.123Z");
        stored.withObject("/memory").set("lag", Json.literal("""
                {readAt: '2026-12-01T08:46:00Z', changeAt: '2026-12-01T08:45:00Z', seconds: 46, missed: true}"""));
        stored.withObject("/memory")
                .put("graceExtendedTo", "2026-12-01T08:47:00Z")
                .put("stackIsMaking", "Database");
        stored.put("nextCheckAt", "2026-12-01T08:48:00Z");
        stored.withObject("/memory/tally/streak").put("firstLateStopAt", "2026-12-01T08:42:00.123Z");
        stored.withObject("/memory/tally").setAll((ObjectNode) Json.literal("""
                {causes: [{causeName: 'EXITED', container: 'app', count: 43, zone: 'a', lastAt: '2026-12-01T08:44:00Z'}],
                 main: {causeName: 'EXITED', quote: 'exit code 1', at: '2026-12-01T08:44:00Z', taskId: '45'}}"""));

        everyFieldSurvivesTheWayThroughTheGatesOwnTypes();
    }

    @Test
    void aCauseThatThisReleaseLacksIsReadAsUnknown() {
        stored.withObject("/memory/tally/last").put("causeName", "ADDED_LATER");

        assertThat(read().orElseThrow().gate().strikes().latest().cause()).isEqualTo(Cause.UNKNOWN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "memory",
                "memory.rollout",
                "memory.rollout.beganAt",
                "memory.tally",
                "memory.tally.streak",
                "memory.progress",
                "memory.progress.at"
            })
    void aContextWithoutAPartThatTheGateNeedsGivesNoState(String path) {
        Json.put(stored, path, MissingNode.getInstance());

        assertThat(read()).isEmpty();
    }

    private Optional<WatchState> read() {
        return Json.bind(stored, WatchFacts.class).toState();
    }
}
