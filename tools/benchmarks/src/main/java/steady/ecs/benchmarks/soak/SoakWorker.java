package steady.ecs.benchmarks.soak;

import java.util.function.Consumer;
import lombok.Getter;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.support.Installation;

/**
 * One thread's own copy of the shipped handlers. All threads share one embedded ECS, because the SDK's endpoint is set
 * for the whole JVM.
 */
final class SoakWorker implements AutoCloseable {
    private final TestEnvironment environment;

    @Getter
    private final ShippedHandlers handlers;

    private Consumer<String> log = message -> {};

    SoakWorker(Installation installation, TestEnvironment environment) {
        this.environment = environment;
        this.handlers = new ShippedHandlers(installation, environment.endpoint(), message -> log.accept(message));
    }

    AccountFixture newAccount(long seed) {
        return environment.newAccount(seed);
    }

    void logTo(Consumer<String> sink) {
        log = sink;
    }

    @Override
    public void close() {
        handlers.close();
    }
}
