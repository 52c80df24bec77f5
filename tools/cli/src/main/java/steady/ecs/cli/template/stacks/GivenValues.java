package steady.ecs.cli.template.stacks;

import java.util.Map;
import java.util.Optional;

/**
 * What the user says of the deployment. Each applies to every stack.
 *
 * @param exports values for {@code Fn::ImportValue} by export name
 */
public record GivenValues(
        Optional<String> stackName,
        Optional<String> region,
        Optional<String> account,
        Map<String, String> parameters,
        Map<String, String> exports) {}
