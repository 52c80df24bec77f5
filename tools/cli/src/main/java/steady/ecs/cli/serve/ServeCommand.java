package steady.ecs.cli.serve;

import java.io.IOException;
import java.io.PrintWriter;
import java.net.BindException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import steady.ecs.cli.containers.ContainerOptions;
import steady.ecs.cli.containers.Containers;
import steady.ecs.cli.containers.agent.ContainerAgent;
import steady.ecs.cli.containers.agent.PacedTimeline;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.RealTime;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;

/** {@code steady serve}: what {@code sam local start-lambda} and an AWS account would be to {@code cfn}. */
@Command(
        name = "serve",
        description = "Serve both types' handlers on loopback, with the embedded ECS behind them, for cfn test and"
                + " cfn invoke.")
public final class ServeCommand implements Callable<Integer> {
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

    @Option(
            names = "--ecs-listen",
            paramLabel = "ADDRESS:PORT",
            description = "Also serve the embedded ECS at this address, such as 0.0.0.0:4566, for sam local.")
    private String ecsListen;

    @Mixin
    private ContainerOptions containerOptions;

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        Consumer<String> handlerLog = logs ? message -> out.println("  " + message.strip()) : message -> {};
        Optional<ListenAddress> otherAddress = Optional.ofNullable(ecsListen).map(ListenAddress::parse);
        try (EmbeddedEcs ecs = listen();
                Containers containers =
                        containerOptions.open(spec.commandLine().getErr()).orElse(null);
                ShippedHandlers handlers = new ShippedHandlers(Installation.locate(), ecs.endpoint(), handlerLog)) {
            List<String> banner =
                    new ArrayList<>(List.of("Lambda and STS: " + ecs.endpoint(), "Embedded ECS:   " + ecs.endpoint()));
            otherAddress.ifPresent(address -> banner.add("Also at:        " + address.serve(ecs)));
            Optional<ContainerAgent> agent = Optional.ofNullable(containers).map(Containers::agent);
            Account account = agent.map(present -> accountWithContainers(ecs, present, out))
                    .orElseGet(ecs::newAccount);
            account.assumeExternalResources();
            if (agent.isPresent()) {
                banner.add("Access key:     " + account.accessKeyId());
                banner.add("No other key is accepted, since " + containers.description() + ".");
            } else {
                ecs.setDefaultAccount(account);
            }
            PacedTimeline timeline = new PacedTimeline(
                    account::now,
                    account::advance,
                    () -> agent.map(ContainerAgent::poll).orElse(false),
                    new RealTime());
            ecs.mount(InvokeApi.PATH, new InvokeApi(kind -> handlers.type(kind).provider(), timeline, out::println));
            // One write, so that a reader that wants only the first line cannot make it fail.
            out.print(String.join("\n", banner) + "\nNothing is stored. Stop with Ctrl-C.\n");
            // Whoever started the server is waiting for its address, so end if that was lost.
            if (!out.checkError() && !System.out.checkError()) {
                // Handlers that run elsewhere really wait.
                timeline.keepRealTime();
            }
        }
        return 0;
    }

    private static Account accountWithContainers(EmbeddedEcs ecs, ContainerAgent agent, PrintWriter out) {
        agent.listen((service, message) -> out.println(service + ": " + message));
        agent.listenForFailures(
                (service, lines) -> out.println(service + ": A task failed. " + String.join("\n  ", lines)));
        Account account = ecs.newPrivateAccount();
        account.runTasksWith(agent.newRunner());
        return account;
    }

    private EmbeddedEcs listen() throws IOException {
        if (port < 0 || port > ListenAddress.MAX_PORT) {
            throw new BadInputException(
                    "--port must be from 0 to " + ListenAddress.MAX_PORT + ", but is " + port + ".");
        }
        try {
            return EmbeddedEcs.start(port);
        } catch (BindException e) {
            throw new BadInputException(
                    "Cannot listen on port " + port + ": " + e.getMessage() + ". Choose another with --port.", e);
        }
    }
}
