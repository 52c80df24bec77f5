package steady.ecs.benchmarks.soak;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Provider;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.history.AccessRequest;

/** Takes a cluster and a service from create to delete under API faults. The seed decides every choice. */
final class LifeCycle {
    /** The first invariant that a life cycle broke. */
    record Violation(long seed, Invariant invariant, String step, String evidence) {
        @Override
        public String toString() {
            return "Seed " + seed + ", " + invariant + " in '" + step + "': " + evidence;
        }
    }

    /** Wraps the handlers and their roles, so that a test can make them misbehave. */
    interface Interceptor {
        Interceptor NONE = (fixture, handlers) -> handlers;

        Provider around(AccountFixture fixture, Provider handlers);

        default Predicate<AccessRequest> around(Predicate<AccessRequest> role) {
            return role;
        }
    }

    private static final String OTHER_CLUSTER = RoleChecks.PREFIX + "other";

    /** Chance alone meets a refused and an accepted delivery, and then a cancel, once in thousands of seeds. */
    private static final int SPLIT_DELIVERY_EVERY = 23;

    private final SoakWorker worker;
    private final LifeCycleContext context;
    private final RandomChoices random;
    private final InvocationChecks invocationChecks;
    private final Interceptor interceptor;

    /** Counts down to the invocation that gets a new handler instance. */
    private int untilFreshInstance;

    private LifeCycle(SoakWorker worker, LifeCycleContext context, Interceptor interceptor) {
        this.worker = worker;
        this.context = context;
        this.random = context.random();
        this.invocationChecks = new InvocationChecks(context);
        this.interceptor = interceptor;
        // An instance's SDK clients keep their threads until the JVM ends, so only a few life cycles start a new one.
        this.untilFreshInstance = random.percent(4) ? random.between(1, 50) : Integer.MAX_VALUE;
    }

    static Optional<Violation> run(
            SoakWorker worker,
            long seed,
            SoakStatistics statistics,
            Optional<Consumer<String>> trace,
            Interceptor interceptor) {
        try (AccountFixture fixture = worker.newAccount(seed)) {
            RandomChoices random = new RandomChoices(seed);
            Trace lines = new Trace(fixture.account(), trace);
            RandomApiFaults apiFaults = new RandomApiFaults(fixture.account(), random, statistics, lines);
            LifeCycleContext context = new LifeCycleContext(fixture, random, apiFaults, statistics, lines);
            try {
                new LifeCycle(worker, context, interceptor).runOperations(seed);
                return Optional.empty();
            } catch (Invariant.Broken broken) {
                return Optional.of(
                        new Violation(seed, broken.invariant(), context.trace().currentStep(), broken.getMessage()));
            } catch (RuntimeException e) {
                // An unexpected exception fails this seed alone, so that the others still run.
                return Optional.of(new Violation(seed, Invariant.SOUND_SUCCEEDS, lines.currentStep(), e.toString()));
            }
        }
    }

    private void runOperations(long seed) {
        worker.logTo(invocationChecks::log);
        context.account().setDeregistrationDelay(random.seconds(5, 30));
        ForeignResource otherCluster = ForeignResource.cluster(context, OTHER_CLUSTER, random.percent(50));
        ForeignResource otherService = ForeignResource.service(context, OTHER_CLUSTER, ServiceCreates.NAME);
        context.apiFaults().enable();
        StackSettings settings = StackSettings.choose(context);

        ClusterOperations cluster = new ClusterOperations(context, driver(ResourceKind.CLUSTER, settings));
        maybeRun(6, () -> cluster.createUnderATakenName(OTHER_CLUSTER, otherCluster));
        maybeRunAndWaitForReads(6, cluster::loseTheNameToAStranger);
        maybeRunAndWaitForReads(6, cluster::cancelCreate);
        cluster.create();
        boolean hasPreDeployTask = seed % 2 == 1;
        ServiceCreates creates =
                new ServiceCreates(context, driver(ResourceKind.SERVICE, settings), cluster.name(), hasPreDeployTask);
        maybeRunAndWaitForReads(
                seed % SPLIT_DELIVERY_EVERY == 0 ? 100 : 0, creates::cancelAfterOneDeliveryIsRefusedAndOneAccepted);
        maybeRunAndWaitForReads(6, creates::createUnderATakenName);
        maybeRunAndWaitForReads(6, creates::loseTheNameToAStranger);
        maybeRunAndWaitForReads(8, creates::failCreate);
        maybeRunAndWaitForReads(8, creates::cancelCreate);
        updateAndDelete(cluster, creates.create());
        otherCluster.requireUntouched();
        otherService.requireUntouched();
    }

    private void updateAndDelete(ClusterOperations cluster, ServiceUpdates service) {
        context.pause();
        maybeRun(15, service::importElsewhere);
        maybeRun(15, cluster::importElsewhere);
        maybeRun(60, service::update);
        maybeRun(30, cluster::update);
        maybeRun(40, service::update);
        maybeRun(20, cluster::update);
        maybeRun(50, service::read);
        maybeRun(50, cluster::read);
        service.delete();
        cluster.delete();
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

    private CloudFormationDriver driver(ResourceKind kind, StackSettings settings) {
        ResourceType shipped = worker.handlers().type(kind);
        ResourceType handlers =
                new ResourceType(shipped.schema(), interceptor.around(context.fixture(), shipped.provider()));
        RoleChecks roleChecks = new RoleChecks(context, interceptor.around(worker.role(kind)));
        return new CloudFormationDriver(context, settings, new ResourceType(shipped.schema(), request -> {
            if (--untilFreshInstance == 0) {
                context.statistics().count("Invocations given to a new handler instance");
                worker.handlers().discardInstance(kind);
            }
            roleChecks.beginInvocation();
            byte[] reply = invocationChecks.invoke(handlers, request);
            roleChecks.endInvocation();
            return reply;
        }));
    }
}
