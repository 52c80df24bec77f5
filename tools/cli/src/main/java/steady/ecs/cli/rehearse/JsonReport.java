package steady.ecs.cli.rehearse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.Json;

/** One JSON document, printed at the end. */
@RequiredArgsConstructor
final class JsonReport implements RehearsalReport {

    private final PrintWriter out;
    private final ObjectNode document = Json.object();

    @Override
    public void rehearsalStarted(Assumptions assumptions) {
        document.setAll(Json.MAPPER.<ObjectNode>valueToTree(assumptions));
    }

    @Override
    public void rehearsalEnded(Rehearsal.Result result) {
        document.setAll(Json.MAPPER.<ObjectNode>valueToTree(result));
        out.println(document.toPrettyString());
    }
}
