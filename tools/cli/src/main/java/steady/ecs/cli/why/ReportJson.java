package steady.ecs.cli.why;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import steady.ecs.cli.support.JsonText;

/** Reports as one line of JSON. Its members are those of the worst report, and for a stack also a list of all. */
final class ReportJson {
    private ReportJson() {}

    static String of(Reports reports) {
        ObjectNode json = of(reports.worst());
        addAll(json.putArray("denied"), reports.denied());
        addAll(json.putArray("unanswered"), reports.unanswered());
        reports.stack()
                .ifPresent(name -> json.put("stack", name)
                        .putArray("services")
                        .addAll(reports.all().stream().map(ReportJson::of).toList()));
        return JsonText.onOneLine(json);
    }

    private static ObjectNode of(Report report) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("verdict", report.outcome().word())
                .put("service", report.subject())
                .put("cause", report.cause() == null ? null : report.cause().code())
                .put("message", report.message());
        addAll(json.putArray("evidence"), report.evidence());
        json.put("fix", report.fix()).put("deployment", report.deployment());
        addAll(
                json.putArray("log"),
                report.log() == null ? List.of() : report.log().lines());
        addAll(
                json.putArray("changes"),
                report.changes() == null ? List.of() : report.changes().lines());
        addAll(json.putArray("notes"), report.notes());
        return json;
    }

    private static void addAll(ArrayNode array, List<String> items) {
        items.forEach(array::add);
    }
}
