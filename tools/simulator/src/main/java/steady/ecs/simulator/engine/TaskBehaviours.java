package steady.ecs.simulator.engine;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.Behaviour;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.Launch;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.Arns;

/** The behaviour or fault that each task definition revision was given. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class TaskBehaviours {
    @RequiredArgsConstructor
    private static final class Assignment {
        private final Behaviour behaviour;
        private final Optional<Fault> fault;
        private int created;
        private long firstLaunchAt;
    }

    private final AccountState state;
    private final Random random;
    private final Map<String, Assignment> byRevision = new HashMap<>();

    private final Map<String, Assignment> ofOneOffTasks = new HashMap<>();

    public void set(String taskDefinition, Behaviour behaviour, Optional<Fault> fault) {
        Optional<TaskDefinition> known = state.definitions.find(taskDefinition);
        Assignment earlier = byRevision.put(revisionOf(taskDefinition), new Assignment(behaviour, fault));
        boolean hide = fault.equals(Optional.of(Fault.MISSING_ECR_TAG));
        if (hide || (earlier != null && earlier.fault.equals(Optional.of(Fault.MISSING_ECR_TAG)))) {
            known.ifPresent(
                    definition -> state.ecr.setHidden(definition.mainContainer().image(), hide));
        }
    }

    public void setForOneOffTasks(String taskDefinition, Behaviour behaviour) {
        ofOneOffTasks.put(revisionOf(taskDefinition), new Assignment(behaviour, Optional.empty()));
    }

    private String revisionOf(String taskDefinition) {
        Optional<TaskDefinition> known = state.definitions.find(taskDefinition);
        if (known.isEmpty() && !state.external.assumed) {
            throw new IllegalArgumentException("No task definition " + taskDefinition + " is registered");
        }
        String revision = Arns.name(known.map(definition -> definition.arn).orElse(taskDefinition));
        return revision.contains(":") ? revision : revision + ":1";
    }

    /** The image or log group that a fault makes go missing. */
    public Optional<String> missingResource(Fault fault, String taskDefinition) {
        return state.definitions
                .find(taskDefinition)
                .map(TaskDefinition::mainContainer)
                .flatMap(container -> switch (fault) {
                    case MISSING_IMAGE, MISSING_ECR_TAG -> Optional.of(container.image());
                    case MISSING_LOG_GROUP -> container.awslogs("group");
                    default -> Optional.empty();
                });
    }

    boolean has(Deployment deployment, Fault fault) {
        return assignment(deployment.definition)
                .flatMap(assignment -> assignment.fault)
                .equals(Optional.of(fault));
    }

    /** Broken surroundings decide, unless they let the task start and its revision does not. */
    TaskOutcome outcomeOf(LaunchRequest launch, String zone) {
        TaskOutcome ofRevision = outcomeOf(launch.definition(), zone);
        TaskOutcome own = launch.isOneOff() && !neverStarts(ofRevision)
                ? ofOneOffTask(launch.definition(), zone, ofRevision)
                : ofRevision;
        return state.surroundings
                .outcomeOf(launch)
                .filter(broken -> neverStarts(broken) || !neverStarts(own))
                .orElse(own);
    }

    /** A one-off task has its revision's images and secrets, but another command, so it shares only how that starts. */
    private TaskOutcome ofOneOffTask(TaskDefinition definition, String zone, TaskOutcome ofRevision) {
        return Optional.ofNullable(ofOneOffTasks.get(Arns.name(definition.arn)))
                .map(assignment -> ask(assignment, definition, zone))
                .orElseGet(() -> TaskOutcome.runs().pullingFor(ofRevision.slowPull()));
    }

    private static boolean neverStarts(TaskOutcome outcome) {
        return outcome.kind() instanceof TaskOutcome.NotLaunched || outcome.kind() instanceof TaskOutcome.FailsToStart;
    }

    private TaskOutcome outcomeOf(TaskDefinition definition, String zone) {
        TaskOutcome outcome = assignment(definition)
                .map(assignment -> ask(assignment, definition, zone))
                .orElseGet(TaskOutcome::runs);
        if (neverStarts(outcome)) {
            return outcome;
        }
        return definition
                .containers()
                .filter(container -> !state.ecr.canPull(container.image()))
                .findFirst()
                .map(container -> EcsMessages.missingImage(container.image()).inContainer(container.name()))
                .or(() -> definition
                        .containers()
                        .filter(container ->
                                container.essential() && TaskResource.hasUpperCaseRepository(container.image()))
                        .findFirst()
                        .map(container -> EcsMessages.upperCaseRepository().inContainer(container.name())))
                .orElse(outcome);
    }

    void countTask(LaunchRequest launch) {
        Optional.ofNullable((launch.isOneOff() ? ofOneOffTasks : byRevision).get(Arns.name(launch.definition().arn)))
                .ifPresent(assignment -> assignment.created++);
    }

    private TaskOutcome ask(Assignment assignment, TaskDefinition definition, String zone) {
        if (assignment.firstLaunchAt == 0) {
            assignment.firstLaunchAt = state.now();
        }
        return assignment.behaviour.outcomeOf(new Launch(
                assignment.created,
                zone,
                Duration.ofMillis(state.now() - assignment.firstLaunchAt),
                definition.mainContainer().image(),
                random));
    }

    private Optional<Assignment> assignment(TaskDefinition definition) {
        return Optional.ofNullable(byRevision.get(Arns.name(definition.arn)));
    }
}
