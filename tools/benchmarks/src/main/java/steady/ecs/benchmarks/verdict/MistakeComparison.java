package steady.ecs.benchmarks.verdict;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.RolloutKind;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.example.Mistake;
import steady.ecs.simulator.neighbours.StackRecord;

/** Times Steady and the default circuit breaker on mistakes that a live check can see. */
record MistakeComparison(TestEnvironment environment) {

    private static final Duration ONE_POLL = Duration.ofSeconds(15);

    /** The task definition is completed just before the service begins, so the stack is quiet this much later. */
    private static final Duration QUIET_AFTER = Duration.ofMinutes(1);

    /** Each time is from the start of the operation. */
    private record Timing(
            Duration firstFailure, Duration steady, boolean named, Duration steadyWithoutReads, Duration breaker) {
        boolean isWithinAPoll() {
            return steady.compareTo(
                            Collections.max(List.of(firstFailure, QUIET_AFTER)).plus(ONE_POLL))
                    <= 0;
        }
    }

    private record Failure(Duration firstFailure, Duration verdict, String message) {}

    void run(MarkdownReport report) {
        Map<Mistake, List<Timing>> timings = new EnumMap<>(Mistake.class);
        for (Mistake mistake : Mistake.values()) {
            timings.put(
                    mistake,
                    Stream.of(RolloutKind.values())
                            .map(kind -> timingOf(mistake, kind))
                            .toList());
        }
        List<Function<Timing, Duration>> columns =
                List.of(Timing::firstFailure, Timing::steady, Timing::steadyWithoutReads, Timing::breaker);
        report.table(
                List.of("A live check can see", "First failure", "Steady", "Steady, reads denied", "Circuit breaker"),
                timings.entrySet().stream()
                        .map(entry -> Stream.concat(
                                        Stream.of("`" + entry.getKey().label() + "`"),
                                        columns.stream()
                                                .map(column -> entry.getValue().stream()
                                                        .map(column)
                                                        .map(MarkdownReport::minutesAndSeconds)
                                                        .collect(Collectors.joining(" / "))))
                                .toList())
                        .toList());
        List<Timing> all = timings.values().stream().flatMap(List::stream).toList();
        report.target(
                "Steady names the route table, rule or action", all.stream().allMatch(Timing::named));
        report.target(
                "Steady's verdict is no later than the default breaker's",
                all.stream().allMatch(timing -> timing.steady().compareTo(timing.breaker()) <= 0));
        report.target(
                "it is within one poll of the first failure, once the stack is quiet",
                all.stream().allMatch(Timing::isWithinAPoll));
    }

    private Timing timingOf(Mistake mistake, RolloutKind kind) {
        Failure steady = bySteady(mistake, kind);
        return new Timing(
                steady.firstFailure(),
                steady.verdict(),
                steady.message().contains(mistake.expectedInMessage()),
                bySteady(
                                mistake,
                                kind,
                                "ec2:*",
                                "iam:Get*",
                                "elasticloadbalancing:*",
                                "cloudformation:ListStackResources")
                        .verdict(),
                byBreaker(mistake, kind));
    }

    private Failure bySteady(Mistake mistake, RolloutKind kind, String... denied) {
        try (RolloutFixture rollout = RolloutFixture.withMistake(environment, 1, kind, mistake)) {
            Account account = rollout.account();
            account.deny(denied);
            StackRecord stack = account.addStack("shop");
            stack.setStatus(kind + "_IN_PROGRESS");
            stack.addEvent("TaskDefinition", "AWS::ECS::TaskDefinition", rollout.revision(), kind + "_COMPLETE", "");

            Instant start = account.now();
            Reply reply = new Operation(
                            environment.type(ResourceKind.SERVICE),
                            rollout.request().withStackId(stack.id()),
                            account)
                    .run();
            return new Failure(
                    Duration.between(start, firstFailure(rollout.fixture(), start)),
                    Duration.between(start, account.now()),
                    String.valueOf(reply.message()));
        }
    }

    private Duration byBreaker(Mistake mistake, RolloutKind kind) {
        try (RolloutFixture rollout = RolloutFixture.withMistake(environment, 1, kind, mistake)) {
            return VerdictSource.BREAKER
                    .decide(environment, rollout)
                    .filter(decision -> decision.failure().isPresent())
                    .orElseThrow()
                    .time();
        }
    }

    /** A launch that ECS refuses leaves an event, and no task. */
    private static Instant firstFailure(AccountFixture fixture, Instant start) {
        Stream<Instant> stops =
                fixture.account().tasks(RolloutFixture.SERVICE).stream().flatMap(task -> task.stoppingAt().stream());
        Stream<Instant> refusals = fixture.service(RolloutFixture.CLUSTER, RolloutFixture.SERVICE)
                .get("events")
                .valueStream()
                .filter(event -> event.get("message").asText().contains("failed to launch"))
                .map(event -> Instant.ofEpochSecond(event.get("createdAt").asLong()));
        return Stream.concat(stops, refusals)
                .filter(time -> !time.isBefore(start))
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }
}
