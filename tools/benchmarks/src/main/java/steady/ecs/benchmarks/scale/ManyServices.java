package steady.ecs.benchmarks.scale;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.CloudFormationLimits;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.support.ApiException;

/** Creates as many services as a stack can hold, all at the same moment and under one account's rate limits. */
public record ManyServices(Installation installation) implements Benchmark {
    private static final String CLUSTER = "prod";
    private static final int SERVICES = 500;
    private static final int TASKS = 2;

    /** ECS allows this many CreateService calls at once, and one more after each refill time. */
    private static final int BURST = 50;

    private static final Duration REFILL = Duration.ofMillis(200);

    @Override
    public void run(MarkdownReport report) {
        try (TestEnvironment environment = new TestEnvironment(installation);
                AccountFixture fixture = environment.newAccount(1);
                AccountFixture ideal = environment.newAccount(1)) {
            Duration shortest = shortestPossibleTime(ideal);
            Instant start = fixture.account().now();
            List<Operation> creates = createAll(environment.type(ResourceKind.SERVICE), fixture);
            Duration time = Duration.between(start, fixture.account().now());
            long converged = creates.stream()
                    .filter(create -> create.result().isSuccess())
                    .count();
            // CloudFormation does not publish how often it retries Throttling, so report how often it had to.
            IntSummaryStatistics retries =
                    creates.stream().mapToInt(ManyServices::retriesOf).summaryStatistics();
            report.table(
                    List.of("Measure", "Value"),
                    List.of(
                            List.of("Converged", converged + " of " + SERVICES),
                            List.of("Time until the last", MarkdownReport.minutesAndSeconds(time)),
                            List.of("Floor", MarkdownReport.minutesAndSeconds(shortest)),
                            List.of("Ratio", "%.2f".formatted((double) time.toMillis() / shortest.toMillis())),
                            List.of(
                                    "Calls, and those throttled",
                                    callsAndThrottles(fixture.account().calls())),
                            List.of(
                                    "Retries by CloudFormation, and the most for one service",
                                    "%,d and %d".formatted(retries.getSum(), retries.getMax()))));
            report.target(
                    "all converge, each with one rollout",
                    converged == SERVICES
                            && completions(fixture).count() == SERVICES
                            && fixture.account().rollouts().size() == SERVICES);
        }
    }

    private static List<Operation> createAll(ResourceType type, AccountFixture fixture) {
        String revision = fixture.newRevision();
        fixture.createCluster(CLUSTER);
        fixture.account().setApiFaults(ApiFaults.none().withRateLimits());
        Request create = Request.create(type.name(), AccountFixture.serviceTemplate(CLUSTER, revision, TASKS));
        List<Operation> creates = IntStream.range(0, SERVICES)
                .mapToObj(number -> fixture.sign(create.withLogicalId("Service" + number)))
                .map(request -> new Operation(type, request, fixture.account()).retrying(CloudFormationLimits.RETRIES))
                .toList();
        Operation.runAll(creates);
        return creates;
    }

    /** Sends CreateService exactly as fast as ECS allows, and takes the last completion time without polling. */
    private static Duration shortestPossibleTime(AccountFixture fixture) {
        String revision = fixture.newRevision();
        fixture.createCluster(CLUSTER);
        Instant start = fixture.account().now();
        for (int number = 0; number < SERVICES; number++) {
            fixture.account().advance(number < BURST ? Duration.ZERO : REFILL);
            fixture.account()
                    .call("CreateService", AccountFixture.serviceRequest(CLUSTER, "service" + number, revision, TASKS));
        }
        fixture.account().advance(Duration.ofMinutes(30));
        return Duration.between(
                start, completions(fixture).max(Comparator.naturalOrder()).orElseThrow());
    }

    private static Stream<Instant> completions(AccountFixture fixture) {
        return fixture.account().rollouts().stream().flatMap(rollout -> rollout.completedAt().stream());
    }

    private static String callsAndThrottles(List<Call> calls) {
        String code = ApiException.throttled().code();
        long throttled =
                calls.stream().filter(call -> call.outcome().equals(code)).count();
        return "%,d and %,d".formatted(calls.size(), throttled);
    }

    private static int retriesOf(Operation create) {
        return (int) create.events().stream()
                .filter(event -> event.reply().isRetriable())
                .count();
    }
}
