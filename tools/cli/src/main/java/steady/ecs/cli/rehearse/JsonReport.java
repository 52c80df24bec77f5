package steady.ecs.cli.rehearse;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import lombok.RequiredArgsConstructor;

/** One JSON document, printed at the end. */
@RequiredArgsConstructor
final class JsonReport implements RehearsalReport {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final PrintWriter out;
    private final ObjectNode document = JSON.createObjectNode();

    @Override
    public void rehearsalStarted(Assumptions assumptions) {
        document.setAll(JSON.<ObjectNode>valueToTree(assumptions));
    }

    @Override
    public void rehearsalEnded(Rehearsal.Result result) {
        document.setAll(JSON.<ObjectNode>valueToTree(result));
        out.println(document.toPrettyString());
    }
}
