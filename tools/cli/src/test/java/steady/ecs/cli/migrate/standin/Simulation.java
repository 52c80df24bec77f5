package steady.ecs.cli.migrate.standin;

import java.io.IOException;
import java.net.URI;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.support.Installation;
import steady.ecs.simulator.EmbeddedEcs;

/** What is slow to start, and so is shared by the tests of a class. */
public final class Simulation implements AutoCloseable {
    private final EmbeddedEcs ecs = EmbeddedEcs.start();
    private final ShippedHandlers handlers = new ShippedHandlers(Installation.locate(), ecs.endpoint(), line -> {});
    private final Jmespath jmespath;

    public Simulation() throws IOException, InterruptedException {
        jmespath = new Jmespath();
    }

    public CloudFormation newAccount() {
        return new CloudFormation(ecs.newAccount(), handlers);
    }

    public FastAwsCli cliOf(CloudFormation cloudFormation) {
        return new FastAwsCli(cloudFormation, jmespath);
    }

    public URI ecsEndpoint() {
        return ecs.endpoint();
    }

    @Override
    public void close() {
        jmespath.close();
        handlers.close();
        ecs.close();
    }
}
