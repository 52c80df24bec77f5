package steady.ecs.cli.rehearse;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.Setter;
import steady.ecs.cli.containers.agent.ContainerAgent;
import steady.ecs.cli.containers.agent.ContainersFailedException;
import steady.ecs.cli.rehearse.stack.CheckedTemplate;
import steady.ecs.cli.rehearse.stack.EcsEmulator;
import steady.ecs.cli.rehearse.stack.HandlerLogLine;
import steady.ecs.cli.rehearse.stack.Stack;
import steady.ecs.cli.rehearse.stack.StackEvent;
import steady.ecs.cli.rehearse.stack.StackEvents;
import steady.ecs.cli.rehearse.stack.StackSurroundings;
import steady.ecs.cli.rehearse.stack.TypeRegistry;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Inputs;

/** Creates the stacks of the first path, updates them through each later one until one fails, and deletes them. */
final class Rehearsal {
    private static final Set<String> SUCCESS_STATUSES = Set.of("CREATE_COMPLETE", "UPDATE_COMPLETE");

    /** How one stack's create or update ended. Only one that succeeded has outputs. */
    record Deployment(String template, String stack, String status, Map<String, String> outputs) {
        boolean succeeded() {
            return SUCCESS_STATUSES.contains(status);
        }
    }

    /** The outcome of the whole rehearsal. Its components are members of the JSON report. */
    record Result(
            boolean succeeded,
            List<Deployment> deployments,
            List<StackEvent> events,
            List<HandlerLogLine> handlerLog,
            List<ServiceContainers.Line> containerLog,
            List<ServiceContainers.Address> addresses,
            List<ReportedFinding> findings,
            int tasksLeft) {}

    private final TypeRegistry registry;
    private final EcsEmulator ecs;
    private final RehearsalReport report;
    private final FindingReporter findings;
    private final StackEvents events;

    private final Map<String, Stack> stacks = new HashMap<>();
    private final List<Deployment> deployments = new ArrayList<>();
    private final Optional<ServiceContainers> containers;

    /** Whether stacks that all deploy are left up. */
    @Setter
    private boolean keepsStacks;

    /** The release that is being deployed. It has every stack of the earlier ones. */
    private Release release;

    /** Those of the release before it. */
    private ProvenErrors earlierErrors;
    /** Whether the release has deployed a resource in which the checks prove an error. */
    private boolean leftBroken;

    Rehearsal(TypeRegistry registry, EcsEmulator ecs, Inputs firstStack, RehearsalReport report) {
        this.registry = registry;
        this.ecs = ecs;
        this.report = report;
        this.findings = new FindingReporter(report);
        this.events = new StackEvents(firstStack, ecs, findings);
        JsonNode configuration = registry.configurationOf(ResourceKind.SERVICE.typeName());
        this.containers = (ecs instanceof SimulatedEcs simulated ? simulated.agent() : Optional.<ContainerAgent>empty())
                .map(agent -> new ServiceContainers(agent, configuration, events::seconds, report));
    }

    /**
     * @param beforeLast runs just before the last release is deployed
     * @param cancelAfter how long the last release may take
     */
    Result run(List<Release> releases, Runnable beforeLast, Optional<Duration> cancelAfter) {
        try {
            for (int i = 0; i < releases.size() && allSucceeded(); i++) {
                Instant cancelAt = Instant.MAX;
                if (i == releases.size() - 1) {
                    beforeLast.run();
                    cancelAt = cancelAfter.map(ecs.now()::plus).orElse(Instant.MAX);
                }
                release = releases.get(i);
                earlierErrors = i == 0 ? ProvenErrors.NONE : releases.get(i - 1).errors();
                leftBroken = false;
                for (int j = 0; j < release.stacks().size() && allSucceeded(); j++) {
                    deploy(release.stacks().get(j), cancelAt);
                }
            }
        } catch (ContainersFailedException e) {
            // No task can stop without the engine.
            throw e;
        } catch (RuntimeException e) {
            // An expression can still fail on a real identifier, and another emulator would keep what was created.
            deleteInReverse();
            throw e;
        }
        boolean isKept = keepsStacks && allSucceeded() && !leftBroken;
        if (!isKept) {
            deleteInReverse();
        }
        return result(isKept);
    }

    private void deploy(PlannedStack planned, Instant cancelAt) {
        Inputs inputs = planned.source().inputs();
        CheckedTemplate template = PlannedStack.evaluate(
                planned.source(), planned.exporters(), key -> stacks.get(key).exports());
        boolean isNew = !stacks.containsKey(planned.key());
        report.operationStarted((isNew ? "Create" + nameOf(planned) + " from " : "Update" + nameOf(planned) + " to ")
                + template.file());
        Stack stack = stacks.computeIfAbsent(
                planned.key(), key -> new Stack(registry.forStack(inputs), events.forStack(inputs), ecs));
        StackSurroundings surroundings = ecs instanceof SimulatedEcs simulated
                ? new SimulatedSurroundings(
                        simulated,
                        planned,
                        release.errors(),
                        earlierErrors::has,
                        containers,
                        () -> stacks.values().stream().flatMap(Stack::placeholders))
                : StackSurroundings.NONE;
        ecs.deployTo(inputs);
        findings.deploying(planned, release.errors());
        String status =
                isNew ? stack.create(template, surroundings, cancelAt) : stack.update(template, surroundings, cancelAt);
        boolean succeeded = SUCCESS_STATUSES.contains(status);
        leftBroken |= succeeded && findings.deployed();
        Deployment deployment =
                new Deployment(template.file(), planned.name(), status, succeeded ? stack.outputs(template) : Map.of());
        deployments.add(deployment);
        report.deploymentEnded(deployment);
    }

    private void deleteInReverse() {
        for (int i = release.stacks().size() - 1; i >= 0; i--) {
            PlannedStack planned = release.stacks().get(i);
            if (stacks.containsKey(planned.key())) {
                report.operationStarted("Delete" + nameOf(planned));
                ecs.deployTo(planned.source().inputs());
                stacks.get(planned.key()).delete();
            }
        }
    }

    private String nameOf(PlannedStack stack) {
        return release.stacks().size() == 1 ? "" : " " + stack.name();
    }

    private boolean allSucceeded() {
        return deployments.stream().allMatch(Deployment::succeeded);
    }

    private Result result(boolean isKept) {
        List<StackEvent> all = events.events();
        int tasksLeft = ecs.tasksLeft(serviceArns(all.stream()));
        int tasksRetained = ecs.tasksOf(
                serviceArns(all.stream().filter(event -> event.status().equals("DELETE_SKIPPED"))));
        boolean clean =
                all.stream().noneMatch(event -> event.status().equals("DELETE_FAILED")) && tasksLeft <= tasksRetained;
        return new Result(
                allSucceeded() && !leftBroken && (isKept || clean),
                deployments,
                all,
                events.handlerLog(),
                containers.map(ServiceContainers::lines).orElse(List.of()),
                containers
                        .filter(real -> isKept)
                        .map(ServiceContainers::addresses)
                        .orElse(List.of()),
                findings.reported(),
                tasksLeft);
    }

    private static Set<String> serviceArns(Stream<StackEvent> events) {
        return events.filter(event -> event.type().equals(ResourceKind.SERVICE.typeName()))
                .map(StackEvent::physicalId)
                .filter(arn -> !arn.isEmpty())
                .collect(Collectors.toSet());
    }
}
