package steady.ecs.service;

import java.time.Duration;
import java.util.Map;
import steady.ecs.provider.testing.SchemaContract;
import steady.ecs.simulator.cloudformation.Action;

class ServiceSchemaTest extends SchemaContract {
    ServiceSchemaTest() {
        super(ServiceFixture.HANDLERS);
    }

    @Override
    protected String ownProperty() {
        return "Convergence";
    }

    @Override
    protected Map<Action, Duration> timeouts() {
        return Map.of(
                Action.CREATE,
                CreateHandler.TIMEOUT,
                Action.UPDATE,
                UpdateHandler.TIMEOUT,
                Action.DELETE,
                DeleteHandler.TIMEOUT);
    }
}
