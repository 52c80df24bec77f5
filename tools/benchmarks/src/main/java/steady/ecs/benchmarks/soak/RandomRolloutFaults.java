package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Set;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Gives a template's revision one of the simulator's named faults. */
record RandomRolloutFaults(LifeCycleContext context) {
    /** These delay a rollout by an hour or more, so they are drawn less often than the others. */
    private static final Set<Fault> SLOW = Set.of(Fault.LONG_BAKE, Fault.PAUSED_HOOK, Fault.PROTECTED_TASKS);

    /** Returns the words that the failure's message must contain. */
    String injectDoomed(ObjectNode template) {
        if (template.has("PreDeployTask")
                && !template.get("PreDeployTask").has("TaskDefinition")
                && context.random().percent(40)) {
            return injectIntoPreDeployTask(template);
        }
        Fault fault = inject(template, true);
        // The handler needs another call to learn the log group's name, and gives its verdict even if that call fails.
        if (fault == Fault.MISSING_LOG_GROUP) {
            return fault.expectedInMessage();
        }
        return context.account().expectedInMessage(fault, revisionOf(template));
    }

    /** Returns the words that the failure's message must contain. */
    String injectIntoPreDeployTask(ObjectNode template) {
        Fault fault = context.random().percent(75) ? Fault.FAILING_PRE_DEPLOY_TASK : Fault.HANGING_PRE_DEPLOY_TASK;
        context.statistics().count("Pre-deploy tasks given the fault " + fault.label());
        context.trace().note(fault::label);
        context.account().inject(fault, PreDeployRuns.definitionOf(template));
        return fault.expectedInMessage();
    }

    /** Some sound pre-deploy tasks run for long enough that a cancel, and a delete after it, finds them running. */
    void maybeSlowPreDeployTask(String taskDefinition) {
        if (context.random().percent(30)) {
            Duration run = context.random().seconds(120, 540);
            context.account().behaveInOneOffTasks(taskDefinition, launch -> TaskOutcome.exits(0, run));
        }
    }

    /** A template with a circuit breaker gets no such fault, because the breaker may rightly fail the rollout. */
    void maybeInjectHealing(ObjectNode template) {
        if (!template.has("DeploymentConfiguration") && context.random().percent(15)) {
            context.statistics().count("Sound rollouts with a fault that heals");
            inject(template, false);
        }
    }

    /** Tasks that never finish draining are left to the verdicts benchmark, since no later step could succeed. */
    private Fault inject(ObjectNode template, boolean doomed) {
        boolean slowToo = context.random().percent(25);
        Fault fault = context.random()
                .pick(Fault.ofRollouts().stream()
                        .filter(each -> each.doomed() == doomed && each != Fault.STUCK_DRAINING)
                        .filter(each -> slowToo || !SLOW.contains(each))
                        .toList());
        context.trace().note(fault::label);
        context.account().inject(fault, revisionOf(template));
        return fault;
    }

    private static String revisionOf(ObjectNode template) {
        return template.get("TaskDefinition").asText();
    }
}
