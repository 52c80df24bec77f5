package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.LaggingReads;

/** The watch under reads that trail our write. */
class StaleWatchTest {
    private static final String ACCEPTED = "Convergence: {WaitFor: 'ACCEPTED'}";

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @ParameterizedTest
    @ValueSource(ints = {200, 300, 420})
    void aServiceThatNoReadHasShownYetIsNotTakenForDeleted(int seconds) {
        freezeReads();
        thawReadsAfter(Duration.ofSeconds(seconds));

        succeeded(fixture.web.create(fargate("")));
    }

    @Test
    void aServiceThatNoReadEverShowsIsReportedAsSuch() {
        freezeReads();

        Reply reply = fixture.web.create(fargate(""));

        assertThat(failed(reply, "NotStabilized")).contains("no read has shown").doesNotContain("was deleted");
        assertThat(reply.model().path("ServiceArn").asText()).endsWith("service/prod/web");
    }

    @ParameterizedTest
    @ValueSource(strings = {ACCEPTED, "DesiredCount: 0"})
    void aCreateSucceedsOnlyOnceAReadHasShownTheService(String shortCut) {
        freezeReads();
        Instant freshAt = thawReadsAfter(Duration.ofSeconds(60));

        succeeded(fixture.web.create(fargate(shortCut)));

        assertThat(fixture.ecs.now()).isBetween(freshAt, freshAt.plusSeconds(20));
    }

    @ParameterizedTest
    @ValueSource(strings = {"TaskDefinition: 'shop:2'", "DesiredCount: 3"})
    void anAcceptedUpdateSucceedsOnlyOnceAReadHasShownIt(String change) {
        // A stale read shows the service as before its last write, which must not be that of a tag.
        fixture.web.typeConfiguration("{BookkeepingTags: false}");
        fixture.running(ACCEPTED);
        freezeReads();
        Instant freshAt = thawReadsAfter(Duration.ofSeconds(60));

        succeeded(fixture.web.update(fargate(ACCEPTED + ", " + change)));

        assertThat(fixture.ecs.now()).isBetween(freshAt, freshAt.plusSeconds(20));
    }

    @Test
    void withFreshReadsAnAcceptedCreateEndsAtItsSecondReply() {
        Operation create = fixture.web.startCreate(fargate(ACCEPTED));

        succeeded(create.run());

        assertThat(create.events()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"45, 2", "79, 3", "174, 2", "300, 30"})
    void crashedTasksThatLaggingReadsShowAsRunningProveNothing(int lagSeconds, int count) {
        fixture.running("");
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:2");
        fixture.ecs.lagReads(Duration.ofSeconds(lagSeconds), LaggingReads.TASKS);
        Instant deadline = fixture.ecs.now().plus(Duration.ofMinutes(7)).plusSeconds(lagSeconds);
        Operation update = fixture.web.startUpdate(fargate("TaskDefinition: 'shop:2', DesiredCount: " + count));

        Reply reply;
        do {
            reply = update.step();
        } while (!update.isDone() && fixture.ecs.now().isBefore(deadline));

        assertThat(failed(reply, "NotStabilized")).contains("keeps crashing");
    }

    @ParameterizedTest
    @CsvSource({"DATABASE_STARTING, 79, 2", "DATABASE_STARTING, 300, 1", "FEW_CRASHES, 174, 60", "ONE_BAD_ZONE, 300, 6"
    })
    void aFaultThatHealsIsNoFailureUnderLaggingReads(Fault fault, int lagSeconds, int count) {
        fixture.ecs.inject(fault, "shop:2");
        fixture.ecs.lagReads(Duration.ofSeconds(lagSeconds), LaggingReads.TASKS);

        succeeded(fixture.web.create(fargate("TaskDefinition: 'shop:2', DesiredCount: " + count)));
    }

    private void freezeReads() {
        fixture.ecs.setApiFaults(
                ApiFaults.none().with(ApiFaults.Kind.STALE_READ, 1).withStaleness(Duration.ofHours(1)));
    }

    private Instant thawReadsAfter(Duration delay) {
        fixture.ecs.after(delay, () -> fixture.ecs.setApiFaults(ApiFaults.none()));
        return fixture.ecs.now().plus(delay);
    }
}
