package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import steady.ecs.benchmarks.lab.Json;
import steady.ecs.benchmarks.lab.Lab;
import steady.ecs.benchmarks.lab.Site;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Provider;
import steady.ecs.simulator.cloudformation.ResourceType;

/** A cluster and a service from create to delete on a bad day. The seed decides everything. */
final class LifeCycle {
    /** The first invariant that a life cycle broke. */
    record Violation(long seed, Invariant invariant, String act, String evidence) {
        @Override
        public String toString() {
            return "Seed " + seed + ", " + invariant + " in '" + act + "': " + evidence;
        }
    }

    /** Stands between CloudFormation and the handlers, so that a test can make them misbehave. */
    interface Tampering {
        Tampering NONE = (site, handlers) -> handlers;

        Provider around(Site site, Provider handlers);
    }

    private static final String OTHER_CLUSTER = "other";

    private final Lab lab;
    private final Scene scene;
    private final Dice dice;
    private final Inspector inspector;
    private final Tampering tampering;

    /** Counts down to the invocation that gets a new handler instance. */
    private int untilFreshInstance;

    private LifeCycle(Lab lab, Scene scene, Tampering tampering) {
        this.lab = lab;
        this.scene = scene;
        this.dice = scene.dice();
        this.inspector = new Inspector(scene.site(), scene.totals(), scene.trace());
        this.tampering = tampering;
        // An instance's SDK clients keep their threads until the JVM ends, so not every life cycle can have one.
        this.untilFreshInstance = dice.percent(4) ? dice.between(1, 50) : Integer.MAX_VALUE;
    }

    static Optional<Violation> run(
            Lab lab, long seed, Totals totals, Optional<Consumer<String>> trace, Tampering tampering) {
        try (Site site = lab.newSite(seed)) {
            Scene scene = new Scene(site, new Dice(seed), totals, new Trace(site.account(), trace));
            try {
                new LifeCycle(lab, scene, tampering).play();
                return Optional.empty();
            } catch (Invariant.Broken broken) {
                return Optional.of(new Violation(seed, broken.invariant(), scene.act(), broken.getMessage()));
            }
        }
    }

    private void play() {
        lab.logTo(inspector::log);
        scene.account().setDeregistrationDelay(dice.seconds(5, 30));
        List<Stranger> strangers = List.of(
                Stranger.cluster(scene, OTHER_CLUSTER), Stranger.service(scene, OTHER_CLUSTER, ServiceStory.NAME));
        BadDay.begin(scene);
        Stack stack = new Stack(scene, chooseBookkeeping(), this::type);

        ClusterStory cluster = new ClusterStory(scene, stack);
        maybe(6, () -> cluster.createUnder(OTHER_CLUSTER));
        maybeFreeingTheName(6, cluster::cancelCreate);
        cluster.create();
        playService(cluster, new ServiceStory(scene, stack, cluster.name()));
        cluster.delete();
        strangers.forEach(Stranger::requireUntouched);
    }

    private void playService(ClusterStory cluster, ServiceStory service) {
        maybeFreeingTheName(6, service::createUnderATakenName);
        maybeFreeingTheName(8, service::failCreate);
        maybeFreeingTheName(8, service::cancelCreate);
        service.create();
        scene.pause();
        maybe(60, service::update);
        maybe(30, cluster::update);
        maybe(40, service::update);
        maybe(20, cluster::update);
        maybe(50, service::read);
        maybe(50, cluster::read);
        service.delete();
    }

    /** A create that reads a deleted namesake as still active is right to refuse, so reads get time to catch up. */
    private void maybeFreeingTheName(int percent, Runnable act) {
        if (dice.percent(percent)) {
            act.run();
            scene.outwaitStaleReads();
        }
    }

    private void maybe(int percent, Runnable act) {
        if (dice.percent(percent)) {
            act.run();
            scene.pause();
        }
    }

    /** Returns the type configuration. */
    private ObjectNode chooseBookkeeping() {
        if (dice.percent(20)) {
            scene.begin("Life cycles with Steady's tags turned off");
            return Json.of("{BookkeepingTags: false}");
        }
        if (dice.percent(10)) {
            scene.begin("Life cycles with Steady's tags denied");
            scene.account().denyTagKeys(key -> key.startsWith("steady:") && !key.equals("steady:on-delete"));
        }
        return Json.of("{}");
    }

    private ResourceType type(ResourceKind kind, Action action) {
        ResourceType shipped = lab.type(kind);
        ResourceType handlers = new ResourceType(shipped.schema(), tampering.around(scene.site(), shipped.provider()));
        return new ResourceType(shipped.schema(), request -> {
            if (--untilFreshInstance == 0) {
                scene.totals().count("Invocations given to a new handler instance");
                lab.discardInstance(kind);
            }
            return inspector.invoke(handlers, action, request);
        });
    }
}
