package steady.ecs.cli.containers.agent;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.apache.commons.lang3.StringUtils;
import steady.ecs.cli.containers.plan.Substitutions;
import steady.ecs.cli.containers.plan.TargetCheck;
import steady.ecs.cli.containers.plan.TaskPlan;
import steady.ecs.cli.containers.plan.TaskPlanner;
import steady.ecs.cli.support.PlainText;
import steady.ecs.simulator.scenario.RealTask;
import steady.ecs.simulator.scenario.TaskRunner;

/** Does for real containers what ECS's agent and the load balancers do. Thread-safe. */
@RequiredArgsConstructor
public final class ContainerAgent {
    /** Once this many tasks are real, a deployment gets only one. */
    private static final int MANY_GROUPS = 16;

    private static final int MOST_GROUPS = 48;
    private static final int LONGEST_LINE = 400;

    private final Function<TaskPlan, TaskContainers> engine;
    private final Substitutions given;

    /** Real time. */
    private final Supplier<Instant> clock;

    private final Map<String, TargetCheck> targetChecks = new HashMap<>();
    private final Map<String, RealService> services = new HashMap<>();
    private final List<RealDeployment> deployments = new ArrayList<>();
    private BiConsumer<String, String> listener = (service, message) -> {};
    private BiConsumer<String, List<String>> failureListener = (service, evidence) -> {};
    private Optional<ContainersFailedException> failure = Optional.empty();

    /** A service as {@code CLUSTER/NAME}, which is the same whichever account its ARN is shown in. */
    public static String nameOf(String serviceArn) {
        return serviceArn.replaceFirst(".*:service/", "");
    }

    /** The listener gets a service's name, and a line about its containers that is safe to print. */
    public synchronized void listen(BiConsumer<String, String> messages) {
        listener = messages;
    }

    /** The listener gets a service's name and its {@link #evidence}, whenever a task fails in a new way. */
    public synchronized void listenForFailures(BiConsumer<String, List<String>> failures) {
        failureListener = failures;
    }

    /** Applies to containers that start later. */
    public synchronized void putTargetCheck(String targetGroupArn, TargetCheck check) {
        targetChecks.put(targetGroupArn, check);
    }

    public synchronized void setSoak(String serviceArn, Duration soak) {
        service(serviceArn).soak = soak;
    }

    /** A runner for one account, since deployments in different accounts can have the same id. */
    public TaskRunner newRunner() {
        Map<String, RealDeployment> byId = new HashMap<>();
        return request -> accept(request, byId);
    }

    private synchronized Optional<RealTask> accept(TaskRunner.Request request, Map<String, RealDeployment> byId) {
        RealDeployment deployment = request.deploymentId().isEmpty()
                ? begin(request)
                : byId.computeIfAbsent(request.deploymentId(), id -> begin(request));
        // Each task is planned, since a target group's check can change within a deployment.
        return new TaskPlanner(given, targetChecks, deployment::noted)
                .plan(request)
                .flatMap(plan -> groupFor(deployment, plan))
                .map(deployment::addTask);
    }

    private RealDeployment begin(TaskRunner.Request request) {
        RealDeployment deployment =
                new RealDeployment(service(request.serviceArn()), this, request.isOneOff() ? "Pre-deploy task: " : "");
        deployment.service.evidence = List.of();
        deployments.add(deployment);
        return deployment;
    }

    private Optional<ContainerGroup> groupFor(RealDeployment deployment, TaskPlan plan) {
        int own = deployment.liveGroups().size();
        int all =
                deployments.stream().mapToInt(each -> each.liveGroups().size()).sum();
        if (own == 0 ? all < MOST_GROUPS : own < RealDeployment.MOST_GROUPS && all < MANY_GROUPS) {
            return Optional.of(new ContainerGroup(plan, engine.apply(plan), clock, deployment));
        }
        deployment.noted(
                own == 0
                        ? "The tasks are simulated: real containers are capped at " + MOST_GROUPS + " tasks in all"
                        : "Real containers are capped at " + own + (own == 1 ? " task" : " tasks")
                                + ". The other tasks share their results");
        return deployment.leastShared();
    }

    /**
     * Handles the engine's replies, and tells whether any task has yet to start, pass its checks, run long enough or stop.
     *
     * @throws ContainersFailedException from the first failure of the engine on
     */
    public synchronized boolean poll() {
        if (failure.isEmpty()) {
            try {
                groups().forEach(ContainerGroup::poll);
            } catch (ContainersFailedException e) {
                failure = Optional.of(new ContainersFailedException(given.mask(e.getMessage())));
            }
        }
        if (failure.isPresent()) {
            throw failure.get();
        }
        deployments.forEach(deployment -> deployment.tasksOfGroups.keySet().removeIf(ContainerGroup::isRemoved));
        return groups().anyMatch(ContainerGroup::hasSomethingToProve);
    }

    /** The log or the check's output that shows why the service's tasks are failing, if they are. */
    public synchronized List<String> evidence(String serviceArn) {
        return service(serviceArn).evidence.stream().map(this::printable).toList();
    }

    /** The ports of the service's running containers. */
    public synchronized List<PublishedPort> addresses(String serviceArn) {
        return deployments.stream()
                .filter(deployment -> deployment.service == service(serviceArn))
                .flatMap(deployment -> deployment.liveGroups().stream())
                .flatMap(group -> group.addresses().stream())
                .toList();
    }

    private Stream<ContainerGroup> groups() {
        return deployments.stream().flatMap(deployment -> deployment.tasksOfGroups.keySet().stream());
    }

    private RealService service(String arn) {
        return services.computeIfAbsent(
                nameOf(arn),
                name -> new RealService(
                        message -> listener.accept(name, printable(message)),
                        () -> failureListener.accept(name, evidence(name))));
    }

    private String printable(String line) {
        return PlainText.of(StringUtils.abbreviate(given.mask(line).replace('\t', ' '), LONGEST_LINE));
    }
}
