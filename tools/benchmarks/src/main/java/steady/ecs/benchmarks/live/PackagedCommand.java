package steady.ecs.benchmarks.live;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import lombok.Getter;
import steady.ecs.benchmarks.lab.ProcessCost;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.example.ExampleSurroundings;

/** {@code ./steady} in a process of its own, reading an account that has the example's cluster, surroundings and two revisions. */
final class PackagedCommand implements AutoCloseable {
    private final EmbeddedEcs server = EmbeddedEcs.start();
    private final Path root;

    @Getter
    private final Account account = server.newAccount(1);

    PackagedCommand(Path root) {
        this.root = root;
        server.setDefaultAccount(account);
        ExampleSurroundings.setUpWithTwoRevisions(account);
    }

    /** The user's own AWS settings are left out. */
    ProcessCost run(int exitCode, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                "env",
                "-u",
                "AWS_PROFILE",
                "AWS_CONFIG_FILE=/dev/null",
                "AWS_ACCESS_KEY_ID=testing",
                "AWS_SECRET_ACCESS_KEY=testing",
                "AWS_REGION=us-east-1",
                root + "/steady"));
        command.addAll(List.of(arguments));
        command.add("--endpoint-url=" + server.endpoint());
        return ProcessCost.of(command, Set.of(exitCode));
    }

    @Override
    public void close() {
        server.close();
    }
}
