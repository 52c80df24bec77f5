package steady.ecs.benchmarks.verdict;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.StableWaiter;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.RolloutRecord;
import steady.ecs.simulator.scenario.CircuitBreakerModel;

/** Steady, or a baseline that also decides whether a rollout succeeded. */
@RequiredArgsConstructor
enum VerdictSource {
    STEADY("Steady"),
    WAITER("`ServicesStable`"),
    BREAKER("Circuit breaker"),
    BREAKER_IGNORING_EXITS("Breaker that ignores unchecked exits"),
    BREAKER_AT_ONE("Breaker, count 1");

    /** How long to wait for the circuit breaker, which has no time limit of its own. */
    static final Duration BREAKER_WAIT = Duration.ofHours(3);

    private static final String BREAKER_FIELDS =
            "{deploymentConfiguration: {deploymentCircuitBreaker: {enable: true, rollback: false%s}}}";

    /**
     * @param time the time from the start of the operation
     * @param failure the message, if the rollout was called a failure
     */
    record Decision(Duration time, Optional<String> failure) {}

    @Getter
    private final String title;

    /** Starts the rollout and waits for this source's decision. Returns nothing if the wait runs out. */
    Optional<Decision> decide(TestEnvironment environment, RolloutFixture rollout) {
        return switch (this) {
            case STEADY -> Optional.of(bySteady(environment, rollout));
            case WAITER -> Optional.of(byWaiter(environment, rollout));
            case BREAKER -> byBreaker(rollout, "");
            case BREAKER_IGNORING_EXITS -> {
                rollout.account().setCircuitBreakerModel(CircuitBreakerModel.IGNORES_UNCHECKED_EXITS);
                yield byBreaker(rollout, "");
            }
            case BREAKER_AT_ONE -> byBreaker(rollout, ", thresholdConfiguration: {type: 'COUNT', value: 1}");
        };
    }

    private static Decision bySteady(TestEnvironment environment, RolloutFixture rollout) {
        Instant start = rollout.account().now();
        Reply reply = new Operation(environment.type(ResourceKind.SERVICE), rollout.request(), rollout.account()).run();
        Optional<String> failure = reply.isSuccess() ? Optional.empty() : Optional.of(reply.message());
        return new Decision(Duration.between(start, rollout.account().now()), failure);
    }

    private static Decision byWaiter(TestEnvironment environment, RolloutFixture rollout) {
        Instant start = rollout.account().now();
        rollout.deployDirectly("{}");
        Optional<String> failure = StableWaiter.await(environment, rollout.account());
        return new Decision(Duration.between(start, rollout.account().now()), failure);
    }

    /** The time is the moment at which ECS decides, with no polling delay. The message joins all of ECS's reasons. */
    private static Optional<Decision> byBreaker(RolloutFixture rollout, String threshold) {
        Instant start = rollout.account().now();
        rollout.deployDirectly(BREAKER_FIELDS.formatted(threshold));
        while (rollout.account().now().isBefore(start.plus(BREAKER_WAIT))) {
            rollout.account().advance(Duration.ofSeconds(5));
            RolloutRecord history = rollout.history();
            Optional<Instant> end = history.failedAt().or(history::completedAt);
            if (end.isPresent()) {
                Optional<String> failure = history.failedAt().map(failedAt -> reasons(rollout));
                return Optional.of(new Decision(Duration.between(start, end.orElseThrow()), failure));
            }
        }
        return Optional.empty();
    }

    private static String reasons(RolloutFixture rollout) {
        String request = "{serviceDeploymentArns: ['" + rollout.history().serviceDeploymentArn() + "']}";
        JsonNode deployment = rollout.fixture().call("DescribeServiceDeployments", request);
        JsonNode service = rollout.fixture().service(RolloutFixture.CLUSTER, RolloutFixture.SERVICE);
        return Stream.of(
                        service.findValuesAsText("rolloutStateReason"),
                        deployment.findValuesAsText("statusReason"),
                        deployment.findValuesAsText("reason"))
                .flatMap(List::stream)
                .collect(Collectors.joining(" "));
    }
}
