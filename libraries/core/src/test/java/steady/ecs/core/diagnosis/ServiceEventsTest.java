package steady.ecs.core.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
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

    @Test
    void theNameOfAServiceIsNeverReadAsACause() {
        assertThat(ServiceEvents.findingOf("(service outofmemory) failed to launch a task.", Instant.EPOCH))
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
