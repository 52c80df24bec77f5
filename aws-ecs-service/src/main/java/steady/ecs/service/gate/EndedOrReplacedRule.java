package steady.ecs.service.gate;

import java.util.Optional;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.aws.Consistency;

/**
 * Whether ECS, or another deployer, has ended our deployment. A service that ECS has rolled back looks just like one
 * that succeeded, so everything here goes by our deployment's id.
 */
record EndedOrReplacedRule(RolloutView evidence, VerdictText messages) {
    Optional<Verdict> verdict() {
        String id = evidence.rollout().deploymentId();
        if (id == null) {
            return Optional.empty();
        }
        Optional<Finding> announced = announced(id);
        Optional<TaskGroup> successor =
                evidence.others().stream().filter(TaskGroup::primary).findFirst();
        if (announced.isEmpty() && successor.filter(this::cameAfterOurs).isPresent()) {
            return Optional.of(new Verdict.Replaced("Another deployment, "
                    + successor.get().id() + " of task definition "
                    + Arns.nameOf(String.valueOf(successor.get().taskDefinition())) + ", replaced this one (" + id
                    + ") before it finished" + messages.lastStop() + ". Deploy from one place at a time."));
        }
        boolean overdue = evidence.since(evidence.rollout().beganAt()).compareTo(Consistency.AFTER_WRITE) >= 0;
        Optional<Finding> displaced = successor
                .filter(older -> overdue)
                .map(older -> finding(Cause.ROLLED_BACK, "the service is back on deployment " + older.id()));
        Optional<Finding> recorded = evidence.snapshot()
                .record()
                .filter(DeploymentStages::hasFailed)
                .filter(record -> !evidence.rollout().settled())
                .map(record -> DeploymentStages.failure(record, evidence));
        return recorded.or(() -> announced).or(() -> displaced).map(messages::endedByEcs);
    }

    private Optional<Finding> announced(String id) {
        Optional<Finding> event = evidence.events()
                .latest(finding -> finding.cause().kind() == Cause.Kind.ECS_VERDICT
                        && finding.cause() != Cause.ROLLED_BACK
                        && finding.quote().contains("(deployment " + id + ")"));
        return event.or(() -> evidence.target().filter(TaskGroup::isFailed).map(this::reasonOf))
                .or(() -> evidence.others().stream()
                        .filter(other -> other.primary() && other.isRollingBack())
                        .filter(other -> evidence.target().isPresent() || cameAfterOurs(other))
                        .findFirst()
                        .map(this::reasonOf));
    }

    private boolean cameAfterOurs(TaskGroup other) {
        return other.isNewerThan(evidence.rollout().beganAt());
    }

    private Finding reasonOf(TaskGroup target) {
        Cause cause = Cause.of(target.reason());
        return finding(cause.kind() == Cause.Kind.ECS_VERDICT ? cause : Cause.CIRCUIT_BREAKER, target.reason());
    }

    private Finding finding(Cause cause, String text) {
        return Finding.ofEvent(cause, text.isEmpty() ? "ECS gave no reason" : text, evidence.now());
    }
}
