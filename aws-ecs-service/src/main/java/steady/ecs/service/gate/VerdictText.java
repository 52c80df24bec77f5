package steady.ecs.service.gate;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import software.amazon.awssdk.services.ecs.model.HealthStatus;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.handler.Text;

/**
 * What the gate says in stack events. A failure reads cause, evidence, next step, because the end may be cut.
 *
 * @param namesCapacity whether the template has a launch type or a capacity provider strategy
 */
record VerdictText(RolloutView evidence, Strikes tally, boolean namesCapacity) {
    private static final Pattern PLACEHOLDER = Pattern.compile(" ?\\{(\\w+)}");
    private static final int SHORT_ID = 8;
    private static final int SHORT_QUOTE = 200;

    private static final String NO_CAPACITY = "The service has no LaunchType and no CapacityProviderStrategy, and its"
            + " cluster has no default strategy and no container instances";
    private static final String NO_CAPACITY_FIX = "Set LaunchType: FARGATE or a CapacityProviderStrategy, give the"
            + " cluster a DefaultCapacityProviderStrategy, or add instances.";

    Verdict failure(Finding finding) {
        return failure(finding, "");
    }

    Verdict blocked(Finding blocker, Duration waited) {
        String wait = "no progress for " + Text.duration(waited);
        if (lacksCapacity(blocker)) {
            return new Verdict.Failed(
                    NO_CAPACITY + " (" + wait + "; ECS says: " + blocker.quote() + "). " + NO_CAPACITY_FIX,
                    Optional.empty());
        }
        return failure(blocker, wait);
    }

    /** An alarm or a hook is its own cause. Behind the circuit breaker there are tasks, and they know why. */
    Verdict endedByEcs(Finding ending) {
        boolean ownCause = ending.cause() == Cause.ALARM_TRIGGERED || ending.cause() == Cause.HOOK_FAILED;
        return trouble()
                .filter(unused -> !ownCause)
                .map(finding -> failure(finding, "ECS ended the deployment: " + Text.clip(ending.quote(), SHORT_QUOTE)))
                .orElseGet(() -> failure(ending));
    }

    Verdict stalled(Duration idle) {
        String wait = "no progress for " + Text.duration(idle);
        if (evidence.isDraining() && evidence.isFull()) {
            return new Verdict.Failed(
                    "The new tasks are running, but the old ones are stuck draining" + drainingFrom() + " (" + wait
                            + lastEvent() + "). Check that the target groups and the service's role still exist.",
                    Optional.empty());
        }
        return trouble()
                .map(finding -> finding.cause().kind() == Cause.Kind.PLACEMENT
                        ? blocked(finding, idle)
                        : failure(finding, wait + ", " + counts()))
                .orElseGet(() -> new Verdict.Failed(
                        "The rollout is stuck at " + counts() + unhealthy() + " (" + wait + lastEvent() + blind()
                                + "). Look at the service's tasks and events, or raise Convergence.StallSeconds.",
                        Optional.empty()));
    }

    /** Where things stand, such as "1/3 running, 2 pending; last stop: exit code 1". */
    String standing(Optional<Finding> blocker) {
        String hold = DeploymentStages.hold(evidence).map(why -> "; " + why).orElse("");
        String old = evidence.isDraining() ? "; old tasks draining" + drainingFrom() : "";
        String blocked = blocker.filter(finding -> finding.cause().kind() == Cause.Kind.PLACEMENT)
                .map(finding -> "; " + (lacksCapacity(finding) ? NO_CAPACITY : Text.clip(finding.quote(), SHORT_QUOTE)))
                .orElse("");
        return counts() + unhealthy() + hold + old + blocked + lastStop();
    }

    String soaking(Duration left) {
        return counts() + "; soaking for another " + Text.duration(left) + lastStop();
    }

    String lastStop() {
        return tally.last() == null
                ? ""
                : "; last stop: " + Text.clip(tally.last().quote(), SHORT_QUOTE);
    }

    private Verdict failure(Finding finding, String circumstance) {
        List<String> facts = new ArrayList<>();
        if (finding.taskId() != null) {
            facts.add(tasks(finding));
        }
        if (!circumstance.isEmpty()) {
            facts.add(circumstance);
        }
        if (finding.cause().kind() == Cause.Kind.CRASH) {
            logs(finding).ifPresent(facts::add);
        }
        // The load balancer's reason is in an event, not on the task.
        evidence.events()
                .latest(event -> event.cause() == Cause.TARGET_UNHEALTHY && finding.cause() == event.cause())
                .map(event -> event.quote().replaceFirst("^.*due to \\(reason (.*)\\)$", "$1"))
                .filter(reason -> finding.taskId() != null)
                .ifPresent(reason -> facts.add(Text.clip(reason, SHORT_QUOTE)));
        String message = fill(finding.cause().headline(), finding) + ": " + finding.quote()
                + (facts.isEmpty() ? "" : " (" + String.join("; ", facts) + ")") + ". "
                + fill(finding.cause().nextStep(), finding);
        return new Verdict.Failed(message, Optional.of(finding));
    }

    /** The best account there is of what went wrong: a struck task, else a failed placement, else an event. */
    private Optional<Finding> trouble() {
        Optional<Finding> placement = evidence.placementTrouble().filter(unused -> !evidence.isFull());
        return Optional.ofNullable(tally.last())
                .filter(strike -> placement
                        .filter(later -> later.at().isAfter(strike.at()))
                        .isEmpty())
                .or(() -> placement)
                .or(() -> evidence.events().latest(event -> event.cause().isStrike()));
    }

    private String tasks(Finding finding) {
        String id = finding.taskId()
                .substring(0, Math.min(SHORT_ID, finding.taskId().length()));
        Instant first = Objects.requireNonNullElse(tally.firstLaunchAt(), finding.at());
        return tally.total() > 1
                ? Text.count(tally.total(), "task") + " in " + Text.duration(evidence.since(first)) + ", last " + id
                : "task " + id;
    }

    private Optional<String> logs(Finding finding) {
        return evidence.snapshot()
                .definition()
                .flatMap(definition -> LogLocation.of(finding, definition))
                .map(log -> "logs " + log.group() + (log.stream() == null ? "" : ", stream " + log.stream()));
    }

    private String counts() {
        return evidence.running() + "/" + evidence.desired() + " running"
                + (evidence.pending() == 0 ? "" : ", " + evidence.pending() + " pending");
    }

    private String unhealthy() {
        long count = evidence.live().stream()
                .filter(task -> task.healthStatus() == HealthStatus.UNHEALTHY)
                .count();
        return count == 0 ? "" : ", " + count + " failing a container health check";
    }

    private String lastEvent() {
        return evidence.events()
                .lastMessage()
                .map(message -> "; last event: " + Text.clip(message, 2 * SHORT_QUOTE))
                .orElse("");
    }

    private String blind() {
        return evidence.snapshot().stopped().isEmpty() ? "; the stopped tasks could not be read" : "";
    }

    /** The target groups of the old tasks, which the service may no longer list. */
    private String drainingFrom() {
        List<String> groups = Stream.concat(
                        evidence.service().events().stream()
                                .flatMap(event -> ServiceEvents.targetGroupsIn(String.valueOf(event.message()))),
                        evidence.service().loadBalancers().stream()
                                .flatMap(balancer ->
                                        ServiceEvents.targetGroupsIn(String.valueOf(balancer.targetGroupArn()))))
                .distinct()
                .toList();
        return groups.isEmpty() ? "" : " from target group " + Text.some(groups);
    }

    private boolean lacksCapacity(Finding blocker) {
        return !namesCapacity
                && blocker.cause() == Cause.NO_INSTANCES
                && evidence.snapshot()
                        .capacity()
                        .filter(capacity -> capacity.hasNoInstances() && !capacity.hasDefaultStrategy())
                        .isPresent();
    }

    /** Fills a row's placeholders in one pass, so that a name is never read as one. What is unknown is left out. */
    private String fill(String template, Finding finding) {
        return PLACEHOLDER.matcher(template).replaceAll(match -> {
            String value = valueOf(match.group(1), finding);
            return value.isEmpty() ? "" : Matcher.quoteReplacement(" " + value);
        });
    }

    private String valueOf(String placeholder, Finding finding) {
        return switch (placeholder) {
            case "container" -> finding.container() == null ? "" : "\"" + finding.container() + "\"";
            case "image" -> finding.image() != null ? finding.image() : image(finding);
            case "logGroup" -> ofContainers(each -> LogLocation.of(each, "").map(LogLocation::group));
            default -> "task definition " + Arns.nameOf(taskDefinition());
        };
    }

    private String image(Finding finding) {
        String named = ofContainers(each -> Optional.ofNullable(each.image()).filter(finding.quote()::contains));
        return named.isEmpty() ? "of " + valueOf("definition", finding) : named;
    }

    private String ofContainers(Function<ContainerDefinition, Optional<String>> value) {
        return evidence.snapshot().definition().stream()
                .flatMap(definition -> definition.containerDefinitions().stream())
                .flatMap(container -> value.apply(container).stream())
                .distinct()
                .collect(Collectors.joining(" or "));
    }

    private String taskDefinition() {
        return Objects.requireNonNullElse(evidence.rollout().taskDefinition(), "");
    }
}
