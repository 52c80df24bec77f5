package steady.ecs.service;

import java.util.Optional;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.StackActivity;
import steady.ecs.core.rollout.Verdict;
import steady.ecs.core.rollout.VerdictText;
import steady.ecs.core.stack.StackActivities;
import steady.ecs.core.stack.Stacks;
import steady.ecs.core.watch.LogTailReader;
import steady.ecs.core.watch.LookUps;
import steady.ecs.core.watch.RolloutWatcher;
import steady.ecs.core.watch.WatchState;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Steps;
import steady.ecs.service.model.ConvergenceProperty;
import steady.ecs.service.stored.WatchFacts;

/** Polls the rollout of a create, an update or a rollback once, and turns the verdict into an outcome. */
record WatchStep(Invocation invocation, ServiceRef ref) {
    Outcome run(WatchFacts facts) {
        WatchState state = Steps.require(facts == null ? null : facts.toState().orElse(null), "the rollout");
        ConvergenceSettings asked = ConvergenceProperty.read(invocation.model(), invocation.typeConfiguration());
        ConvergenceSettings settings = invocation.isRollback() ? asked.forRollback() : asked;
        AwsCalls aws = invocation.aws();
        RolloutWatcher.Poll poll = new RolloutWatcher(
                        aws.ecs(), ref, settings, aws::log, Optional.of(new LookUps(aws, this::stackActivity)))
                .poll(state);
        facts.store(poll.state());
        if (!poll.shouldPollAgain()) {
            facts.seekingCause = new CallbackTimer();
        } else if (!facts.seekingCause.hasPassed(Consistency.SECOND_LOOK, aws)) {
            return Outcome.again(
                    poll.verdict() instanceof Verdict.Failed ? "Checking what went wrong" : "Checking the tasks");
        }
        return outcomeOf(poll.verdict(), settings.logLines());
    }

    Optional<StackActivity> stackActivity() {
        return invocation.isInStack()
                ? new StackActivities(new Stacks(invocation.aws()))
                        .aroundResource(invocation.stackId(), invocation.logicalId())
                : Optional.empty();
    }

    private Outcome outcomeOf(Verdict verdict, int logLines) {
        if (verdict instanceof Verdict.Waiting waiting) {
            return Outcome.again(
                    VerdictText.of(verdict), waiting.nextDecisionIn().orElse(null));
        } else if (verdict instanceof Verdict.Soaking soaking) {
            return Outcome.again(VerdictText.of(verdict), soaking.left());
        } else if (verdict instanceof Verdict.NotShown) {
            return Outcome.again(VerdictText.of(verdict));
        } else if (verdict instanceof Verdict.Failed failed) {
            throw HandlerFailure.notStabilized(
                    VerdictText.of(new LogTailReader(invocation.aws(), logLines).addTo(failed)));
        } else if (verdict instanceof Verdict.ServiceDeleted deleted) {
            if (deleted.nameWasReused()) {
                invocation.disown();
            }
            throw HandlerFailure.notFound(VerdictText.of(verdict));
        } else if (verdict instanceof Verdict.NeverShown
                || (verdict instanceof Verdict.Replaced && !invocation.isRollback())) {
            throw HandlerFailure.notStabilized(VerdictText.of(verdict));
        }
        // The rollout has converged, or someone has deployed over a rollback, which leaves it nothing to do.
        return Outcome.done();
    }
}
