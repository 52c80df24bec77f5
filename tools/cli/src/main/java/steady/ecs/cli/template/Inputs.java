package steady.ecs.cli.template;

import java.util.HashMap;
import java.util.Map;

/**
 * What a template is evaluated with.
 *
 * @param parameters values by parameter name; those that the template does not declare are ignored
 * @param exports values for {@code Fn::ImportValue} by export name
 */
public record Inputs(
        String stackName, String region, String account, Map<String, String> parameters, Map<String, String> exports) {

    public static final String STACK_NAME = "rehearsal";

    /** A copy in which some parameters have other values. */
    public Inputs with(Map<String, String> changed) {
        Map<String, String> all = new HashMap<>(parameters);
        all.putAll(changed);
        return new Inputs(stackName, region, account, all, exports);
    }

    public String partition() {
        return region.startsWith("cn-") ? "aws-cn" : region.startsWith("us-gov-") ? "aws-us-gov" : "aws";
    }

    public String stackId() {
        return "arn:%s:cloudformation:%s:%s:stack/%s/00000000-0000-4000-8000-000000000000"
                .formatted(partition(), region, account, stackName);
    }

    public String urlSuffix() {
        return region.startsWith("cn-") ? "amazonaws.com.cn" : "amazonaws.com";
    }
}
