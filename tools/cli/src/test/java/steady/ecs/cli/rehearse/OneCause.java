package steady.ecs.cli.rehearse;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import steady.ecs.cli.check.CheckRun;

/** Holds a template with one mistake to one cause code, wherever the user meets it. */
final class OneCause {
    private OneCause() {}

    static Rehearsals.Run isGivenEverywhere(Rehearsals rehearsals, Path template) {
        List<String> ofCheck = CheckRun.of(template).errors().stream()
                .map(finding -> finding.get("rule").asText())
                .toList();

        List<String> ofWhy = new ArrayList<>();
        Rehearsals.Run run = rehearsals.lookingOn(
                (account, event) -> {
                    if (!event.errorCode().isEmpty()
                            && !event.physicalId().isEmpty()
                            && !event.reason().startsWith("CreateService failed")) {
                        ofWhy.add(account.why(event.physicalId() + " --json")
                                .exits(1)
                                .cause());
                    } else if (event.status().equals("ROLLBACK_COMPLETE")) {
                        ofWhy.add(
                                account.why("--stack rehearsal --json").exits(1).cause());
                    }
                },
                template);

        assertThat(ofWhy).isNotEmpty().containsOnly(ofWhy.get(0));
        assertThat(ofCheck).contains(ofWhy.get(0));
        assertThat(run.failure()).contains("(" + ofWhy.get(0) + ")");
        return run;
    }
}
