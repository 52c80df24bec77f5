package steady.ecs.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import steady.ecs.provider.testing.SchemaContract;
import steady.ecs.simulator.cloudformation.Action;

class ClusterSchemaTest extends SchemaContract {
    ClusterSchemaTest() {
        super(ClusterFixture.HANDLERS);
    }

    @Override
    protected List<String> ownProperties() {
        return List.of("OnDelete");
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
