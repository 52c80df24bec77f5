package steady.ecs.core.diagnosis;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.ServiceEvent;
import steady.ecs.core.model.Times;

/** A service's events since a given time. ECS does not repeat an event, so the absence of a new one is no recovery. */
public final class ServiceEvents {
    private static final Pattern SERVICE_PREFIX = Pattern.compile("^\\(?service \\(?[\\w-]+\\)? ");
    private static final String STARTED = "has started";
    private static final List<String> FAILED_LAUNCH = List.of("unable to place a task", "failed to launch a task");
    private static final List<String> OTHER_FAILURE = List.of(
            " unhealthy ", " health checks", "deployment failed", "rolling back", "unable to stop or start tasks");

    /** An event with one of these only repeats the stopped reason of a task. */
    private static final Pattern TASK_ERROR =
            Pattern.compile("Cannot\\w+Error|ResourceInitializationError|TaskFailedToStart");

    private static final Pattern TASK_ID = Pattern.compile("\\(task ([0-9a-f-]{32,36})\\)");

    private final List<ServiceEvent> newestFirst;
    private final List<Finding> findings;

    public ServiceEvents(List<ServiceEvent> all, Instant since) {
        newestFirst = all.stream()
                .filter(event -> event.message() != null && Times.isAtOrAfter(event.createdAt(), since))
                .sorted(Comparator.comparing(ServiceEvent::createdAt).reversed())
                .toList();
        findings = newestFirst.stream()
                .flatMap(event -> findingOf(event.message(), event.createdAt()).stream())
                .toList();
    }

    /** The failure that an event reports. Empty for a routine event. */
    static Optional<Finding> findingOf(String message, Instant at) {
        if (!saysAny(message, FAILED_LAUNCH) && !saysAny(message, OTHER_FAILURE)) {
            return Optional.empty();
        }
        // The service's name is the user's text, so it is removed before the patterns are matched.
        Cause cause = Cause.of(SERVICE_PREFIX.matcher(message).replaceFirst(""));
        return Optional.of(Finding.ofEvent(cause, message, at));
    }

    /** The newest placement failure of any age with no task started after it. The finding gets the given time. */
    public static Optional<Finding> unresolvedPlacementFailure(List<ServiceEvent> newestFirst, Instant at) {
        return newestFirst.stream()
                .map(event -> String.valueOf(event.message()))
                .takeWhile(message -> !message.contains(STARTED))
                .flatMap(message -> findingOf(message, at).stream())
                .filter(finding -> finding.is(Cause.Kind.PLACEMENT))
                .findFirst();
    }

    public Optional<Finding> latest(Predicate<Finding> wanted) {
        return findings.stream().filter(wanted).findFirst();
    }

    public Optional<Finding> latest(Cause.Kind kind) {
        return latest(finding -> finding.is(kind));
    }

    /** Launches that failed for any cause but a lack of capacity, whether or not they left a task. The newest is first. */
    public Stream<Finding> failedLaunches() {
        return findings.stream()
                .filter(finding -> finding.cause().isStrike() && saysAny(finding.quote(), FAILED_LAUNCH));
    }

    /** The failed launches that left no task. */
    public Stream<Finding> refusedLaunches() {
        return failedLaunches()
                .filter(finding -> !TASK_ERROR.matcher(finding.quote()).find());
    }

    /** The load balancer's reason for an unhealthy target. ECS gives it only in an event, not on the task. */
    public Optional<String> targetHealthReason() {
        return latest(finding -> finding.cause() == Cause.TARGET_UNHEALTHY)
                .map(finding -> finding.quote().replaceFirst("^.*due to \\(reason (.*)\\)$", "$1"));
    }

    public Optional<Instant> lastSteadyStateAt() {
        return saying("has reached a steady state").map(ServiceEvent::createdAt).findFirst();
    }

    public Optional<Instant> lastTaskStartAt() {
        return saying(STARTED).map(ServiceEvent::createdAt).findFirst();
    }

    /** The tasks that ECS says it has started. The newest is first. */
    public Stream<String> startedTaskIds() {
        return saying(STARTED)
                .flatMap(event -> TASK_ID.matcher(event.message()).results())
                .map(match -> match.group(1));
    }

    public Optional<String> lastMessage() {
        return newestFirst.stream().map(ServiceEvent::message).findFirst();
    }

    private Stream<ServiceEvent> saying(String fragment) {
        return newestFirst.stream().filter(event -> event.message().contains(fragment));
    }

    private static boolean saysAny(String text, List<String> fragments) {
        return fragments.stream().anyMatch(text::contains);
    }
}
