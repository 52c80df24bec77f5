package steady.ecs.service.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.DeploymentControllerType;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.aws.Consistency;
import steady.ecs.provider.handler.HandlerFailure;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Steps;
import steady.ecs.service.gate.Cause;
import steady.ecs.service.gate.ConvergenceSettings;
import steady.ecs.service.gate.Gate;
import steady.ecs.service.gate.LogLocation;
import steady.ecs.service.gate.Rollout;
import steady.ecs.service.gate.Snapshot;
import steady.ecs.service.gate.TaskGroup;
import steady.ecs.service.gate.Verdict;

/** One poll of a rollout: fetch, judge, and turn the verdict into the step's outcome. */
public record WatchStep(Invocation invocation, ServiceRef ref) {
    public Outcome poll(WatchFacts facts) {
        boolean whole = facts != null && facts.memory != null && facts.memory.isWhole();
        Rollout rollout = Steps.require(whole ? facts.memory.rollout() : null, "the rollout");
        ConvergenceSettings asked = ConvergenceSettings.of(invocation.model(), invocation.typeConfiguration());
        ConvergenceSettings tuning = invocation.isRollback() ? asked.patient() : asked;
        if (tuning.waitFor() == ConvergenceSettings.WaitFor.ACCEPTED) {
            return Outcome.done();
        }
        Optional<Service> service = findOurs(rollout);
        if (service.isEmpty()) {
            return Outcome.again("Waiting for ECS to show the service");
        }
        if (TaskGroup.controllerOf(service.get()) == DeploymentControllerType.EXTERNAL) {
            return Outcome.done();
        }
        Snapshot snapshot = new SnapshotReader(invocation.aws(), ref, facts).observe(service.get(), tuning);
        logTasks(facts, snapshot);
        boolean namesCapacity = invocation.model().has("LaunchType")
                || !invocation.model().path("CapacityProviderStrategy").isEmpty();
        Gate.Judgement judgement = Gate.judge(snapshot, facts.memory, tuning, namesCapacity);
        facts.memory = judgement.memory();
        if (judgement.verdict() instanceof Verdict.Failed failed
                && mayLearnMore(failed)
                && !facts.seekingCause.hasPassed(Consistency.SECOND_LOOK, invocation.aws())) {
            return Outcome.again("Checking what went wrong");
        }
        return outcomeOf(judgement.verdict(), snapshot, tuning);
    }

    /** The circuit breaker trips on tasks, so a failure that names only the breaker comes from reads that lack them. */
    private boolean mayLearnMore(Verdict.Failed failed) {
        return invocation.aws().hasMissedALookUp()
                || failed.finding()
                        .filter(finding -> finding.cause() == Cause.CIRCUIT_BREAKER)
                        .isPresent();
    }

    /** The service that we wrote to. Empty while reads may be trailing that write; a failure if it has been deleted. */
    private Optional<Service> findOurs(Rollout rollout) {
        AwsCalls aws = invocation.aws();
        Optional<Service> found = ref.describe(aws);
        // A name that is used again gets the same ARN, so only the time of creation tells the generations apart.
        int generation = found.map(Service::createdAt)
                .filter(created -> rollout.serviceCreatedAt() != null)
                .map(created -> created.compareTo(rollout.serviceCreatedAt()))
                .orElse(0);
        if (generation > 0) {
            invocation.disown();
            throw HandlerFailure.notFound(
                    "Service " + ref + " was deleted during the rollout, and another has taken its name.");
        }
        boolean shown = found.isPresent() && generation == 0;
        if (shown && ServiceRef.isActive(found.get())) {
            return found;
        }
        if (!shown && Duration.between(rollout.beganAt(), aws.now()).compareTo(Consistency.AFTER_WRITE) < 0) {
            return Optional.empty();
        }
        throw HandlerFailure.notFound(
                "Service " + ref + " was deleted during the rollout, by something other than this stack.");
    }

    private Outcome outcomeOf(Verdict verdict, Snapshot snapshot, ConvergenceSettings tuning) {
        if (verdict instanceof Verdict.Waiting waiting) {
            return new Outcome.Wait(null, waiting.message(), waiting.due());
        } else if (verdict instanceof Verdict.Failed failed) {
            throw HandlerFailure.notStabilized(withLogTail(failed, snapshot, tuning.logLines()));
        } else if (verdict instanceof Verdict.Replaced replaced && !invocation.isRollback()) {
            throw HandlerFailure.notStabilized(replaced.message());
        }
        return Outcome.done();
    }

    private String withLogTail(Verdict.Failed failed, Snapshot snapshot, int lines) {
        return failed.finding()
                .filter(finding -> lines > 0 && finding.cause().kind() == Cause.Kind.CRASH)
                .flatMap(finding -> snapshot.definition().flatMap(definition -> LogLocation.of(finding, definition)))
                .map(log -> new LogTail(invocation, lines).appendTo(failed.message(), log))
                .orElse(failed.message());
    }

    private void logTasks(WatchFacts facts, Snapshot snapshot) {
        Instant began = facts.memory.rollout().beganAt();
        String rows = TaskLog.rows(snapshot, Objects.requireNonNullElse(facts.loggedTo, began));
        if (!rows.isEmpty()) {
            invocation.log(rows);
            facts.loggedTo = snapshot.now();
        }
    }
}
