package steady.ecs.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.check.rules.CapacityRule;
import steady.ecs.core.check.rules.Checks;
import steady.ecs.core.check.rules.LoadBalancerRule;
import steady.ecs.core.check.rules.NetworkRule;
import steady.ecs.core.check.rules.RoleRule;
import steady.ecs.core.check.rules.ServiceRule;
import steady.ecs.core.check.rules.TaskDefinitionRule;

/** Writes docs/rules.md from the tables of rules when steady.record is true, and otherwise holds the page to them. */
class RulesPageTest {
    private static final String INTRODUCTION = """
            # Rules

            What [`steady check`](check.md) requires. A rule that is also a [cause](causes.md) of a failed deployment has
            that cause's code. The rules come from the sources given, and none has been tried on AWS.

            | Effect | Means |
            |---|---|
            | Refused | ECS refuses the resource, even if the service has no tasks |
            | Tasks fail | Tasks cannot be placed, start or become healthy. With `DesiredCount: 0` it is only a warning |

            This page is generated from the rules' tables. [Development](development.md#generated-and-pinned-files) says how.
            """;

    private static final Map<Class<?>, String> HEADINGS = Map.of(
            TaskDefinitionRule.class, "Task definitions",
            ServiceRule.class, "Services",
            NetworkRule.class, "Network paths",
            RoleRule.class, "Roles and policies",
            LoadBalancerRule.class, "Load balancers",
            CapacityRule.class, "Capacity");

    @Test
    void thePageListsEveryRuleWithItsSource() throws IOException {
        Path file = Path.of(System.getProperty("steady.root"), "docs/rules.md");
        StringBuilder page = new StringBuilder(INTRODUCTION);
        String heading = "";
        for (CheckRule rule : Checks.rules()) {
            if (!HEADINGS.get(rule.getClass()).equals(heading)) {
                heading = HEADINGS.get(rule.getClass());
                page.append("\n## %s\n\n| Rule | Effect | Requirement |\n|---|---|---|\n".formatted(heading));
            }
            page.append(row(rule.entry()));
        }
        if (Boolean.getBoolean("steady.record")) {
            Files.writeString(file, page);
        }

        assertThat(Checks.rules())
                .allSatisfy(rule -> assertThat(rule.entry().source()).startsWith("https://"));
        assertThat(file).hasContent(page.toString());
    }

    private static String row(CheckRule.Entry rule) {
        String effect = rule.effect() == CheckRule.Effect.REFUSED ? "Refused" : "Tasks fail";
        return "| `%s` | %s | %s [Source](%s) |\n".formatted(rule.code(), effect, rule.requirement(), rule.source());
    }
}
