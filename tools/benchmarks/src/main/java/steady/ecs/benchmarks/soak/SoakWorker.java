package steady.ecs.benchmarks.soak;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import lombok.Getter;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;

/**
 * One thread's own copy of the shipped handlers. All threads share one embedded ECS, because the SDK's endpoint is set
 * for the whole JVM.
 */
final class SoakWorker implements AutoCloseable {
    private final TestEnvironment environment;

    @Getter
    private final ShippedHandlers handlers;

    private final Map<ResourceKind, RolePolicy> roles = new EnumMap<>(ResourceKind.class);
    private Consumer<String> log = message -> {};

    SoakWorker(Installation installation, TestEnvironment environment) {
        this.environment = environment;
        this.handlers = new ShippedHandlers(installation, environment.endpoint(), message -> log.accept(message));
        for (ResourceKind kind : ResourceKind.values()) {
            roles.put(kind, new RolePolicy(installation, kind, RoleChecks.LIMITS));
        }
    }

    RolePolicy role(ResourceKind kind) {
        return roles.get(kind);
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
