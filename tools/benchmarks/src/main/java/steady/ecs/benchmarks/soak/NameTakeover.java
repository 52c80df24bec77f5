package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.Propagation;

/** A create whose name a stranger has, or takes while ECS is refusing the create. */
@RequiredArgsConstructor
final class NameTakeover {
    private final LifeCycleContext context;
    private final CloudFormationDriver cloudFormation;
    private final ObjectNode template;
    private ForeignResource foreign;

    void createAfter(ForeignResource existing) {
        foreign = existing;
        undo(cloudFormation.create(template, CloudFormationDriver.NEVER, () -> false));
    }

    /** The create is cancelled just after the stranger's, or else goes on while ECS's refusals end. */
    void createBefore(Supplier<ForeignResource> stranger) {
        RandomChoices random = context.random();
        int takenAfter = random.between(1, 3);
        boolean cancelled = cloudFormation.limits().cancelledCreateIsKnown() && random.percent(60);
        context.account().propagate(Propagation.SERVICE_LINKED_ROLE, Duration.ofHours(1));
        OperationResult result = cloudFormation.create(
                template,
                callbacks -> {
                    if (callbacks == takenAfter) {
                        context.trace().note(() -> "A stranger takes the name");
                        foreign = stranger.get();
                        context.account().propagate(Propagation.SERVICE_LINKED_ROLE, random.seconds(0, 60));
                    }
                    return cancelled && callbacks == takenAfter;
                },
                () -> false);
        Invariant.SOUND_SUCCEEDS.require(
                foreign != null, () -> "a passing refusal ended the create: " + Trace.describe(result.reply()));
        undo(result);
    }

    private void undo(OperationResult create) {
        if (!create.reply().isInProgress()) {
            create.requireAlreadyExists();
        }
        if (cloudFormation.limits().failedCreateIsKnown()) {
            cloudFormation.undoCreate();
        }
        foreign.requireUntouched();
    }
}
