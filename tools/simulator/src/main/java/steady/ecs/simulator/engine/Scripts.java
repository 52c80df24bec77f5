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
public final class Scripts {
    private static final class Script {
        private final Behaviour behaviour;
        private final Optional<Fault> fault;
        private int created;
        private long firstLaunchAt;

        Script(Behaviour behaviour, Optional<Fault> fault) {
            this.behaviour = behaviour;
            this.fault = fault;
        }
    }

    private final World world;
    private final Random random;
    private final Map<String, Script> byRevision = new HashMap<>();

    Scripts(World world, Random random) {
        this.world = world;
        this.random = random;
    }

    public void set(String taskDefinition, Behaviour behaviour, Optional<Fault> fault) {
        Optional<Definition> known = world.definitions.find(taskDefinition);
        if (known.isEmpty() && !world.surroundings.assumed()) {
            throw new IllegalArgumentException("No task definition " + taskDefinition + " is registered");
        }
        String revision = Arns.name(known.map(definition -> definition.arn).orElse(taskDefinition));
        Script earlier =
                byRevision.put(revision.contains(":") ? revision : revision + ":1", new Script(behaviour, fault));
        boolean hide = fault.equals(Optional.of(Fault.MISSING_ECR_TAG));
        if (hide || (earlier != null && earlier.fault.equals(Optional.of(Fault.MISSING_ECR_TAG)))) {
            known.ifPresent(definition ->
                    world.ecr.setHidden(definition.mainContainer().path("image").asText(), hide));
        }
    }

    /** The image or log group that a fault makes go missing. */
    public Optional<String> culprit(Fault fault, String taskDefinition) {
        return world.definitions
                .find(taskDefinition)
                .map(Definition::mainContainer)
                .flatMap(container -> switch (fault) {
                    case MISSING_IMAGE, MISSING_ECR_TAG -> Json.text(container, "image");
                    case MISSING_LOG_GROUP -> Definition.awslogs(container, "group");
                    default -> Optional.empty();
                });
    }

    boolean has(Deployment deployment, Fault fault) {
        return script(deployment.definition).flatMap(script -> script.fault).equals(Optional.of(fault));
    }

    TaskOutcome fate(Definition definition, String zone) {
        TaskOutcome fate =
                script(definition).map(script -> ask(script, definition, zone)).orElseGet(TaskOutcome::runs);
        if (fate.outcome() instanceof TaskOutcome.NotLaunched || fate.outcome() instanceof TaskOutcome.FailsToStart) {
            return fate;
        }
        return definition
                .containers()
                .filter(container -> !world.ecr.canPull(container.path("image").asText()))
                .findFirst()
                .map(container -> Wording.missingImage(container.path("image").asText())
                        .inContainer(container.path("name").asText()))
                .orElse(fate);
    }

    void countTask(Definition definition) {
        script(definition).ifPresent(script -> script.created++);
    }

    private TaskOutcome ask(Script script, Definition definition, String zone) {
        if (script.firstLaunchAt == 0) {
            script.firstLaunchAt = world.now();
        }
        return script.behaviour.outcomeOf(new Launch(
                script.created,
                zone,
                Duration.ofMillis(world.now() - script.firstLaunchAt),
                definition.mainContainer().path("image").asText(),
                random));
    }

    private Optional<Script> script(Definition definition) {
        return Optional.ofNullable(byRevision.get(Arns.name(definition.arn)));
    }
}
