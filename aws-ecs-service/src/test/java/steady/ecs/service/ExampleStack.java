package steady.ecs.service;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.example.ExampleSurroundings;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.ServiceSelector;

/** The service web in the example's sound surroundings, in a stack to which a test can add other resources. */
final class ExampleStack implements AutoCloseable {
    static final ServiceSelector WEB = ServiceSelector.named(ExampleSurroundings.CLUSTER, "web");

    private final ServiceFixture fixture;
    final Account ecs;
    final ResourceDriver web;
    final String revision;

    ExampleStack() {
        this(1);
    }

    ExampleStack(long seed) {
        fixture = new ServiceFixture(seed);
        ecs = fixture.ecs;
        web = fixture.web;
        ExampleSurroundings.putIn(ecs);
        revision = ExampleSurroundings.register(ecs, "v1", UnaryOperator.identity());
    }

    Reply create() {
        return create("");
    }

    /** With these properties changed. */
    Reply create(String changes) {
        return web.create(
                ResourceDriver.with(ExampleSurroundings.serviceProperties("web", revision), "{" + changes + "}"));
    }

    /** To a new image. */
    Reply update() {
        return web.update(ExampleSurroundings.serviceProperties(
                "web", ExampleSurroundings.register(ecs, "v2", UnaryOperator.identity())));
    }

    /** When a task was first told to stop for a fault, or ECS first refused to launch one. */
    Instant firstFailure() {
        Stream<Instant> stops = ecs.tasks("web").stream()
                .filter(task -> task.stoppedReason()
                        .filter(reason -> !reason.startsWith("Scaling"))
                        .isPresent())
                .flatMap(task -> task.stoppingAt().stream());
        Stream<Instant> refusals = fixture.live()
                .get("events")
                .valueStream()
                .filter(event -> event.get("message").asText().contains("failed to launch"))
                .map(event -> Instant.ofEpochSecond(event.get("createdAt").asLong()));
        return Stream.concat(stops, refusals).min(Comparator.naturalOrder()).orElseThrow();
    }

    Set<String> servicesCalled() {
        return ecs.calls().stream().map(Call::service).collect(Collectors.toSet());
    }

    Duration since(Instant then) {
        return fixture.since(then);
    }

    @Override
    public void close() {
        fixture.close();
    }
}
