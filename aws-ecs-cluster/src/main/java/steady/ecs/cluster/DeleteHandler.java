package steady.ecs.cluster;

import static steady.ecs.cluster.ClusterModel.isBeingDeleted;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.DeleteClusterRequest;
import software.amazon.cloudformation.proxy.HandlerErrorCode;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.TaskStopper;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.Services;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.OptionalWork;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.OwnershipCheck;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.history.PreviousSource;

/** Deletes a cluster once it is empty. Never deletes a service or terminates an EC2 instance. */
final class DeleteHandler extends ClusterHandler {
    static final Duration TIMEOUT = Duration.ofHours(2);

    /** How long a delete waits while nothing in the cluster is stopping. With the last poll, it is under ten minutes. */
    private static final Duration LONGEST_BLOCKED = Duration.ofMinutes(9);

    private static final Set<String> NOT_EMPTY = Set.of(
            "ClusterContainsServicesException",
            "ClusterContainsTasksException",
            "ClusterContainsContainerInstancesException");

    /** Stored in the callback context, so its names cannot change. */
    static final class Facts {
        /** How long the cluster has had contents that are not stopping. */
        CallbackTimer blocked = new CallbackTimer();

        /** How long reads have not shown the delete. */
        CallbackTimer unseen = new CallbackTimer();

        /** The fewest instances seen. A lower count means that instances are leaving. */
        Integer instances;

        /** The cluster's contents when a listing last showed any. A stale or short listing can show nothing. */
        String inTheWay;

        /** The cluster that the delete began with, and when. They are null until the first call has to be repeated. */
        ClusterIdentity identity;

        Instant beganAt;

        /** How long reads have not shown that cluster, although ECS has one of its name. */
        CallbackTimer hidden = new CallbackTimer();

        /** How long the look-up of the stack's events has been retried. */
        CallbackTimer lookUp = new CallbackTimer();

        /** Whether DeleteCluster's own reply showed the cluster as INACTIVE. */
        boolean endedAtOnce;

        /** How long the call that confirms the cluster's end has been retried. */
        CallbackTimer confirming = new CallbackTimer();
    }

    /** The cluster, if this invocation has just found it to be ours. */
    private Cluster justFound;

    DeleteHandler(Invocation invocation) {
        super(invocation);
    }

    Reply handle() {
        return new Steps<>(invocation, Facts.class, TIMEOUT)
                .step("FIND", this::find)
                .step("DELETE", this::delete)
                .step("AWAIT_GONE", this::awaitGone)
                .run();
    }

    private Outcome find(Facts facts) {
        Optional<Cluster> cluster = ecs.cluster(name());
        if (cluster.isEmpty()) {
            // Reads may not show a cluster whose create was just cancelled, and whose it is must be read before a
            // delete.
            if (ClusterModel.existsNow(aws, name()) && !facts.hidden.hasPassed(Consistency.AFTER_WRITE, aws)) {
                return Outcome.again("Waiting for ECS to show the cluster");
            }
            throw ClusterModel.notFound(name());
        }
        Cluster found = cluster.get();
        new OwnershipCheck(invocation, facts.lookUp)
                .require(new OwnershipCheck.Found(
                        name(),
                        found.clusterArn(),
                        found.tags(),
                        ClusterModel.sourceOf(model, invocation.isInStack()) != PreviousSource.IDENTIFIER_ALONE,
                        () -> ClusterModel.isAsCreatedFrom(model, found)));
        facts.hidden = new CallbackTimer();
        justFound = found;
        return Outcome.goTo("DELETE");
    }

    /** Every try first checks that the name still means the cluster that the delete began with. */
    private Outcome delete(Facts facts) {
        Optional<Cluster> cluster = Optional.ofNullable(justFound)
                .or(() -> ecs.cluster(name()))
                .filter(found -> facts.identity == null || facts.identity.matches(found, invocation.tags()));
        if (cluster.isPresent()) {
            facts.hidden = new CallbackTimer();
            return tryToDelete(cluster.get(), facts);
        }
        if (!ClusterModel.existsNow(aws, name())) {
            return Outcome.goTo("AWAIT_GONE");
        }
        if (!facts.hidden.hasPassed(Consistency.AFTER_WRITE, aws)) {
            return Outcome.again("Checking that the cluster is still this stack's");
        }
        return leaveSuccessor();
    }

    private Outcome tryToDelete(Cluster cluster, Facts facts) {
        try {
            Cluster deleted = aws.write(
                            DeleteClusterRequest.builder().cluster(name()).build(), EcsClient::deleteCluster)
                    .cluster();
            facts.endedAtOnce = "INACTIVE".equals(deleted.status());
            return Outcome.goTo("AWAIT_GONE");
        } catch (AwsError error) {
            // An earlier delivery of this step may have succeeded.
            boolean notActive = error.says("was not ACTIVE");
            if (error.is("ClusterNotFoundException") || (notActive && ClusterModel.isBeingDeleted(cluster))) {
                return Outcome.goTo("AWAIT_GONE");
            }
            if (facts.identity == null) {
                facts.beganAt = ecs.now();
                facts.identity = ClusterIdentity.of(cluster, invocation.tags(), tagsOf(cluster));
            }
            if (notActive) {
                return Outcome.again("Waiting for the cluster to settle");
            }
            if (!NOT_EMPTY.contains(error.code())) {
                throw error;
            }
            return awaitEmptyOnceListed(cluster, facts, error);
        }
    }

    /** A list may not know a new cluster yet. Only DeleteCluster's own answer shows that it has gone. */
    private Outcome awaitEmptyOnceListed(Cluster cluster, Facts facts, AwsError refusal) {
        try {
            return awaitEmpty(cluster, facts, refusal);
        } catch (AwsError error) {
            if (!error.is("ClusterNotFoundException")) {
                throw error;
            }
            return Outcome.again("Waiting for ECS to show what is in the cluster");
        }
    }

    private Outcome awaitEmpty(Cluster cluster, Facts facts, AwsError refusal) {
        boolean drain = "DRAIN".equals(model.path("OnDelete").asText(ClusterModel.onDelete(cluster)));
        ClusterContents contents = ClusterContents.of(ecs, name(), Services.orZero(cluster.activeServicesCount()) > 0);
        // The delete cannot succeed while the cluster has a service, and a drain would only stop that service's tasks.
        if (drain && !contents.hasServices() && !refusal.is("ClusterContainsServicesException")) {
            new Drain(aws, new TaskStopper(aws, name(), Invocation.DELETE_REASON), tagsOf(cluster))
                    .advance(contents.knownToBeOurs(facts.beganAt, ecs.now()));
        }
        int instances = Services.orZero(cluster.registeredContainerInstancesCount());
        boolean instancesLeaving = facts.instances != null && instances < facts.instances;
        facts.instances = facts.instances == null ? instances : Math.min(instances, facts.instances);
        boolean needsTheUser = drain ? contents.hasServices() : contents.hasServicesOrTasks();
        if (!needsTheUser && (instancesLeaving || !contents.stopping().isEmpty())) {
            facts.blocked = new CallbackTimer();
        }
        String seen = contents.describe();
        facts.inTheWay = seen.isEmpty() ? facts.inTheWay : seen;
        String inTheWay = Objects.requireNonNullElse(facts.inTheWay, "ECS answers " + refusal.code());
        if (facts.blocked.hasPassed(LONGEST_BLOCKED, aws)) {
            throw new HandlerFailure(
                    HandlerErrorCode.InvalidRequest,
                    "Cluster " + name() + " is not empty: " + inTheWay + ". " + advice(contents, drain));
        }
        return Outcome.again("Waiting for the cluster to empty: " + inTheWay);
    }

    private Outcome awaitGone(Facts facts) {
        Optional<Cluster> cluster = ecs.clusterInAnyStatus(name());
        if (cluster.isEmpty()) {
            // ECS shows a deleted cluster as INACTIVE for a while, so this read may be from before the create.
            boolean isStale =
                    ClusterModel.existsNow(aws, name()) && !facts.unseen.hasPassed(Consistency.AFTER_WRITE, aws);
            return isStale ? Outcome.again("Waiting for ECS to show the cluster") : Outcome.done();
        }
        if ("INACTIVE".equals(cluster.get().status())) {
            return isStillDetaching(facts) ? Outcome.again("The cluster is DEPROVISIONING") : Outcome.done();
        }
        if (isBeingDeleted(cluster.get()) || !facts.unseen.hasPassed(Consistency.AFTER_WRITE, aws)) {
            return Outcome.again("The cluster is " + cluster.get().status());
        }
        if ("FAILED".equals(cluster.get().status())) {
            throw HandlerFailure.notStabilized("ECS could not detach the capacity providers of cluster " + name()
                    + ". Check their Auto Scaling groups, then delete again.");
        }
        return leaveSuccessor();
    }

    /** A stale read may show an earlier cluster of the name as INACTIVE. */
    private boolean isStillDetaching(Facts facts) {
        return !facts.endedAtOnce
                && new OptionalWork(aws, facts.confirming)
                        .find(() -> ClusterModel.current(aws, name()))
                        .filter(ClusterModel::isBeingDeleted)
                        .isPresent();
    }

    private Outcome leaveSuccessor() {
        aws.log("Someone has created another cluster named " + name() + " since ours was deleted.");
        return Outcome.done();
    }

    private static String advice(ClusterContents contents, boolean drain) {
        if (contents.hasServices()) {
            return "Delete the services first: Steady never deletes a service along with its cluster.";
        }
        return drain ? "Remove them, then delete again." : "Remove them and delete again, or set OnDelete: DRAIN.";
    }
}
