package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.service.ServiceFixture.fargate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import steady.ecs.provider.testing.Transcript;
import steady.ecs.simulator.scenario.Fault;

/**
 * The messages, delays, contexts and calls of a create, an update, a rollback and a delete under each named fault.
 * After an intended change, the files in target/pinned replace the pinned ones.
 */
class PinnedFaultsTest {
    @ParameterizedTest
    @EnumSource
    void theHandlersBehaveAsPinned(Fault fault) throws IOException {
        String file = fault.label() + ".txt";
        Path actual = Files.createDirectories(Path.of("target/pinned")).resolve(file);

        Files.writeString(actual, createAndDelete(fault) + updateAndRollBack(fault));

        assertThat(actual).hasSameTextualContentAs(Path.of("src/test/resources/pinned", file));
    }

    private static String nextRevision(Fault fault) {
        return "TaskDefinition: 'shop:2'" + (fault.onlyInOneOffTasks() ? ", " + ServiceFixture.MIGRATES : "");
    }

    private static String createAndDelete(Fault fault) {
        try (ServiceFixture fixture = new ServiceFixture()) {
            fixture.ecs.inject(fault, "shop:2");
            Transcript transcript = new Transcript(fixture.ecs, fixture.web);
            transcript.record("Create", fixture.web.startCreate(fargate(nextRevision(fault))));
            transcript.record("Delete", fixture.web.startDelete());
            return transcript.toString();
        }
    }

    private static String updateAndRollBack(Fault fault) {
        try (ServiceFixture fixture = new ServiceFixture()) {
            fixture.running(ServiceFixture.BALANCED);
            fixture.ecs.inject(fault, "shop:2");
            Transcript transcript = new Transcript(fixture.ecs, fixture.web);
            String changes = ServiceFixture.BALANCED + ", " + nextRevision(fault)
                    + ", DesiredCount: 4, Convergence: {LogLines: 3}";
            if (transcript
                    .record("Update", fixture.web.startUpdate(fargate(changes)))
                    .isFailure()) {
                transcript.record("Rollback", fixture.web.startRollback());
            }
            return transcript.toString();
        }
    }
}
