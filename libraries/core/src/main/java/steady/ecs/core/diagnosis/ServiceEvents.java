package steady.ecs.core.diagnosis;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.LoadBalancer;
import software.amazon.awssdk.services.ecs.model.ServiceEvent;
import steady.ecs.core.model.TargetGroups;
import steady.ecs.core.model.Times;

/** A service's events since a given time. ECS does not repeat an event, so the absence of a new one is no recovery. */
public final class ServiceEvents {
    private static final Pattern SERVICE_PREFIX =
            Pattern.compile("^\\(?service \\(?[\\w-]+(, taskSet [\\w/-]+)?\\)?(?= )");
    private static final String STARTED = "has started";
    private static final String STEADY = "has reached a steady state";
    private static final String REGISTERED = " registered ";
    private static final List<String> FAILED_LAUNCH = List.of("unable to place a task", "failed to launch a task");
    private static final List<String> OTHER_FAILURE = List.of(
            " unhealthy ", " health checks", "deployment failed", "rolling back", "unable to stop or start tasks");

    /** Most events say one of these, and need not be matched against the table of causes. */
    private static final List<String> ROUTINE =
            List.of(STARTED, STEADY, "has stopped", "registered ", "draining connections", "deployment completed");

    /** An event of one of these kinds is a finding, whatever words are around the cause. */
    private static final Set<Cause.Kind> OF_THE_SERVICE =
            Set.of(Cause.Kind.PLACEMENT, Cause.Kind.MISCONFIGURED, Cause.Kind.NOTICE);

    /** Zone rebalancing could not move a task. The task keeps running where it is. */
    private static final Pattern REBALANCING = Pattern.compile("unable to place a task in \\(?[a-z]{2,4}-[a-z-]+-\\d");

    /** An event with one of these only repeats the stopped reason of a task. */
    private static final Pattern TASK_ERROR =
            Pattern.compile("Cannot\\w+Error|ResourceInitializationError|TaskFailedToStart");

    private static final Pattern TASK_ID = Pattern.compile("\\(task ([0-9a-f-]{32,36})\\)");

    private final List<ServiceEvent> newestFirst;

    /** The events from before the given time. The newest is first. */
    private final List<ServiceEvent> earlier;

    private final List<Finding> findings;

    public ServiceEvents(List<ServiceEvent> all, Instant since) {
        Map<Boolean, List<ServiceEvent>> byAge = all.stream()
                .filter(event -> event.message() != null && event.createdAt() != null)
                .sorted(Comparator.comparing(ServiceEvent::createdAt).reversed())
                .collect(Collectors.partitioningBy(event -> Times.isAtOrAfter(event.createdAt(), since)));
        newestFirst = byAge.get(true);
        earlier = byAge.get(false);
        findings = newestFirst.stream()
                .flatMap(event -> findingOf(event.message(), event.createdAt()).stream())
                .toList();
    }

    /** The trouble that an event reports. Empty for a routine event. */
    static Optional<Finding> findingOf(String message, Instant at) {
        // The service's name is the user's text, so it is removed before anything is matched.
        String text = SERVICE_PREFIX.matcher(message).replaceFirst("");
        boolean isFailure = saysAny(text, FAILED_LAUNCH) || saysAny(text, OTHER_FAILURE);
        boolean isHarmless = isFailure ? REBALANCING.matcher(text).find() : saysAny(text, ROUTINE);
        if (isHarmless || text.contains(TaskContainers.GUARD_DUTY)) {
            return Optional.empty();
        }
        return Optional.of(Cause.of(text))
                .filter(cause -> isFailure || OF_THE_SERVICE.contains(cause.kind()))
                .map(cause -> Finding.ofEvent(cause, message, at));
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

    /** The newest finding of a kind, leaving out those that a later event shows to be over. */
    public Optional<Finding> standing(Cause.Kind kind) {
        return latest(finding -> finding.is(kind)
                && endingsOf(finding.cause()).stream()
                        .flatMap(this::saying)
                        .noneMatch(event -> event.createdAt().isAfter(finding.at())));
    }

    /** What ECS says once the trouble is over. It keeps starting tasks while their targets or launches fail. */
    private static List<String> endingsOf(Cause cause) {
        return switch (cause) {
            case SCHEDULER_THROTTLED, TASKS_NOT_LAUNCHED -> List.of(STEADY, STARTED);
            case SERVICE_ROLE_DENIED, SERVICE_ROLE_NOT_ASSUMABLE -> List.of(STEADY, STARTED, REGISTERED);
            case TARGET_GROUP_NOT_FOUND, TARGET_NOT_FOUND -> List.of(STEADY, REGISTERED);
            default -> List.of(STEADY);
        };
    }

    /**
     * The newest event that says that scale-in protection keeps tasks from being stopped. ECS does not repeat it, so one
     * from before the given time counts too, unless a steady state has followed it.
     */
    public Optional<Finding> taskProtection() {
        return latest(finding -> finding.cause() == Cause.TASKS_PROTECTED)
                .or(() -> Stream.concat(newestFirst.stream(), earlier.stream())
                        .takeWhile(event -> !event.message().contains(STEADY))
                        .filter(event -> event.message().contains("protect"))
                        .flatMap(event -> findingOf(event.message(), event.createdAt()).stream())
                        .filter(finding -> finding.cause() == Cause.TASKS_PROTECTED)
                        .findFirst());
    }

    /** Whether the last thing that the service did was to roll back. That ends in one steady state, and a later change in another. */
    public boolean endInARollback() {
        Instant changedAt =
                saying(STEADY).skip(1).map(ServiceEvent::createdAt).findFirst().orElse(null);
        return latest(finding -> finding.cause() == Cause.ROLLED_BACK && Times.isAfter(finding.at(), changedAt))
                .isPresent();
    }

    /** The latest event that shows that a task is not serving: a failed health check, or a missing target or group. */
    public Optional<Finding> latestHealthFailure() {
        return latest(finding -> finding.is(Cause.Kind.CRASH)
                || finding.cause() == Cause.TARGET_GROUP_NOT_FOUND
                || finding.cause() == Cause.TARGET_NOT_FOUND);
    }

    /**
     * The names of the target groups that old tasks are draining from. Those are the groups from which ECS has
     * deregistered targets. Until it says so, they are those that it last registered in before, and the service's own.
     */
    public List<String> drainingTargetGroups(List<LoadBalancer> ofTheService) {
        List<String> deregistered = targetGroupsIn(saying("deregistered ").map(ServiceEvent::message));
        Stream<String> lastRegistered = earlier.stream()
                .map(ServiceEvent::message)
                .dropWhile(message -> !message.contains(REGISTERED))
                .takeWhile(message -> message.contains(REGISTERED));
        return deregistered.isEmpty()
                ? targetGroupsIn(
                        Stream.concat(lastRegistered, ofTheService.stream().map(LoadBalancer::targetGroupArn)))
                : deregistered;
    }

    private static List<String> targetGroupsIn(Stream<String> texts) {
        return texts.flatMap(text -> TargetGroups.namesIn(String.valueOf(text)))
                .distinct()
                .toList();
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
        return saying(STEADY).map(ServiceEvent::createdAt).findFirst();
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
