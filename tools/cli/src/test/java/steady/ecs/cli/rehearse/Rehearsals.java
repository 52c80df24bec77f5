package steady.ecs.cli.rehearse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import lombok.SneakyThrows;
import picocli.CommandLine;
import steady.ecs.cli.account.LiveAccount;
import steady.ecs.cli.check.RuleCase;
import steady.ecs.cli.containers.agent.ContainerAgent;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.rehearse.stack.StackEvent;
import steady.ecs.cli.rehearse.stack.TypeRegistry;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.RealTime;
import steady.ecs.cli.template.syntax.Source;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.support.Timeline;

/** Rehearses in this JVM with the shipped handlers, which are loaded once. Each rehearsal gets empty accounts. */
final class Rehearsals implements AutoCloseable {
    /** A rehearsal's result, its report as text, and what ECS's replies gave as reasons and events. */
    record Run(Rehearsal.Result result, String text, Set<String> saidByEcs) {
        List<String> statuses() {
            return result.deployments().stream()
                    .map(Rehearsal.Deployment::status)
                    .toList();
        }

        /** The reason of the first failure that was no cancellation. */
        String failure() {
            return result.events().stream()
                    .filter(event -> !event.errorCode().isEmpty())
                    .map(StackEvent::reason)
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("nothing failed in\n" + text));
        }

        long secondsAt(String logicalId, String status) {
            return result.events().stream()
                    .filter(event -> event.logicalId().equals(logicalId)
                            && event.status().equals(status))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("no " + status + " in\n" + text))
                    .seconds();
        }

        Run succeeds() {
            assertThat(result.succeeded()).as("%s", text).isTrue();
            return this;
        }

        /** The parts of a message are separated by three dots. */
        Run failsWith(String message) {
            assertThat(result.succeeded()).as("%s", text).isFalse();
            assertThat(failure()).containsSubsequence(message.split(" ?\\.\\.\\. ?", -1));
            assertThat(result.tasksLeft()).isZero();
            return this;
        }
    }

    private final Installation installation = Installation.locate();
    private final EmbeddedEcs server = EmbeddedEcs.start();
    private final ShippedHandlers handlers = new ShippedHandlers(installation, server.endpoint(), message -> {});

    /** Takes the command's paths and its options for values. */
    Run of(Object... arguments) {
        return run(new SimulatedEcs(server, Optional.empty(), new RealTime()), event -> {}, arguments);
    }

    /** Lets a test read the account after each stack event. */
    Run lookingOn(BiConsumer<LiveAccount, StackEvent> onlooker, Object... arguments) {
        SimulatedEcs ecs = new SimulatedEcs(server, Optional.empty(), new RealTime());
        return run(ecs, event -> onlooker.accept(new LiveAccount(server, ecs.account()), event), arguments);
    }

    Run withContainers(ContainerAgent agent, Timeline realTime, Object... arguments) {
        return run(new SimulatedEcs(server, Optional.of(agent), realTime), event -> {}, arguments);
    }

    private Run run(SimulatedEcs ecs, Consumer<StackEvent> onEvent, Object... arguments) {
        LoadedTemplates loaded = CommandLine.populateCommand(
                        new TemplateOptions(),
                        Stream.of(arguments).map(Object::toString).toArray(String[]::new))
                .load(installation, true);
        Set<String> saidByEcs = ConcurrentHashMap.newKeySet();
        ecs.account()
                .listen(exchange -> exchange.result().ifPresent(reply -> {
                    saidByEcs.addAll(reply.findValuesAsText("stoppedReason"));
                    saidByEcs.addAll(reply.findValuesAsText("message"));
                }));
        StringWriter text = new StringWriter();
        RehearsalReport report = new TextReport(new PrintWriter(text, true), loaded.eventNames());
        report.rehearsalStarted(loaded.assumptions(true, loaded.warnings()));
        TypeRegistry registry = new TypeRegistry(
                stack -> RehearseCommand.types(stack, ecs, handlers, arn -> {}),
                Map.of(),
                ecs,
                loaded.firstInputs(),
                "");
        Rehearsal.Result result = new Rehearsal(registry, ecs, loaded.firstInputs(), alsoTelling(onEvent, report))
                .run(loaded.releases(), () -> {}, Optional.empty());
        return new Run(result, text.toString(), saidByEcs);
    }

    private static RehearsalReport alsoTelling(Consumer<StackEvent> listener, RehearsalReport report) {
        InvocationHandler both = (proxy, method, arguments) -> {
            if (arguments[0] instanceof StackEvent event) {
                listener.accept(event);
            }
            return method.invoke(report, arguments);
        };
        return (RehearsalReport) Proxy.newProxyInstance(
                RehearsalReport.class.getClassLoader(), new Class<?>[] {RehearsalReport.class}, both);
    }

    /** Writes one of the checks' sound stacks, with edits in the form that their cases have. */
    @SneakyThrows(IOException.class)
    static Path edited(Path file, String base, String edits) {
        String description = "base: " + base + "\nset:\n" + (edits.isBlank() ? "{}" : edits).indent(2);
        RuleCase edited = new RuleCase(
                Source.decode("edits", description.getBytes(UTF_8)).parse().asMapping("the edits"));
        return Files.writeString(file, RuleCase.text(edited.template()));
    }

    @Override
    public void close() {
        handlers.close();
        server.close();
    }
}
