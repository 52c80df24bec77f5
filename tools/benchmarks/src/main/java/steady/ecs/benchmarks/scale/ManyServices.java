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
import steady.ecs.benchmarks.lab.Durations;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.TestEnvironment;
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
    public void run(MarkdownReport report) {
        try (TestEnvironment environment = new TestEnvironment(installation);
                AccountFixture fixture = environment.newAccount(1);
                AccountFixture ideal = environment.newAccount(1)) {
            Duration shortest = shortestPossibleTime(ideal);
            Instant start = fixture.account().now();
            List<Operation> creates = createAll(environment, fixture);
            Duration time = Duration.between(start, fixture.account().now());
            long converged = creates.stream()
                    .filter(create -> create.result().isSuccess())
                    .count();
            List<Call> calls = fixture.account().calls();
            IntSummaryStatistics retries =
                    creates.stream().mapToInt(ManyServices::failures).summaryStatistics();
            report.table(
                    List.of("Measure", "Value"),
                    List.of(
                            List.of("Converged", converged + " of " + SERVICES),
                            List.of("Time until the last", Durations.minutesAndSeconds(time)),
                            List.of("Floor", Durations.minutesAndSeconds(shortest)),
                            List.of("Ratio", "%.2f".formatted((double) time.toMillis() / shortest.toMillis())),
                            List.of(
                                    "Calls, and those throttled",
                                    "%,d and %,d".formatted(calls.size(), throttled(calls))),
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

    private static List<Operation> createAll(TestEnvironment environment, AccountFixture fixture) {
        String revision = fixture.newRevision();
        fixture.createCluster(RolloutFixture.CLUSTER);
        fixture.account().setApiFaults(ApiFaults.none().withRateLimits());
        Request create = Request.create(
                ResourceKind.SERVICE.typeName(),
                AccountFixture.serviceTemplate(RolloutFixture.CLUSTER, revision, TASKS));
        List<Operation> creates = IntStream.range(0, SERVICES)
                .mapToObj(number -> fixture.sign(create.withLogicalId("Service" + number)))
                .map(request -> new Operation(environment.type(ResourceKind.SERVICE), request, fixture.account())
                        .retrying(RETRIES))
                .toList();
        Operation.runAll(creates);
        return creates;
    }

    /** A caller that sends CreateService exactly as fast as ECS allows, and learns of each completion for free. */
    private static Duration shortestPossibleTime(AccountFixture fixture) {
        String revision = fixture.newRevision();
        fixture.createCluster(RolloutFixture.CLUSTER);
        Instant start = fixture.account().now();
        for (int number = 0; number < SERVICES; number++) {
            fixture.account().advance(number < BURST ? Duration.ZERO : REFILL);
            fixture.account()
                    .call(
                            "CreateService",
                            AccountFixture.serviceRequest(RolloutFixture.CLUSTER, "service" + number, revision, TASKS));
        }
        fixture.account().advance(Duration.ofMinutes(30));
        return Duration.between(
                start, completions(fixture).max(Comparator.naturalOrder()).orElseThrow());
    }

    private static Stream<Instant> completions(AccountFixture fixture) {
        return fixture.account().rollouts().stream().flatMap(rollout -> rollout.completedAt().stream());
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
