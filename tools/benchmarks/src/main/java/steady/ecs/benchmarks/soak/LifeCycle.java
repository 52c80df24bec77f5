package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.benchmarks.lab.RelaxedJson;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Provider;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.support.Json;

/** Takes a cluster and a service from create to delete under API faults. The seed decides every choice. */
final class LifeCycle {
    /** The first invariant that a life cycle broke. */
    record Violation(long seed, Invariant invariant, String step, String evidence) {
        @Override
        public String toString() {
            return "Seed " + seed + ", " + invariant + " in '" + step + "': " + evidence;
        }
    }

    /** Wraps the handlers, so that a test can make them misbehave. */
    interface Interceptor {
        Interceptor NONE = (fixture, handlers) -> handlers;

        Provider around(AccountFixture fixture, Provider handlers);
    }

    private static final String OTHER_CLUSTER = "other";

    private final TestEnvironment environment;
    private final LifeCycleContext context;
    private final RandomChoices random;
    private final InvocationChecks invocationChecks;
    private final Interceptor interceptor;

    /** Counts down to the invocation that gets a new handler instance. */
    private int untilFreshInstance;

    private LifeCycle(TestEnvironment environment, LifeCycleContext context, Interceptor interceptor) {
        this.environment = environment;
        this.context = context;
        this.random = context.random();
        this.invocationChecks = new InvocationChecks(context);
        this.interceptor = interceptor;
        // An instance's SDK clients keep their threads until the JVM ends, so only a few life cycles start a new one.
        this.untilFreshInstance = random.percent(4) ? random.between(1, 50) : Integer.MAX_VALUE;
    }

    static Optional<Violation> run(
            TestEnvironment environment,
            long seed,
            SoakStatistics statistics,
            Optional<Consumer<String>> trace,
            Interceptor interceptor) {
        try (AccountFixture fixture = environment.newAccount(seed)) {
            LifeCycleContext context = new LifeCycleContext(
                    fixture, new RandomChoices(seed), statistics, new Trace(fixture.account(), trace));
            try {
                new LifeCycle(environment, context, interceptor).runOperations();
                return Optional.empty();
            } catch (Invariant.Broken broken) {
                return Optional.of(
                        new Violation(seed, broken.invariant(), context.trace().currentStep(), broken.getMessage()));
            }
        }
    }

    private void runOperations() {
        environment.logTo(invocationChecks::log);
        context.account().setDeregistrationDelay(random.seconds(5, 30));
        List<ForeignResource> foreign = List.of(
                ForeignResource.cluster(context, OTHER_CLUSTER),
                ForeignResource.service(context, OTHER_CLUSTER, ServiceOperations.NAME));
        RandomApiFaults.enable(context);
        ObjectNode configuration = chooseTypeConfiguration();

        ClusterOperations cluster = new ClusterOperations(context, driver(ResourceKind.CLUSTER, configuration));
        maybeRun(6, () -> cluster.createUnderATakenName(OTHER_CLUSTER));
        maybeRunAndWaitForReads(6, cluster::cancelCreate);
        cluster.create();
        CloudFormationDriver services = driver(ResourceKind.SERVICE, configuration);
        runServiceOperations(cluster, new ServiceOperations(context, services, cluster.name()));
        cluster.delete();
        foreign.forEach(ForeignResource::requireUntouched);
    }

    private void runServiceOperations(ClusterOperations cluster, ServiceOperations service) {
        maybeRunAndWaitForReads(6, service::createUnderATakenName);
        maybeRunAndWaitForReads(8, service::failCreate);
        maybeRunAndWaitForReads(8, service::cancelCreate);
        service.create();
        context.pause();
        maybeRun(60, service::update);
        maybeRun(30, cluster::update);
        maybeRun(40, service::update);
        maybeRun(20, cluster::update);
        maybeRun(50, service::read);
        maybeRun(50, cluster::read);
        service.delete();
    }

    /** The step deletes a resource. A stale read that shows it as active would fail the next create of that name. */
    private void maybeRunAndWaitForReads(int percent, Runnable step) {
        if (random.percent(percent)) {
            step.run();
            context.waitOutStaleReads();
        }
    }

    private void maybeRun(int percent, Runnable step) {
        if (random.percent(percent)) {
            step.run();
            context.pause();
        }
    }

    /** Some life cycles turn Steady's tags off in the type configuration, and others deny them by policy. */
    private ObjectNode chooseTypeConfiguration() {
        if (random.percent(20)) {
            context.begin("Life cycles with Steady's tags turned off");
            return RelaxedJson.of("{BookkeepingTags: false}");
        }
        if (random.percent(10)) {
            context.begin("Life cycles with Steady's tags denied");
            context.account().denyTagKeys(key -> key.startsWith("steady:") && !key.equals("steady:on-delete"));
        }
        return Json.object();
    }

    private CloudFormationDriver driver(ResourceKind kind, ObjectNode configuration) {
        return new CloudFormationDriver(context, kind, configuration, action -> checkedHandlers(kind, action));
    }

    private ResourceType checkedHandlers(ResourceKind kind, Action action) {
        ResourceType shipped = environment.type(kind);
        ResourceType handlers =
                new ResourceType(shipped.schema(), interceptor.around(context.fixture(), shipped.provider()));
        return new ResourceType(shipped.schema(), request -> {
            if (--untilFreshInstance == 0) {
                context.statistics().count("Invocations given to a new handler instance");
                environment.discardInstance(kind);
            }
            return invocationChecks.invoke(handlers, action, request);
        });
    }
}
