package steady.ecs.cli.template.stacks;

import java.util.Optional;
import steady.ecs.cli.template.Template;

/** The template of a stack that is nested in no other, with what a CDK manifest says of the stack. */
public record StackTemplate(
        Template template, Optional<String> stackName, Optional<String> region, Optional<String> account) {
    public static StackTemplate of(Template template) {
        return new StackTemplate(template, Optional.empty(), Optional.empty(), Optional.empty());
    }

    public String file() {
        return template.source().name();
    }
}
