package steady.ecs.cli.rehearse;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import steady.ecs.cli.Program;

/** The handler's live checks read a rehearsal's placeholders. */
class LiveChecksIT {
    private static final Rehearsals REHEARSALS = new Rehearsals();

    @AfterAll
    static void close() {
        REHEARSALS.close();
    }

    @Test
    void aMissingRouteHasOneCauseCodeAndFailsAtTheFirstTask() {
        Rehearsals.Run run =
                OneCause.isGivenEverywhere(REHEARSALS, Program.ROOT.resolve("examples/check/no-route.yaml"));

        assertThat(run.failure()).containsPattern("Route table rtb-\\w+ \\(PrivateRoutes\\) has no route out");
        assertThat(run.secondsAt("Web", "CREATE_FAILED")).isLessThan(120);
    }
}
