package steady.ecs.core.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Writes docs/causes.md from the table of causes when steady.record is true, and otherwise holds the page to it. */
class CausesPageTest {
    private static final String INTRODUCTION = """
            # Causes

            Every cause that Steady can name, with its code, its class and the fix that the message gives. Steady looks for
            them in a task's stopped reason, its containers' reasons and the service's events. The first row that matches
            wins. Any other reason is `unrecognised`, and is quoted as it is. [The gate](gate.md) acts on the class.

            | Class | Effect |
            |---|---|
            | Permanent | Fails the rollout at once if none of its tasks has run, and is a strike otherwise |
            | Strike | Counts toward the strike limit |
            | Placement | Fails the rollout after `PlacementGraceSeconds` without progress |
            | Misconfigured | An event says that ECS lacks something that the service needs. Fails the rollout if that outlasts the grace |
            | Notice | Explains a wait, or a stall that has no other cause. It is no strike |
            | Stall | No task or event explains why there has been no progress for `StallSeconds` |
            | ECS's verdict | Fails the rollout at once |
            | Pre-deploy task | Fails the operation that ran the [pre-deploy task](pre-deploy-task.md) |
            | Ignored | Says nothing about the revision that is being deployed |

            A message names the container whose reason or exit stopped the task. That is never GuardDuty's sidecar, nor a
            container that ECS killed after one that depends on it had ended, such as a log router. If a task never starts
            because containers wait for another, through `DependsOn` or for the Service Connect proxy, that one is named. With
            `LogLines`, a log that shows a command that cannot be run gives a crash the fix of that cause.

            This page is generated from `Cause`. [Development](development.md#generated-and-pinned-files) says how.

            | Code | Cause | Class | Fix |
            |---|---|---|---|
            """;

    @Test
    void thePageListsEveryCause() throws IOException {
        Path file = Path.of(System.getProperty("steady.root"), "docs/causes.md");
        String page = Arrays.stream(Cause.values())
                .map(CausesPageTest::row)
                .collect(Collectors.joining("", INTRODUCTION, ""));
        if (Boolean.getBoolean("steady.record")) {
            Files.writeString(file, page);
        }

        assertThat(file).hasContent(page);
    }

    private static String row(Cause cause) {
        String headline = plain(cause.headline()) + (cause == Cause.OUT_OF_MEMORY ? ": out of memory" : "");
        return "| `%s` | %s | %s | %s |\n".formatted(cause.code(), headline, classOf(cause), plain(cause.fix()));
    }

    private static String classOf(Cause cause) {
        return switch (cause.kind()) {
            case PERMANENT -> "Permanent";
            case MAY_HEAL, CRASH -> "Strike";
            case PLACEMENT -> "Placement";
            case MISCONFIGURED -> "Misconfigured";
            case NOTICE -> "Notice";
            case STALL -> "Stall";
            case ECS_VERDICT -> "ECS's verdict";
            case PRE_DEPLOY -> "Pre-deploy task";
            case BENIGN -> "Ignored";
        };
    }

    private static String plain(String template) {
        return template.replace("{definition}", "the task definition").replaceAll("\\{\\w+}", "*X*");
    }
}
