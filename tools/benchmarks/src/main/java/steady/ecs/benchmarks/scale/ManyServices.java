package steady.ecs.benchmarks.scale;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.Lab;
import steady.ecs.benchmarks.lab.Report;
import steady.ecs.benchmarks.lab.Shop;
import steady.ecs.benchmarks.lab.Site;
import steady.ecs.benchmarks.lab.Times;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.support.ApiException;

/** A stack's worth of services, all created in the same instant, sharing one account's rate limits. */
public record ManyServices(Installation installation) implements Benchmark {
    private static final int SERVICES = 500;
    private static final int TASKS = 2;

    /** ECS's token bucket for CreateService. */
    private static final int BURST = 50;

    private static final Duration REFILL = Duration.ofMillis(200);

    /** CloudFormation does not publish how often it retries Throttling, so the report says how often it had to. */
    private static final int RETRIES = 12;

    @Override
    public String name() {
        return "500-services";
    }

    @Override
    public String description() {
        return "500 services of two tasks created at once under ECS's rate limits, in simulated time.";
    }

    @Override
    public void run(Report report) {
        try (Lab lab = new Lab(installation);
                Site site = lab.newSite(1);
                Site ideal = lab.newSite(1)) {
            Duration floor = floor(ideal);
            Instant start = site.account().now();
            List<Operation> creates = createAll(lab, site);
            Duration time = Duration.between(start, site.account().now());
            long converged = creates.stream()
                    .filter(create -> create.result().isSuccess())
                    .count();
            List<Call> calls = site.account().calls();
            IntSummaryStatistics retries =
                    creates.stream().mapToInt(ManyServices::failures).summaryStatistics();
            report.table(
                    List.of("Measure", "Value"),
                    List.of(
                            List.of("Converged", converged + " of " + SERVICES),
                            List.of("Time until the last", Times.minutesAndSeconds(time)),
                            List.of("Floor", Times.minutesAndSeconds(floor)),
                            List.of("Ratio", "%.2f".formatted((double) time.toMillis() / floor.toMillis())),
                            List.of(
                                    "Calls, and those throttled",
                                    "%,d and %,d".formatted(calls.size(), throttled(calls))),
                            List.of(
                                    "Retries by CloudFormation, and the most for one service",
                                    "%,d and %d".formatted(retries.getSum(), retries.getMax()))));
            report.target(
                    "all converge, each with one rollout",
                    converged == SERVICES
                            && completions(site).count() == SERVICES
                            && site.account().rollouts().size() == SERVICES);
        }
    }

    private static List<Operation> createAll(Lab lab, Site site) {
        String revision = site.newRevision();
        site.createCluster(Shop.CLUSTER);
        site.account().setApiFaults(ApiFaults.none().withRateLimits());
        Request create =
                Request.create(ResourceKind.SERVICE.typeName(), Site.serviceTemplate(Shop.CLUSTER, revision, TASKS));
        List<Operation> creates = IntStream.range(0, SERVICES)
                .mapToObj(number -> site.sign(create.withLogicalId("Service" + number)))
                .map(request ->
                        new Operation(lab.type(ResourceKind.SERVICE), request, site.account()).retrying(RETRIES))
                .toList();
        Operation.runAll(creates);
        return creates;
    }

    /** A caller that sends CreateService exactly as fast as ECS allows, and learns of each completion for free. */
    private static Duration floor(Site site) {
        String revision = site.newRevision();
        site.createCluster(Shop.CLUSTER);
        Instant start = site.account().now();
        for (int number = 0; number < SERVICES; number++) {
            site.account().advance(number < BURST ? Duration.ZERO : REFILL);
            site.account()
                    .call("CreateService", Site.serviceRequest(Shop.CLUSTER, "service" + number, revision, TASKS));
        }
        site.account().advance(Duration.ofMinutes(30));
        return Duration.between(
                start, completions(site).max(Comparator.naturalOrder()).orElseThrow());
    }

    private static Stream<Instant> completions(Site site) {
        return site.account().rollouts().stream().flatMap(rollout -> rollout.completedAt().stream());
    }

    private static long throttled(List<Call> calls) {
        String code = ApiException.throttled().code();
        return calls.stream().filter(call -> call.outcome().equals(code)).count();
    }

    private static int failures(Operation create) {
        return (int) create.events().stream()
                .filter(event -> event.reply().isRetriable())
                .count();
    }
}
