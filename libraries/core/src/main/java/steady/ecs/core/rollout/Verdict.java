package steady.ecs.core.rollout;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import lombok.With;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.CheckFinding;
import steady.ecs.core.diagnosis.Diagnosis;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.TaskGroup;

/** The judgement on a rollout, as data. {@link VerdictText} puts it into words. */
public sealed interface Verdict {
    record Converged() implements Verdict {}

    /** No rule has decided. After nextDecisionIn, the passing of time alone may change that. */
    record Waiting(Status status, Optional<Duration> nextDecisionIn) implements Verdict {}

    /** The rollout has converged, and is watched for the rest of SoakSeconds. */
    record Soaking(Status status, Duration left) implements Verdict {}

    /** ECS's reads do not show the rollout yet, so there is nothing to judge. */
    enum NotShown implements Verdict {
        SERVICE,
        DEPLOYMENT
    }

    /** The diagnosis is empty only for a stall that no task or event explains. */
    record Failed(Reason reason, Cause cause, @With Optional<Diagnosis> diagnosis, Status status) implements Verdict {
        static Failed of(Reason reason, Finding finding, RolloutView view, RolloutState state) {
            Strikes strikes = state.strikes();
            boolean isUnhealthyTask =
                    finding.cause() == Cause.TARGET_UNHEALTHY && finding.task().isPresent();
            Diagnosis diagnosis = new Diagnosis(
                    finding,
                    strikes.countLike(finding),
                    view.since(Objects.requireNonNullElse(strikes.firstLaunchAt(), finding.at())),
                    Objects.requireNonNullElse(view.rollout().taskDefinition(), ""),
                    view.snapshot().containerDefinitions(),
                    isUnhealthyTask ? view.events().targetHealthReason() : Optional.empty());
            return new Failed(reason, finding.cause(), Optional.of(diagnosis), Status.of(view, state))
                    .explainedBy(view.snapshot().check());
        }

        /**
         * The failure of a pre-deploy task.
         *
         * @param tasks how many were launched in all
         * @param over the time since the first launch
         */
        public static Failed ofPreDeployTask(
                Finding finding, int tasks, Duration over, String definitionName, Optional<TaskDefinition> definition) {
            Diagnosis diagnosis = new Diagnosis(
                    finding,
                    tasks,
                    over,
                    definitionName,
                    definition.map(TaskDefinition::containerDefinitions).orElse(List.of()),
                    Optional.empty());
            return new Failed(new Reason.PreDeployTask(), finding.cause(), Optional.of(diagnosis), Status.NOT_BEGUN);
        }

        /** With a live check's finding, if that is about this failure. One that is proved may give a more exact cause. */
        public Failed explainedBy(Optional<CheckFinding> found) {
            Optional<CheckFinding> check = found.filter(each ->
                    diagnosis.map(Diagnosis::finding).filter(each::explains).isPresent());
            return check.isEmpty()
                    ? this
                    : new Failed(
                            reason,
                            check.filter(CheckFinding::isProved)
                                    .map(CheckFinding::cause)
                                    .orElse(cause),
                            diagnosis.map(known -> known.withCheck(check)),
                            status);
        }

        /** Whether the gate gave up on a fault that another resource of the stack could still mend. */
        public boolean mayHeal() {
            boolean isEarly = reason instanceof Reason.PermanentCause
                    || reason instanceof Reason.StrikeLimit
                    || reason instanceof Reason.Blocked
                    || reason instanceof Reason.Stalled;
            return isEarly
                    && switch (cause.kind()) {
                        case MAY_HEAL, CRASH, PLACEMENT -> true;
                        case PERMANENT -> cause.isSomethingMissing();
                        default -> false;
                    };
        }
    }

    /** Someone else started a deployment before ours had finished. */
    record Replaced(String deploymentId, TaskGroup by, Status status) implements Verdict {}

    /** ECS accepted the request, but no read has shown the service in all this time. */
    record NeverShown(ServiceRef service, Duration waited) implements Verdict {}

    /** Someone deleted the service during the rollout, and may have created another of the same name. */
    record ServiceDeleted(ServiceRef service, boolean nameWasReused) implements Verdict {}
}
