package steady.ecs.service.gate;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.ServiceEvent;

/** The service events since a rollout began, newest first. ECS suppresses repeats, so silence is not recovery. */
public final class ServiceEvents {
    private static final Pattern SERVICE_PREFIX = Pattern.compile("^\\(?service \\(?[\\w-]+\\)? ");
    private static final String STARTED = "has started";
    private static final List<String> FAILED_LAUNCH = List.of("unable to place a task", "failed to launch a task");
    private static final List<String> OTHER_TROUBLE = List.of(
            " unhealthy ", " health checks", "deployment failed", "rolling back", "unable to stop or start tasks");

    /** Errors that belong to a task, and that an event only repeats. */
    private static final Pattern ECHO =
            Pattern.compile("Cannot\\w+Error|ResourceInitializationError|TaskFailedToStart");

    private static final Pattern TASK_ID = Pattern.compile("\\(task ([0-9a-f-]{32,36})\\)");

    private static final Pattern TARGET_GROUP = Pattern.compile(":targetgroup/([\\w-]+)/");

    private final List<ServiceEvent> events;
    private final List<Finding> findings;

    ServiceEvents(List<ServiceEvent> all, Rollout rollout) {
        events = all.stream()
                .filter(event -> event.message() != null && rollout.covers(event.createdAt()))
                .sorted(Comparator.comparing(ServiceEvent::createdAt).reversed())
                .toList();
        findings = events.stream()
                .flatMap(event -> findingOf(event.message(), event.createdAt()).stream())
                .toList();
    }

    /** What an event reports, unless it is routine. */
    public static Optional<Finding> findingOf(String message, Instant at) {
        if (!saysAny(message, FAILED_LAUNCH) && !saysAny(message, OTHER_TROUBLE)) {
            return Optional.empty();
        }
        // The service's name is the user's text, and must not match a cause.
        return Optional.of(
                Finding.ofEvent(Cause.of(SERVICE_PREFIX.matcher(message).replaceFirst("")), message, at));
    }

    private static boolean saysAny(String text, List<String> fragments) {
        return fragments.stream().anyMatch(text::contains);
    }

    /** The newest placement failure of any age with no task started since, dated as if it had come at this time. */
    static Optional<Finding> unresolvedPlacement(List<ServiceEvent> newestFirst, Instant at) {
        return newestFirst.stream()
                .map(event -> String.valueOf(event.message()))
                .takeWhile(message -> !message.contains(STARTED))
                .flatMap(message -> findingOf(message, at).stream())
                .filter(finding -> finding.cause().kind() == Cause.Kind.PLACEMENT)
                .findFirst();
    }

    static Stream<String> targetGroupsIn(String text) {
        return TARGET_GROUP.matcher(text).results().map(match -> match.group(1));
    }

    Optional<Finding> latest(Predicate<Finding> wanted) {
        return findings.stream().filter(wanted).findFirst();
    }

    Optional<Finding> latest(Cause.Kind kind) {
        return latest(finding -> finding.cause().kind() == kind);
    }

    /** Launches that failed for anything but want of capacity, whether or not they left a task. */
    Stream<Finding> failedLaunches() {
        return findings.stream()
                .filter(finding -> finding.cause().isStrike() && saysAny(finding.quote(), FAILED_LAUNCH));
    }

    /** Launches that failed before there was a task. */
    Stream<Finding> refusedLaunches() {
        return failedLaunches().filter(finding -> !ECHO.matcher(finding.quote()).find());
    }

    Optional<Instant> lastSteady() {
        return saying("has reached a steady state").map(ServiceEvent::createdAt).findFirst();
    }

    Optional<Instant> lastStart() {
        return saying(STARTED).map(ServiceEvent::createdAt).findFirst();
    }

    /** The tasks that ECS says it has started, the latest first. */
    List<String> startedTaskIds() {
        return saying(STARTED)
                .flatMap(event -> TASK_ID.matcher(event.message()).results())
                .map(match -> match.group(1))
                .toList();
    }

    Optional<String> lastMessage() {
        return events.stream().map(ServiceEvent::message).findFirst();
    }

    private Stream<ServiceEvent> saying(String fragment) {
        return events.stream().filter(event -> event.message().contains(fragment));
    }
}
