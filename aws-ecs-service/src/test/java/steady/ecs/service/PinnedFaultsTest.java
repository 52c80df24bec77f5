package steady.ecs.service;

import static steady.ecs.service.ServiceFixture.fargate;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import steady.ecs.provider.testing.Pinned;
import steady.ecs.provider.testing.Transcript;
import steady.ecs.simulator.scenario.Fault;

/** The messages, delays, contexts and calls of a create, an update, a rollback and a delete under each named fault. */
class PinnedFaultsTest {
    @ParameterizedTest
    @EnumSource
    void theHandlersBehaveAsPinned(Fault fault) throws IOException {
        Pinned.assertUnchanged(fault.label() + ".txt", createAndDelete(fault) + updateAndRollBack(fault));
    }

    private static String createAndDelete(Fault fault) {
        try (ServiceFixture shop = new ServiceFixture()) {
            shop.ecs.inject(fault, "shop:2");
            Transcript transcript = new Transcript(shop.ecs, shop.web);
            transcript.record("Create", shop.web.startCreate(fargate("TaskDefinition: 'shop:2'")));
            transcript.record("Delete", shop.web.startDelete());
            return transcript.toString();
        }
    }

    private static String updateAndRollBack(Fault fault) {
        try (ServiceFixture shop = new ServiceFixture()) {
            shop.running(ServiceFixture.BALANCED);
            shop.ecs.inject(fault, "shop:2");
            Transcript transcript = new Transcript(shop.ecs, shop.web);
            String changes =
                    ServiceFixture.BALANCED + ", TaskDefinition: 'shop:2', DesiredCount: 4, Convergence: {LogLines: 3}";
            if (transcript
                    .record("Update", shop.web.startUpdate(fargate(changes)))
                    .isFailure()) {
                transcript.record("Rollback", shop.web.startRollback());
            }
            return transcript.toString();
        }
    }
}
