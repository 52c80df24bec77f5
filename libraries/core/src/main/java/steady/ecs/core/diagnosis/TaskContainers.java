package steady.ecs.core.diagnosis;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.ContainerCondition;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import software.amazon.awssdk.services.ecs.model.LogDriver;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;

/** The containers that can stop or hold up a task, and what its definition says of them if that could be read. */
final class TaskContainers {
    /** GuardDuty adds a sidecar of this name to Fargate tasks, which run whether or not it can start. */
    static final String GUARD_DUTY = "aws-guardduty-agent";

    private static final String PROXY = "ecs-service-connect-";
    private static final Pattern GAVE_UP_WAITING = Pattern.compile("container ordering dependency(?: \\[([\\w-]+))?");

    private final List<Container> all;
    private final List<ContainerDefinition> declared;

    TaskContainers(Task task, Optional<TaskDefinition> definition) {
        all = task.containers().stream()
                .filter(container -> !String.valueOf(container.name()).startsWith(GUARD_DUTY))
                .toList();
        declared = definition.map(TaskDefinition::containerDefinitions).orElse(List.of());
    }

    /** Service Connect adds its proxy to the task. The proxy is essential, and the others wait until it is healthy. */
    static boolean isProxy(Container container) {
        return String.valueOf(container.name()).startsWith(PROXY);
    }

    /** Whether the agent gave up starting this container because of another. Its exit code then means nothing. */
    static boolean gaveUpWaiting(Container container) {
        return GAVE_UP_WAITING.matcher(String.valueOf(container.reason())).find();
    }

    List<Container> all() {
        return all;
    }

    boolean areDeclared() {
        return !declared.isEmpty();
    }

    /** Without the definition, every container is taken to be essential. */
    boolean isEssential(Container container) {
        return definitionOf(container).noneMatch(each -> Boolean.FALSE.equals(each.essential()));
    }

    boolean mapsAPort(Container container) {
        return definitionOf(container).anyMatch(each -> !each.portMappings().isEmpty());
    }

    /** The essential containers that ECS starts after this one and stops before it. */
    Stream<Container> dependentsOf(Container container) {
        return all.stream()
                .filter(other ->
                        isEssential(other) && conditionOf(other, container).isPresent());
    }

    /** What this container waits for before it starts. */
    Stream<ContainerWait> waitsOf(Container waiter) {
        return all.stream()
                .flatMap(other ->
                        conditionOf(waiter, other).map(until -> new ContainerWait(waiter, other, until)).stream());
    }

    /** The wait that the agent's reason names, which is known without the definition. */
    Optional<ContainerWait> abandonedWaitOf(Container waiter) {
        Matcher reason = GAVE_UP_WAITING.matcher(String.valueOf(waiter.reason()));
        String name = reason.find() ? reason.group(1) : null;
        return all.stream()
                .filter(other -> name != null && name.equals(other.name()))
                .findFirst()
                .map(other -> new ContainerWait(
                        waiter, other, conditionOf(waiter, other).orElse(null)));
    }

    private Optional<ContainerCondition> conditionOf(Container waiter, Container other) {
        if (isProxy(other)) {
            return Optional.of(ContainerCondition.HEALTHY).filter(healthy -> !isProxy(waiter));
        }
        return definitionOf(waiter)
                .flatMap(each -> each.dependsOn().stream())
                .filter(dependency -> dependency.containerName().equals(other.name()))
                .map(dependency -> Optional.ofNullable(dependency.condition()).orElse(ContainerCondition.START))
                .findFirst()
                .or(() -> Optional.of(ContainerCondition.START)
                        .filter(start -> definitionOf(waiter).anyMatch(each -> uses(each, other))));
    }

    /** ECS orders containers by their links, shared volumes and log router too. */
    private boolean uses(ContainerDefinition user, Container other) {
        boolean routesLogs = user.logConfiguration() != null
                && user.logConfiguration().logDriver() == LogDriver.AWSFIRELENS
                && !user.name().equals(other.name())
                && definitionOf(other).anyMatch(each -> each.firelensConfiguration() != null);
        return routesLogs
                || user.links().stream().anyMatch(link -> link.split(":", 2)[0].equals(other.name()))
                || user.volumesFrom().stream()
                        .anyMatch(from -> String.valueOf(from.sourceContainer()).equals(other.name()));
    }

    private Stream<ContainerDefinition> definitionOf(Container container) {
        return declared.stream().filter(each -> each.name().equals(container.name()));
    }
}
