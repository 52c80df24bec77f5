package steady.ecs.cli.containers.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Pattern;
import steady.ecs.simulator.support.Json;

/** Containers that work only on AWS, since they need its credentials, task metadata or log routing. */
final class AwsSidecars {
    private static final Pattern REPOSITORY =
            Pattern.compile("(.*/)?(aws-xray-daemon|aws-otel-collector|cloudwatch-agent"
                    + "|aws-for-fluent-bit|aws-appmesh-envoy|aws-appconfig-agent|amazon-ssm-agent|aws-guardduty-agent.*"
                    + "|datadog(hq)?/agent|nri-ecs)");

    static boolean includes(JsonNode container, JsonNode definition) {
        return container.has("firelensConfiguration")
                || container.path("name").equals(definition.at("/proxyConfiguration/containerName"))
                || ImageName.parse(Json.string(container, "image"))
                        .filter(image -> REPOSITORY.matcher(image.repository()).matches())
                        .isPresent();
    }
}
