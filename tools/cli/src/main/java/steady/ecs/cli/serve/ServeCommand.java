package steady.ecs.cli.serve;

import java.io.IOException;
import java.io.PrintWriter;
import java.net.BindException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.Installation;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;

/** {@code steady serve}: what {@code sam local start-lambda} and an AWS account would be to {@code cfn}. */
@Command(
        name = "serve",
        description = "Serve both types' handlers on loopback, with the embedded ECS behind them, for cfn test and"
                + " cfn invoke.")
public final class ServeCommand implements Callable<Integer> {
    private static final int MAX_PORT = 65_535;
    private static final Duration TICK = Duration.ofSeconds(1);

    @Spec
    private CommandSpec spec;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            defaultValue = "3001",
            description = "The port on 127.0.0.1, or 0 for any free one. Default: ${DEFAULT-VALUE}, as cfn expects.")
    private int port;

    @Option(names = "--logs", description = "Also print what the handlers log.")
    private boolean logs;

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        Consumer<String> handlerLog = logs ? message -> out.println("  " + message.strip()) : message -> {};
        try (EmbeddedEcs ecs = listen();
                ShippedHandlers handlers = new ShippedHandlers(Installation.locate(), ecs.endpoint(), handlerLog)) {
            Account account = ecs.newAccount();
            account.assumeExternalResources();
            ecs.setDefaultAccount(account);

            ecs.mount(InvokeApi.PATH, new InvokeApi(kind -> handlers.type(kind).provider(), account, out::println));
            // One write, so that a reader that wants only the first line cannot make it fail.
            out.print("Lambda and STS: %1$s%nEmbedded ECS:   %1$s%nNothing is stored. Stop with Ctrl-C.%n"
                    .formatted(ecs.endpoint()));
            // Whoever started the server is waiting for its address, so end if that was lost.
            if (!out.checkError() && !System.out.checkError()) {
                tickUntilInterrupted(account);
            }
        }
        return 0;
    }

    private EmbeddedEcs listen() throws IOException {
        if (port < 0 || port > MAX_PORT) {
            throw new BadInputException("--port must be from 0 to " + MAX_PORT + ", but is " + port + ".");
        }
        try {
            return EmbeddedEcs.start(port);
        } catch (BindException e) {
            throw new BadInputException(
                    "Cannot listen on port " + port + ": " + e.getMessage() + ". Choose another with --port.", e);
        }
    }

    /** Real time passes on the virtual clock too, for handlers that run elsewhere and really wait. */
    private static void tickUntilInterrupted(Account account) {
        try {
            while (true) {
                Thread.sleep(TICK.toMillis());
                account.advance(TICK);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
