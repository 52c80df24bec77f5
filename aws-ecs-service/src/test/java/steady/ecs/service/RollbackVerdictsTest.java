package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** A rollback gets no early verdict, but it does not wait 36 hours for tasks that keep failing. */
class RollbackVerdictsTest {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    RollbackVerdictsTest() {
        succeeded(fixture.deploy(true, ""));
    }

    @ParameterizedTest
    @EnumSource(names = {"MISSING_IMAGE", "ACCESS_DENIED", "CRASH_LOOP", "NO_INSTANCES"})
    void tasksThatKeepFailingFailItWithinTwoHours(Fault fault) {
        fixture.ecs.inject(fault, "shop:1");

        assertThat(failed(rollBackForAtMost(Duration.ofHours(2)), "NotStabilized"))
                .containsIgnoringCase(fixture.ecs.expectedInMessage(fault, "shop:1"))
                .contains("the rollback");
    }

    @Test
    void aFaultThatSomeoneMendsWithinAnHourDoesNot() {
        fixture.ecs.inject(Fault.MISSING_IMAGE, "shop:1");
        fixture.ecs.after(Duration.ofHours(1), () -> fixture.ecs.heal("shop:1"));

        succeeded(rollBackForAtMost(Duration.ofHours(2)));
    }

    @Test
    void slowTasksDoNotEvenAfterACrash() {
        fixture.ecs.behave(
                "shop:1",
                launch -> launch.ordinal() == 0
                        ? TaskOutcome.exits(1, Duration.ofSeconds(5))
                        : TaskOutcome.runs().pullingFor(Duration.ofMinutes(130)));

        succeeded(rollBackForAtMost(Duration.ofHours(5)));
    }

    private Reply rollBackForAtMost(Duration limit) {
        Instant began = fixture.ecs.now();
        Operation rollback = fixture.web.startRollback();
        while (!rollback.isDone()) {
            assertThat(fixture.since(began)).isLessThan(limit);
            rollback.step();
            fixture.ecs.advance(Duration.ofMinutes(1));
        }
        return rollback.result();
    }
}
