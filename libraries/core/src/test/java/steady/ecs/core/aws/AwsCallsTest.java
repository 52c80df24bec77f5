package steady.ecs.core.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static steady.ecs.core.SimulatedAws.WEB;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.CapacityProvider;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.SimulatedAws;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Tasks;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.support.ApiException;

class AwsCallsTest {
    @AutoClose
    private final SimulatedAws aws = new SimulatedAws();

    private final EcsReader ecs = aws.calls.ecs();

    @ParameterizedTest
    @CsvSource({"SERVER_ERROR, 2", "THROTTLE, 1"})
    void onlyAServerFaultOrALostConnectionIsReadAgainAndOnlyOnce(ApiFaults.Kind fault, int calls) {
        aws.account.injectNext("DescribeClusters", 5, fault);

        assertThatThrownBy(() -> ecs.cluster("prod"))
                .isInstanceOfSatisfying(
                        AwsError.class, error -> assertThat(error.isTransient()).isTrue());
        assertThat(aws.operations()).hasSize(calls);
    }

    @Test
    void anErrorNeverHoldsTheCallersCredentials() {
        aws.account.failNext(
                "DescribeServices",
                1,
                new ApiException("InvalidSignatureException", "Bad key " + aws.account.accessKeyId()));

        assertThatThrownBy(() -> ecs.service(WEB))
                .hasMessage("DescribeServices failed (InvalidSignatureException): Bad key [redacted]");
    }

    @Test
    void aCallThatCouldOutlastTheBudgetIsNotMade() {
        assertThatThrownBy(() -> aws.callsWithin(Duration.ZERO).ecs().cluster("prod"))
                .hasMessageContaining(AwsError.OUT_OF_TIME);
        assertThat(aws.operations()).isEmpty();
    }

    @Test
    void theTimeIsThatOfTheLatestReplyEvenIfThatWasAnError() {
        aws.account.advance(Duration.ofHours(5));

        assertThat(ecs.service(new ServiceRef("gone", "web"))).isEmpty();
        assertThat(ecs.now().getEpochSecond()).isEqualTo(aws.account.now().getEpochSecond());
    }

    @Test
    void aDeletedClusterIsNotFoundAndHasNoServices() {
        assertThat(ecs.clusterArns(null, 1).arns()).map(Arns::nameOf).containsExactly("prod");
        aws.call("DeleteCluster", "{'cluster': 'prod'}");

        assertThat(ecs.cluster("prod")).isEmpty();
        assertThat(ecs.serviceArns("gone", null)).isEqualTo(new Page(List.of(), null));
    }

    @Test
    void fargateProvidersAreNeverDescribed() {
        aws.account.addCapacityProvider("pool", false);

        assertThat(ecs.instanceCapacityProviders(List.of("FARGATE", "FARGATE_SPOT")))
                .isEmpty();
        assertThat(aws.operations()).isEmpty();
        assertThat(ecs.instanceCapacityProviders(List.of("FARGATE", "pool")))
                .map(CapacityProvider::name)
                .containsExactly("pool");
    }

    @Test
    void aListingOfEmptyPagesEndsAfterAFewCalls() {
        List<String> tokens = new ArrayList<>();

        Page page = Page.collect("t", Page.SIZE, token -> {
            tokens.add(token);
            return new Page(List.of(), token + "+");
        });

        assertThat(tokens).containsExactly("t", "t+", "t++", "t+++");
        assertThat(page.isLast()).isFalse();
    }

    @Test
    void stoppingATaskThatHasGoneIsNoErrorButADenialIs() {
        aws.register("shop:v1");
        aws.createService();
        aws.account.advance(Duration.ofMinutes(2));
        List<Task> tasks =
                new ArrayList<>(List.of(Task.builder().taskArn("f".repeat(32)).build()));
        tasks.addAll(ecs.tasks(
                "prod",
                ecs.taskArns("prod", TaskFilter.ofCluster(DesiredStatus.RUNNING), null, 100)
                        .arns()));
        TaskStopper stopper = new TaskStopper(aws.calls, "prod", "A test");

        stopper.stop(tasks);

        assertThat(ecs.tasks("prod", Tasks.idsOf(tasks)))
                .map(Task::stoppedReason)
                .containsExactly("A test", "A test");
        aws.account.deny("ecs:StopTask");
        assertThatThrownBy(() -> stopper.stop(tasks))
                .isInstanceOfSatisfying(
                        AwsError.class, error -> assertThat(error.isDenied()).isTrue());
    }
}
