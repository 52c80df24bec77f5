package steady.ecs.benchmarks.lab;

import java.net.URI;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.cloudformation.ResourceType;

/** The shipped handler jars, and the embedded ECS that receives all their AWS calls. */
public final class TestEnvironment implements AutoCloseable {
    private final EmbeddedEcs ecs = EmbeddedEcs.start();
    private final ShippedHandlers handlers;

    public TestEnvironment(Installation installation) {
        handlers = new ShippedHandlers(installation, endpoint(), message -> {});
    }

    /** An empty account. Close it to free its history. */
    public AccountFixture newAccount(long seed) {
        return new AccountFixture(ecs, seed);
    }

    public URI endpoint() {
        return ecs.endpoint();
    }

    public ResourceType type(ResourceKind kind) {
        return handlers.type(kind);
    }

    @Override
    public void close() {
        handlers.close();
        ecs.close();
    }
}
