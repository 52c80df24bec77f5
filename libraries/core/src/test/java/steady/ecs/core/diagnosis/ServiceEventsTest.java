package steady.ecs.core.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.ecs.model.LoadBalancer;
import software.amazon.awssdk.services.ecs.model.ServiceEvent;

class ServiceEventsTest {
    private static final String FIRST = "a".repeat(32);
    private static final String SECOND = "b".repeat(32);

    @Test
    void ordersTheEventsSinceATimeAndSkipsThoseWithoutATimeOrAMessage() {
        ServiceEvents events = new ServiceEvents(
                List.of(
                        started(10, FIRST),
                        started(20, SECOND),
                        started(9, "c".repeat(32)),
                        ServiceEvent.builder().message("has started").build(),
                        event(30, null)),
                Instant.ofEpochSecond(10));

        assertThat(events.startedTaskIds()).containsExactly(SECOND, FIRST);
        assertThat(events.lastTaskStartAt()).contains(Instant.ofEpochSecond(20));
        assertThat(events.lastSteadyStateAt()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"(service outofmemory)", "service (outofmemory)", "(service outofmemory, taskSet ecs-svc/1)"})
    void theNameOfAServiceIsNeverReadAsACause(String prefix) {
        assertThat(ServiceEvents.findingOf(prefix + " failed to launch a task.", Instant.EPOCH))
                .map(Finding::cause)
                .contains(Cause.UNKNOWN);
    }

    @Test
    void aFailedLaunchIsNeitherALackOfCapacityNorAFailedHealthCheck() {
        ServiceEvents events = new ServiceEvents(
                List.of(
                        event(1, "(service web) was unable to place a task. Capacity is unavailable."),
                        event(2, "(service web) is unhealthy in (elb web)."),
                        event(3, "(service web) failed to launch a task.")),
                Instant.EPOCH);

        assertThat(events.failedLaunches()).extracting(Finding::at).containsExactly(Instant.ofEpochSecond(3));
    }

    @ParameterizedTest
    @CsvSource({
        "operations are being throttled,                   NOTICE,        has started 1 tasks,        false",
        "is unable to consistently start tasks,            NOTICE,        has started 1 tasks,        true",
        "is unable to consistently start tasks,            NOTICE,        has reached a steady state, false",
        "IAM permissions policies have been misconfigured, MISCONFIGURED, registered 1 targets,       false",
        "due to TARGET GROUP IS NOT FOUND,                 MISCONFIGURED, has started 1 tasks,        true",
        "due to TARGET GROUP IS NOT FOUND,                 MISCONFIGURED, deregistered 1 targets,     true",
        "due to TARGET GROUP IS NOT FOUND,                 MISCONFIGURED, registered 1 targets,       false"
    })
    void troubleStandsUntilALaterEventShowsThatItIsOver(String trouble, Cause.Kind kind, String other, boolean stands) {
        assertThat(since(0, of(1, trouble), of(2, other)).standing(kind).isPresent())
                .isEqualTo(stands);
        assertThat(since(0, of(2, trouble), of(1, other)).standing(kind)).isPresent();
    }

    @Test
    void anEarlierProtectionEventCountsUntilASteadyState() {
        ServiceEvent protection = of(5, "was unable to scale in due to (reason 2 tasks under protection)");
        ServiceEvent steady = of(20, "has reached a steady state.");

        assertThat(since(0, protection, steady).taskProtection()).isPresent();
        assertThat(since(10, protection, started(15, FIRST)).taskProtection())
                .map(Finding::at)
                .contains(Instant.ofEpochSecond(5));
        assertThat(since(10, protection, steady).taskProtection()).isEmpty();
        assertThat(since(10, of(5, "was protected, and is unhealthy in (elb a)"))
                        .taskProtection())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "is unhealthy in (elb a), true",
        "due to TARGET IS NOT FOUND, true",
        "due to TARGET GROUP IS NOT FOUND, true",
        "operations are being throttled, false"
    })
    void aMissingTargetIsAHealthFailure(String message, boolean isOne) {
        assertThat(since(0, of(1, message)).latestHealthFailure().isPresent()).isEqualTo(isOne);
    }

    @Test
    void oldTasksDrainOnlyFromGroupsThatTheyAreStillIn() {
        List<LoadBalancer> current =
                List.of(LoadBalancer.builder().targetGroupArn(group("c")).build());
        ServiceEvent[] history = {
            of(1, "registered 1 targets in " + group("a")),
            started(2, FIRST),
            of(3, "registered 1 targets in " + group("b")),
            of(4, "deregistered 1 targets in " + group("a")),
            of(21, "registered 1 targets in " + group("c")),
            of(22, "deregistered 1 targets in " + group("b"))
        };

        assertThat(since(20, history).drainingTargetGroups(current)).containsExactly("b");
        assertThat(since(20, Arrays.copyOf(history, 5)).drainingTargetGroups(current))
                .containsExactly("b", "c");
        assertThat(since(30, history).drainingTargetGroups(current)).containsExactly("c");
    }

    private static String group(String name) {
        return "arn:aws:elasticloadbalancing:r:1:targetgroup/" + name + "/01";
    }

    private static ServiceEvents since(int time, ServiceEvent... events) {
        return new ServiceEvents(List.of(events), Instant.ofEpochSecond(time));
    }

    private static ServiceEvent of(int time, String words) {
        return event(time, "(service web) " + words);
    }

    private static ServiceEvent started(int time, String taskId) {
        return event(time, "(service web) has started 1 tasks: (task " + taskId + ").");
    }

    private static ServiceEvent event(int time, String message) {
        return ServiceEvent.builder()
                .createdAt(Instant.ofEpochSecond(time))
                .message(message)
                .build();
    }
}
