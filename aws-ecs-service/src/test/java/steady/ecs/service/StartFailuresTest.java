package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** When no task has ever run, the first wave that is launched after the grace decides. */
class StartFailuresTest {
    private static final Duration GRACE = Duration.ofSeconds(180);
    private static final String NO_INTERFACE = "Timeout waiting for network interface provisioning to complete.";
    private static final String NO_ADDRESS = "Unexpected EC2 error: InsufficientFreeAddressesInSubnet";
    private static final String ECR_IMAGE = "123456789012.dkr.ecr.us-east-1.amazonaws.com/shop:v3";

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @ParameterizedTest
    @CsvSource({"1, false", "2, true", "10, false", "50, true", "200, false"})
    void aLastingFailureIsFailedWithinAMinuteOfThatWave(int count, boolean update) {
        fixture.ecs.inject(Fault.ACCESS_DENIED, "shop:2");

        assertThat(failed(fixture.deploy(update, "DesiredCount: " + count), "NotStabilized"))
                .contains("may not read a secret");

        List<TaskRecord> tasks = fixture.tasksOf("shop:2");
        Instant firstLateStop = tasks.stream()
                .filter(task ->
                        task.createdAt().isAfter(tasks.get(0).createdAt().plus(GRACE)))
                .flatMap(task -> task.stoppingAt().stream())
                .min(Comparator.naturalOrder())
                .orElseThrow();
        assertThat(fixture.since(firstLateStop)).isLessThanOrEqualTo(Duration.ofMinutes(1));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 10})
    void oneBadZoneAfterAFaultThatHealedIsNoFailure(int count) {
        for (String zone : List.of("a", "b", "c")) {
            String revision = fixture.register("{}");
            fixture.ecs.behave(revision, launch -> {
                if (launch.within(GRACE)) {
                    return TaskOutcome.failsToStart(NO_INTERFACE);
                }
                return launch.zone().endsWith(zone) ? TaskOutcome.failsToStart(NO_ADDRESS) : TaskOutcome.runs();
            });

            succeeded(fixture.web.create(fargate("DesiredCount: " + count)
                    .put("ServiceName", "web-" + zone)
                    .put("TaskDefinition", revision)));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Convergence: {Strikes: 8}",
                "DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: false,"
                        + " ThresholdConfiguration: {Type: 'COUNT', Value: 20}}}"
            })
    void aTemplateThatAllowsMoreFailuresGetsThem(String allowance) {
        // With version consistency, the circuit breaker trips on three failures whatever its threshold.
        String revision = fixture.register("{versionConsistency: 'disabled'}");
        fixture.ecs.behave(
                revision,
                launch -> launch.within(Duration.ofMinutes(8))
                        ? TaskOutcome.failsToStart(NO_INTERFACE)
                        : TaskOutcome.runs());

        succeeded(fixture.web.create(fargate(allowance).put("TaskDefinition", revision)));
    }

    @ParameterizedTest
    @CsvSource({"120, true", "100000, false"})
    void anEcrImageThatIsNotFoundGetsTheGraceForItsReplicaToArrive(int arrivesAfter, boolean succeeds) {
        fixture.ecs.deny("ecr:*");
        fixture.ecs.pushImage(ECR_IMAGE);
        String revision = fixture.register("{image: '" + ECR_IMAGE + "'}");
        fixture.ecs.behave(
                revision,
                launch -> launch.within(Duration.ofSeconds(arrivesAfter))
                        ? TaskOutcome.failsToStart("CannotPullContainerError: " + ECR_IMAGE + ": not found")
                        : TaskOutcome.runs());

        Reply reply = fixture.web.create(fargate("TaskDefinition: '" + revision + "'"));

        if (succeeds) {
            succeeded(reply);
        } else {
            assertThat(failed(reply, "NotStabilized")).startsWith("Image " + ECR_IMAGE + " does not exist");
        }
    }
}
