package steady.ecs.cluster;

import java.time.Duration;
import java.util.Map;
import steady.ecs.provider.testing.SchemaContract;
import steady.ecs.simulator.cloudformation.Action;

class ClusterSchemaTest extends SchemaContract {
    ClusterSchemaTest() {
        super(ClusterFixture.HANDLERS);
    }

    @Override
    protected String ownProperty() {
        return "OnDelete";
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
