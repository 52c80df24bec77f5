package steady.ecs.cli.check;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import steady.ecs.cli.support.JsonText;
import steady.ecs.cli.template.syntax.Values;

/** One JSON document, for scripts. */
final class JsonReport implements Report {
    @Override
    public void print(Findings findings, PrintWriter out) {
        ObjectNode document = Values.object();
        document.putArray("findings")
                .addAll(findings.findings().stream().map(JsonReport::toJson).toList());
        ArrayNode unknown = document.putArray("unknown");
        for (OpenCheck open : findings.unknown()) {
            locate(unknown.addObject().put("rule", open.rule()), open.location())
                    .set("needs", Values.texts(open.needs()));
        }
        ArrayNode unread = document.putArray("unreadStacks");
        findings.unreadStacks().forEach(stack -> locate(unread.addObject(), stack));
        document.put("checked", findings.checked()).put("silenced", findings.silenced());
        out.println(JsonText.of(document));
    }

    private static ObjectNode toJson(Finding finding) {
        ObjectNode json = Values.object().put("rule", finding.rule().code()).put("severity", finding.level());
        return locate(json, finding.location())
                .put("message", finding.message())
                .put("fix", finding.fix());
    }

    private static ObjectNode locate(ObjectNode json, Location location) {
        json.put("file", location.file()).put("line", location.line()).put("resource", location.resource());
        location.construct().ifPresent(path -> json.put("construct", path));
        return json;
    }
}
