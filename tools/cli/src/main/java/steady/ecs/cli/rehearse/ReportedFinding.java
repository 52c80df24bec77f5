package steady.ecs.cli.rehearse;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.LinkedHashMap;
import java.util.Map;
import steady.ecs.cli.check.Finding;

/**
 * A check's error that explains a failure. Its components, apart from the finding, are members of the JSON report.
 *
 * @param stack with the logical id, the service or task definition that it is about, as in a stack event
 * @param failedDeployment false if the stack deployed all the same, as when it started no task
 */
record ReportedFinding(
        String stack, String logicalId, @JsonIgnore Finding finding, boolean failedDeployment) {
    @JsonAnyGetter
    Map<String, Object> members() {
        Map<String, Object> members = new LinkedHashMap<>();
        members.put("rule", finding.rule().code());
        members.put("file", finding.location().file());
        members.put("line", finding.location().line());
        members.put("resource", finding.location().resource());
        members.put("message", finding.message());
        members.put("fix", finding.fix());
        return members;
    }
}
