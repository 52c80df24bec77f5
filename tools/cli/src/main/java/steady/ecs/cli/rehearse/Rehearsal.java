package steady.ecs.cli.rehearse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.cli.rehearse.stack.CheckedTemplate;
import steady.ecs.cli.rehearse.stack.EcsEmulator;
import steady.ecs.cli.rehearse.stack.HandlerLogLine;
import steady.ecs.cli.rehearse.stack.Stack;
import steady.ecs.cli.rehearse.stack.StackEvent;
import steady.ecs.cli.rehearse.stack.StackEvents;
import steady.ecs.cli.support.ResourceKind;

/**
 * Creates a stack, updates it through each later template until one fails, and deletes it.
 *
 * @param beforeLast runs just before the last template is applied
 * @param cancelAfter how long the last template's create or update may run
 */
record Rehearsal(
        Stack stack, StackEvents stackEvents, EcsEmulator ecs, Runnable beforeLast, Optional<Duration> cancelAfter) {
    private static final Set<String> SUCCESS_STATUSES = Set.of("CREATE_COMPLETE", "UPDATE_COMPLETE");

    /** How one template's create or update ended. Only one that succeeded has outputs. */
    record Deployment(String template, String status, Map<String, String> outputs) {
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
            int tasksLeft) {}

    Result run(List<CheckedTemplate> templates, RehearsalReport report) {
        List<Deployment> deployments;
        try {
            deployments = deploy(templates, report);
        } finally {
            // An expression can still fail on a real identifier, and another emulator would keep what was created.
            report.operationStarted("Delete");
            stack.delete();
        }
        return result(deployments);
    }

    private List<Deployment> deploy(List<CheckedTemplate> templates, RehearsalReport report) {
        List<Deployment> deployments = new ArrayList<>();
        boolean deployed = true;
        for (int i = 0; i < templates.size() && deployed; i++) {
            CheckedTemplate template = templates.get(i);
            report.operationStarted((i == 0 ? "Create from " : "Update to ") + template.file());
            Instant cancelAt = Instant.MAX;
            if (i == templates.size() - 1) {
                beforeLast.run();
                cancelAt = cancelAfter.map(ecs.now()::plus).orElse(Instant.MAX);
            }
            String status = i == 0 ? stack.create(template, cancelAt) : stack.update(template, cancelAt);
            deployed = SUCCESS_STATUSES.contains(status);
            deployments.add(new Deployment(template.file(), status, deployed ? stack.outputs(template) : Map.of()));
            report.deploymentEnded(deployments.get(i));
        }
        return deployments;
    }

    private Result result(List<Deployment> deployments) {
        boolean deployed = deployments.stream().allMatch(Deployment::succeeded);
        List<StackEvent> events = stackEvents.events();
        int tasksLeft = ecs.tasksLeft(serviceArns(events.stream()));
        int tasksRetained = ecs.tasksOf(
                serviceArns(events.stream().filter(event -> event.status().equals("DELETE_SKIPPED"))));
        boolean clean = events.stream().noneMatch(event -> event.status().equals("DELETE_FAILED"))
                && tasksLeft <= tasksRetained;
        return new Result(deployed && clean, deployments, events, stackEvents.handlerLog(), tasksLeft);
    }

    private static Set<String> serviceArns(Stream<StackEvent> events) {
        return events.filter(event -> event.type().equals(ResourceKind.SERVICE.typeName()))
                .map(StackEvent::physicalId)
                .filter(arn -> !arn.isEmpty())
                .collect(Collectors.toSet());
    }
}
