package steady.ecs.benchmarks.check;

import java.util.regex.Pattern;

/** Makes larger templates from the example, whose last resources are its service's own and have names with Web. */
record ScaledTemplate(String example) {
    private static final Pattern RESOURCE = Pattern.compile("(?m)^  \\w+:$");

    /** Each service has its own role, security group, secret, log group, target group and listener rule. */
    String withServices(int count) {
        int start = example.indexOf("  Web");
        StringBuilder template = new StringBuilder(example.substring(0, start));
        for (int i = 1; i <= count; i++) {
            template.append(
                    example.substring(start).replace("Web", "Web" + i).replace("Priority: 1", "Priority: " + i));
        }
        return template.toString();
    }

    /** As many services as fit, and then log groups. */
    String withResources(int count) {
        int shared = resourcesIn(withServices(0));
        StringBuilder template =
                new StringBuilder(withServices((count - shared) / (resourcesIn(withServices(1)) - shared)));
        for (int i = resourcesIn(template); i < count; i++) {
            template.append("  Logs").append(i).append(":\n    Type: AWS::Logs::LogGroup\n");
        }
        return template.toString();
    }

    private static int resourcesIn(CharSequence template) {
        return (int) RESOURCE.matcher(template).results().count();
    }
}
