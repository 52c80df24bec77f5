package steady.ecs.simulator.engine;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import steady.ecs.simulator.scenario.Behaviour;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.Launch;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** The behaviour or fault that each task definition revision was given. */
public final class TaskBehaviours {
    private static final class Assignment {
        private final Behaviour behaviour;
        private final Optional<Fault> fault;
        private int created;
        private long firstLaunchAt;

        Assignment(Behaviour behaviour, Optional<Fault> fault) {
            this.behaviour = behaviour;
            this.fault = fault;
        }
    }

    private final AccountState state;
    private final Random random;
    private final Map<String, Assignment> byRevision = new HashMap<>();

    TaskBehaviours(AccountState state, Random random) {
        this.state = state;
        this.random = random;
    }

    public void set(String taskDefinition, Behaviour behaviour, Optional<Fault> fault) {
        Optional<TaskDefinition> known = state.definitions.find(taskDefinition);
        if (known.isEmpty() && !state.external.assumed()) {
            throw new IllegalArgumentException("No task definition " + taskDefinition + " is registered");
        }
        String revision = Arns.name(known.map(definition -> definition.arn).orElse(taskDefinition));
        Assignment earlier =
                byRevision.put(revision.contains(":") ? revision : revision + ":1", new Assignment(behaviour, fault));
        boolean hide = fault.equals(Optional.of(Fault.MISSING_ECR_TAG));
        if (hide || (earlier != null && earlier.fault.equals(Optional.of(Fault.MISSING_ECR_TAG)))) {
            known.ifPresent(definition ->
                    state.ecr.setHidden(definition.mainContainer().path("image").asText(), hide));
        }
    }

    /** The image or log group that a fault makes go missing. */
    public Optional<String> missingResource(Fault fault, String taskDefinition) {
        return state.definitions
                .find(taskDefinition)
                .map(TaskDefinition::mainContainer)
                .flatMap(container -> switch (fault) {
                    case MISSING_IMAGE, MISSING_ECR_TAG -> Json.text(container, "image");
                    case MISSING_LOG_GROUP -> TaskDefinition.awslogs(container, "group");
                    default -> Optional.empty();
                });
    }

    boolean has(Deployment deployment, Fault fault) {
        return assignment(deployment.definition)
                .flatMap(assignment -> assignment.fault)
                .equals(Optional.of(fault));
    }

    TaskOutcome outcomeOf(TaskDefinition definition, String zone) {
        TaskOutcome outcome = assignment(definition)
                .map(assignment -> ask(assignment, definition, zone))
                .orElseGet(TaskOutcome::runs);
        if (outcome.kind() instanceof TaskOutcome.NotLaunched || outcome.kind() instanceof TaskOutcome.FailsToStart) {
            return outcome;
        }
        return definition
                .containers()
                .filter(container -> !state.ecr.canPull(container.path("image").asText()))
                .findFirst()
                .map(container -> EcsMessages.missingImage(
                                container.path("image").asText())
                        .inContainer(container.path("name").asText()))
                .orElse(outcome);
    }

    void countTask(TaskDefinition definition) {
        assignment(definition).ifPresent(assignment -> assignment.created++);
    }

    private TaskOutcome ask(Assignment assignment, TaskDefinition definition, String zone) {
        if (assignment.firstLaunchAt == 0) {
            assignment.firstLaunchAt = state.now();
        }
        return assignment.behaviour.outcomeOf(new Launch(
                assignment.created,
                zone,
                Duration.ofMillis(state.now() - assignment.firstLaunchAt),
                definition.mainContainer().path("image").asText(),
                random));
    }

    private Optional<Assignment> assignment(TaskDefinition definition) {
        return Optional.ofNullable(byRevision.get(Arns.name(definition.arn)));
    }
}
