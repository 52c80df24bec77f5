package steady.ecs.core.model;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The ARNs of a load balancer's target groups, alone or inside ECS's messages. */
public final class TargetGroups {
    private static final Pattern ARN = Pattern.compile("arn:(?:[^:\\s]*:){4}targetgroup/([\\w-]+)/\\w+");

    public static Stream<String> namesIn(String text) {
        return ARN.matcher(text).results().map(arn -> arn.group(1));
    }

    public static String withNamesForArns(String text) {
        return ARN.matcher(text).replaceAll("$1");
    }
}
