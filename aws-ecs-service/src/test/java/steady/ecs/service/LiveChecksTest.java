package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.simulator.example.ExampleSurroundings.resource;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.example.Mistake;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.SurroundingsFault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** What the handler makes of a failed task when it can read the service's surroundings. */
class LiveChecksTest {
    private static final Duration ONE_POLL = Duration.ofSeconds(15);

    @AutoClose
    private final ExampleStack stack = new ExampleStack();

    private final Account ecs = stack.ecs;

    @ParameterizedTest
    @EnumSource(Mistake.class)
    void aMistakeFailsACreateWithinAPollOfTheFirstFailureAndIsNamed(Mistake mistake) {
        mistake.make(ecs, "web");
        ecs.setResourcePageSize(1);

        String message = failed(stack.create(), "NotStabilized");

        assertThat(message).contains("(" + mistake.cause() + ")", mistake.expectedInMessage());
        assertThat(stack.since(stack.firstFailure())).isLessThanOrEqualTo(ONE_POLL);
    }

    @ParameterizedTest
    @EnumSource(names = {"NO_NAT_ROUTE", "SECRET_NOT_GRANTED", "TASK_GROUP_CLOSED"})
    void aMistakeFailsAnUpdateInTheSameWay(Mistake mistake) {
        succeeded(stack.create());
        mistake.make(ecs, "web");

        assertThat(failed(stack.update(), "NotStabilized")).contains(mistake.expectedInMessage());
        assertThat(stack.since(stack.firstFailure())).isLessThanOrEqualTo(ONE_POLL);
    }

    @Test
    void aHealthyRolloutMakesNoneOfTheReads() {
        succeeded(stack.create());
        succeeded(stack.update());

        assertThat(stack.servicesCalled()).isSubsetOf("ecs", "ecr");
    }

    @ParameterizedTest
    @CsvSource({
        "NO_NAT_ROUTE,       ec2",
        "WRONG_TRUST,        iam",
        "SECRET_NOT_GRANTED, iam secretsmanager",
        "KEY_NOT_GRANTED,    iam secretsmanager kms",
        "TASK_GROUP_CLOSED,  ec2 elasticloadbalancing"
    })
    void onlyWhatCouldExplainTheFailureIsRead(Mistake mistake, String services) {
        mistake.make(ecs, "web");

        failed(stack.create(), "NotStabilized");

        assertThat(stack.servicesCalled())
                .containsExactlyInAnyOrder((services + " ecs ecr cloudformation").split(" ", -1));
    }

    @Test
    void aFindingAloneFailsNothing() {
        Mistake.NO_NAT_ROUTE.make(ecs);

        succeeded(stack.create());
    }

    @Test
    void aFindingOfAnotherCauseIsNotBlamed() {
        Mistake.SECRET_NOT_GRANTED.make(ecs);
        ecs.setFaults(ExampleStack.WEB, List.of(SurroundingsFault.denied(SurroundingsFault.Action.CREATE_LOG_STREAM)));
        ecs.after(Duration.ofMinutes(2), () -> ecs.setFaults(ExampleStack.WEB, List.of()));

        succeeded(stack.create());
    }

    @Test
    void aPolicyThatIsThereButStillPropagatingGetsItsGrace() {
        ecs.setFaults(ExampleStack.WEB, List.of(SurroundingsFault.denied(SurroundingsFault.Action.GET_SECRET_VALUE)));
        ecs.after(Duration.ofMinutes(2), () -> ecs.setFaults(ExampleStack.WEB, List.of()));

        succeeded(stack.create());
        assertThat(stack.servicesCalled()).contains("iam");
    }

    @Test
    void whatIsNotProvedGetsItsGrace() {
        Mistake.NO_NAT_ROUTE.make(ecs, "web");
        ecs.putResource(resource(
                "EC2::Route",
                "hub",
                "{RouteTableId: 'rtb-private', DestinationCidrBlock: '0.0.0.0/0', TransitGatewayId: 'tgw-1'}"));
        ecs.after(Duration.ofSeconds(150), () -> ecs.setFaults(ExampleStack.WEB, List.of()));

        succeeded(stack.create());
    }

    @Test
    void aHealthyTargetOutranksACheckThatSaysItCannotBeReached() {
        Mistake.TASK_GROUP_CLOSED.make(ecs);
        ecs.behave(
                stack.revision,
                launch ->
                        launch.ordinal() == 0 ? TaskOutcome.unhealthyTarget("Request timed out") : TaskOutcome.runs());

        succeeded(stack.create());
        assertThat(stack.web.log()).anyMatch(line -> line.contains("A live check found"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ec2:DescribeSubnets",
                "ec2:DescribeRouteTables",
                "ec2:DescribeVpcEndpoints",
                "ec2:DescribeVpcAttribute",
                "cloudformation:*"
            })
    void aDeniedReadLeavesTheVerdictToTheStrikeRule(String action) {
        ecs.deny(action);

        assertThat(timeToFail(stack)).isEqualTo(timeWithoutLiveChecks());
    }

    @ParameterizedTest
    @EnumSource(names = {"THROTTLE", "SERVER_ERROR", "DROPPED_CONNECTION"})
    void soDoesAReadThatFails(ApiFaults.Kind fault) {
        ecs.injectNext("DescribeRouteTables", 1000, fault);

        assertThat(timeToFail(stack)).isEqualTo(timeWithoutLiveChecks());
    }

    @Test
    void aStackThatCannotBeSeenStillGivesTheMessageItsFinding() {
        ecs.deny("cloudformation:*");
        Mistake.NO_NAT_ROUTE.make(ecs, "web");

        assertThat(failed(stack.create(), "NotStabilized"))
                .contains("rtb-private has no route out", "Add a route to a NAT gateway");
    }

    @Test
    void aReadOfTheStackThatDoesNotShowThisOperationIsStale() {
        ecs.after(Duration.ofSeconds(20), () -> stack.web.stack().setStatus("UPDATE_COMPLETE"));

        assertThat(timeToFail(stack)).isEqualTo(timeWithoutLiveChecks());
    }

    @Test
    void withoutFailFastOnlyEcsFailsTheRolloutAndTheFindingExplainsIt() {
        Mistake.SECRET_NOT_GRANTED.make(ecs, "web");

        String message = failed(
                stack.create(
                        "Convergence: {FailFast: false}, DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: false}}"),
                "NotStabilized");

        assertThat(message).contains("No policy of execution role exec allows");
        assertThat(ecs.rollouts("web").get(0).failedAt()).isPresent();
    }

    private static Duration timeWithoutLiveChecks() {
        try (ExampleStack blind = new ExampleStack()) {
            blind.ecs.deny("ec2:*", "cloudformation:*");
            Duration time = timeToFail(blind);
            assertThat(time).isGreaterThan(Duration.ofMinutes(3));
            return time;
        }
    }

    private static Duration timeToFail(ExampleStack stack) {
        Mistake.NO_NAT_ROUTE.make(stack.ecs, "web");
        Instant start = stack.ecs.now();
        failed(stack.create(), "NotStabilized");
        return stack.since(start);
    }
}
