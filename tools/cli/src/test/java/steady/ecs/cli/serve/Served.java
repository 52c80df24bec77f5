package steady.ecs.cli.serve;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;

/** A running {@code steady serve}, and {@code cfn} pointed at it. */
final class Served implements AutoCloseable {
    private final Program.Running server;
    private final URI endpoint;

    Served() throws IOException, InterruptedException {
        this(Map.of());
    }

    Served(Map<String, Object> environment) throws IOException, InterruptedException {
        Program program = Program.steady("serve", "--port", "0");
        environment.forEach(program::env);
        server = program.start();
        endpoint = server.address();
    }

    URI endpoint() {
        return endpoint;
    }

    String output() throws IOException {
        return server.output();
    }

    Program.Result cfn(ResourceKind kind, Object... arguments) throws IOException, InterruptedException {
        return cfnIn(Installation.locate().project(kind), arguments);
    }

    Program.Result cfnIn(Path folder, Object... arguments) throws IOException, InterruptedException {
        List<Object> command =
                new ArrayList<>(List.of(Program.ROOT.resolve("scripts/cfn-local"), "--aws-endpoint", endpoint));
        command.addAll(List.of(arguments));
        return Program.of(command.toArray())
                .in(folder)
                // cfn would read the developer's own type configuration from there.
                .env("HOME", Files.createTempDirectory("home"))
                .run();
    }

    @Override
    public void close() {
        server.close();
    }
}
