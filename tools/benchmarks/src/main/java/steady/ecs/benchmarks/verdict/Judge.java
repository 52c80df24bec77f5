package steady.ecs.benchmarks.verdict;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.Lab;
import steady.ecs.benchmarks.lab.Shop;
import steady.ecs.benchmarks.lab.StableWaiter;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.RolloutRecord;

/** Something that says whether a rollout worked. */
enum Judge {
    STEADY("Steady"),
    WAITER("`ServicesStable`"),
    BREAKER("Circuit breaker"),
    BREAKER_AT_ONE("Breaker, count 1");

    /** How long the circuit breaker is given. It can wait for ever. */
    static final Duration PATIENCE = Duration.ofHours(3);

    private static final String ENABLED =
            "{deploymentConfiguration: {deploymentCircuitBreaker: {enable: true, rollback: false%s}}}";

    /** @param time from the start of the operation */
    record Ruling(Outcome outcome, Duration time, String message) {
        /** What the judge said. */
        enum Outcome {
            SUCCEEDED,
            FAILED,
            NONE
        }
    }

    private final String title;

    Judge(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }

    Ruling rule(Lab lab, Shop shop) {
        return switch (this) {
            case STEADY -> bySteady(lab, shop);
            case WAITER -> byWaiter(lab, shop);
            case BREAKER -> byEcs(shop, ENABLED.formatted(""));
            case BREAKER_AT_ONE ->
                byEcs(shop, ENABLED.formatted(", thresholdConfiguration: {type: 'COUNT', value: 1}"));
        };
    }

    private static Ruling bySteady(Lab lab, Shop shop) {
        Instant start = shop.account().now();
        Reply reply = new Operation(lab.type(ResourceKind.SERVICE), shop.request(), shop.account()).run();
        return ruling(start, shop.account().now(), reply.isSuccess() ? Optional.empty() : Optional.of(reply.message()));
    }

    private static Ruling byWaiter(Lab lab, Shop shop) {
        Instant start = shop.account().now();
        shop.deployDirectly("{}");
        Optional<String> complaint = StableWaiter.await(lab, shop);
        return ruling(start, shop.account().now(), complaint);
    }

    /** Timed at the moment that ECS decides, with no polling delay, and credited with every reason that it gives. */
    private static Ruling byEcs(Shop shop, String breaker) {
        Instant start = shop.account().now();
        shop.deployDirectly(breaker);
        while (shop.account().now().isBefore(start.plus(PATIENCE))) {
            shop.account().advance(Duration.ofSeconds(5));
            RolloutRecord rollout = shop.rollout();
            if (rollout.failedAt().isPresent()) {
                return ruling(start, rollout.failedAt().orElseThrow(), Optional.of(reasons(shop, rollout)));
            }
            if (rollout.completedAt().isPresent()) {
                return ruling(start, rollout.completedAt().orElseThrow(), Optional.empty());
            }
        }
        return new Ruling(Ruling.Outcome.NONE, PATIENCE, "");
    }

    private static String reasons(Shop shop, RolloutRecord rollout) {
        JsonNode record = shop.site()
                .call(
                        "DescribeServiceDeployments",
                        "{serviceDeploymentArns: ['" + rollout.serviceDeploymentArn() + "']}");
        return Stream.of(
                        shop.site().service(Shop.CLUSTER, Shop.SERVICE).findValuesAsText("rolloutStateReason"),
                        record.findValuesAsText("statusReason"),
                        record.findValuesAsText("reason"))
                .flatMap(List::stream)
                .collect(Collectors.joining(" "));
    }

    private static Ruling ruling(Instant start, Instant end, Optional<String> failure) {
        return new Ruling(
                failure.isPresent() ? Ruling.Outcome.FAILED : Ruling.Outcome.SUCCEEDED,
                Duration.between(start, end),
                failure.orElse(""));
    }
}
