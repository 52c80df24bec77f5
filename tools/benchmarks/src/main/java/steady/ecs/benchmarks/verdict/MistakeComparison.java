package steady.ecs.benchmarks.verdict;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.RelaxedJson;
import steady.ecs.benchmarks.lab.RolloutKind;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.example.ExampleSurroundings;
import steady.ecs.simulator.example.Mistake;
import steady.ecs.simulator.neighbours.StackRecord;

/** Times Steady and the default circuit breaker on mistakes that a live check can see. */
record MistakeComparison(TestEnvironment environment) {
    private static final String SERVICE = "web";
    private static final Duration ONE_POLL = Duration.ofSeconds(15);

    /** The task definition is completed just before the service begins, so the stack is quiet this much later. */
    private static final Duration QUIET_AFTER = Duration.ofMinutes(1);

    private static final String BREAKER =
            "{deploymentConfiguration: {deploymentCircuitBreaker: {enable: true, rollback: false}}}";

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
        try (AccountFixture fixture = prepared(mistake, kind)) {
            Account account = fixture.account();
            account.deny(denied);
            StackRecord stack = account.addStack("shop");
            stack.setStatus(kind + "_IN_PROGRESS");
            stack.addEvent("TaskDefinition", "AWS::ECS::TaskDefinition", "shop:2", kind + "_COMPLETE", "");

            String type = ResourceKind.SERVICE.typeName();
            ObjectNode next = ExampleSurroundings.serviceProperties(SERVICE, "shop:2");
            Request request = Request.create(type, next);
            if (kind == RolloutKind.UPDATE) {
                next.set(
                        "ServiceArn",
                        fixture.service(ExampleSurroundings.CLUSTER, SERVICE).get("serviceArn"));
                request = Request.update(type, next.deepCopy().put("TaskDefinition", "shop:1"), next);
            }
            Instant start = account.now();
            Reply reply = new Operation(
                            environment.type(ResourceKind.SERVICE),
                            fixture.sign(request.withStackId(stack.id())),
                            account)
                    .run();
            return new Failure(
                    Duration.between(start, firstFailure(fixture, start)),
                    Duration.between(start, account.now()),
                    String.valueOf(reply.message()));
        }
    }

    /** The time is the moment at which ECS decides, with no polling delay. */
    private Duration byBreaker(Mistake mistake, RolloutKind kind) {
        try (AccountFixture fixture = prepared(mistake, kind)) {
            Account account = fixture.account();
            Instant start = account.now();
            ObjectNode request = RelaxedJson.with(ExampleSurroundings.serviceRequest(SERVICE, "shop:2"), BREAKER);
            if (kind == RolloutKind.CREATE) {
                account.call("CreateService", request);
            } else {
                account.call(
                        "UpdateService",
                        request.retain("cluster", "taskDefinition", "deploymentConfiguration")
                                .put("service", SERVICE));
            }
            account.advance(VerdictSource.BREAKER_WAIT);
            return Duration.between(
                    start,
                    account.rollouts(SERVICE)
                            .get(kind == RolloutKind.CREATE ? 0 : 1)
                            .failedAt()
                            .orElseThrow());
        }
    }

    /** Every run has the same seed. */
    private AccountFixture prepared(Mistake mistake, RolloutKind kind) {
        AccountFixture fixture = environment.newAccount(1);
        Account account = fixture.account();
        fixture.createCluster(ExampleSurroundings.CLUSTER);
        ExampleSurroundings.putIn(account);
        Stream.of("v1", "v2").forEach(tag -> ExampleSurroundings.register(account, tag, UnaryOperator.identity()));
        if (kind == RolloutKind.UPDATE) {
            account.call("CreateService", ExampleSurroundings.serviceRequest(SERVICE, "shop:1"));
            account.advance(Duration.ofMinutes(30));
        }
        mistake.make(account, SERVICE);
        return fixture;
    }

    /** A launch that ECS refuses leaves an event, and no task. */
    private static Instant firstFailure(AccountFixture fixture, Instant start) {
        Stream<Instant> stops = fixture.account().tasks(SERVICE).stream().flatMap(task -> task.stoppingAt().stream());
        Stream<Instant> refusals = fixture.service(ExampleSurroundings.CLUSTER, SERVICE)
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
