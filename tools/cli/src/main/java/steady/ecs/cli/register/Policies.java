package steady.ecs.cli.register;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;
import steady.ecs.simulator.support.Json;

/** The pieces of a role in a template. They refer to install.yaml's parameters and conditions. */
final class Policies {
    static final String HAS_CLUSTER_PREFIX = "HasClusterPrefix";
    static final String HAS_BOUNDARY = "HasBoundary";
    static final String BOUNDARY_IS_ARN = "BoundaryIsArn";
    static final JsonNode NO_VALUE = Json.object().put("Ref", "AWS::NoValue");

    private Policies() {}

    /** An ARN in the stack's own account and Region. */
    static String regionalArn(String service, String resource) {
        return "arn:${AWS::Partition}:" + service + ":${AWS::Region}:${AWS::AccountId}:" + resource;
    }

    static String iamArn(String resource) {
        return "arn:${AWS::Partition}:iam::${AWS::AccountId}:" + resource;
    }

    static JsonNode sub(String text) {
        return Json.object().put("Fn::Sub", text);
    }

    static JsonNode ifElse(String condition, JsonNode value, JsonNode otherwise) {
        return Json.object(
                "Fn::If", Json.textArray(List.of(condition)).add(value).add(otherwise));
    }

    static ObjectNode document(Stream<JsonNode> statements) {
        return Json.object().put("Version", "2012-10-17").set("Statement", Json.array(statements));
    }

    static JsonNode permissionsBoundary() {
        String given = "${PermissionsBoundary}";
        return ifElse(HAS_BOUNDARY, ifElse(BOUNDARY_IS_ARN, sub(given), sub(iamArn("policy/" + given))), NO_VALUE);
    }
}
