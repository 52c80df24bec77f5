package steady.ecs.benchmarks.verdict;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.StableWaiter;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.RolloutRecord;

/** Something that says whether a rollout worked. */
enum VerdictSource {
    STEADY("Steady"),
    WAITER("`ServicesStable`"),
    BREAKER("Circuit breaker"),
    BREAKER_AT_ONE("Breaker, count 1");

    /** How long the circuit breaker is given. It can wait for ever. */
    static final Duration BREAKER_WAIT = Duration.ofHours(3);

    private static final String ENABLED =
            "{deploymentConfiguration: {deploymentCircuitBreaker: {enable: true, rollback: false%s}}}";

    /** @param time from the start of the operation */
    record Decision(Outcome outcome, Duration time, String message) {
        /** What the judge said. */
        enum Outcome {
            SUCCEEDED,
            FAILED,
            NONE
        }
    }

    private final String title;

    VerdictSource(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }

    Decision rule(TestEnvironment environment, RolloutFixture rollout) {
        return switch (this) {
            case STEADY -> bySteady(environment, rollout);
            case WAITER -> byWaiter(environment, rollout);
            case BREAKER -> byEcs(rollout, ENABLED.formatted(""));
            case BREAKER_AT_ONE ->
                byEcs(rollout, ENABLED.formatted(", thresholdConfiguration: {type: 'COUNT', value: 1}"));
        };
    }

    private static Decision bySteady(TestEnvironment environment, RolloutFixture rollout) {
        Instant start = rollout.account().now();
        Reply reply = new Operation(environment.type(ResourceKind.SERVICE), rollout.request(), rollout.account()).run();
        return decision(
                start, rollout.account().now(), reply.isSuccess() ? Optional.empty() : Optional.of(reply.message()));
    }

    private static Decision byWaiter(TestEnvironment environment, RolloutFixture rollout) {
        Instant start = rollout.account().now();
        rollout.deployDirectly("{}");
        Optional<String> failure = StableWaiter.await(environment, rollout);
        return decision(start, rollout.account().now(), failure);
    }

    /** Timed at the moment that ECS decides, with no polling delay, and credited with every reason that it gives. */
    private static Decision byEcs(RolloutFixture rollout, String breaker) {
        Instant start = rollout.account().now();
        rollout.deployDirectly(breaker);
        while (rollout.account().now().isBefore(start.plus(BREAKER_WAIT))) {
            rollout.account().advance(Duration.ofSeconds(5));
            RolloutRecord history = rollout.rollout();
            if (history.failedAt().isPresent()) {
                return decision(start, history.failedAt().orElseThrow(), Optional.of(reasons(rollout, history)));
            }
            if (history.completedAt().isPresent()) {
                return decision(start, history.completedAt().orElseThrow(), Optional.empty());
            }
        }
        return new Decision(Decision.Outcome.NONE, BREAKER_WAIT, "");
    }

    private static String reasons(RolloutFixture rollout, RolloutRecord history) {
        JsonNode record = rollout.fixture()
                .call(
                        "DescribeServiceDeployments",
                        "{serviceDeploymentArns: ['" + history.serviceDeploymentArn() + "']}");
        return Stream.of(
                        rollout.fixture()
                                .service(RolloutFixture.CLUSTER, RolloutFixture.SERVICE)
                                .findValuesAsText("rolloutStateReason"),
                        record.findValuesAsText("statusReason"),
                        record.findValuesAsText("reason"))
                .flatMap(List::stream)
                .collect(Collectors.joining(" "));
    }

    private static Decision decision(Instant start, Instant end, Optional<String> failure) {
        return new Decision(
                failure.isPresent() ? Decision.Outcome.FAILED : Decision.Outcome.SUCCEEDED,
                Duration.between(start, end),
                failure.orElse(""));
    }
}
