package steady.ecs.cluster;

import static steady.ecs.cluster.ClusterModel.isBeingDeleted;

import java.time.Duration;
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
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.Handler;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.tags.ResourceTags;

/** Deletes a cluster once it is empty. Never deletes a service or terminates an EC2 instance. */
final class DeleteHandler extends Handler {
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
    }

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
        if (ecs.cluster(name()).isPresent()) {
            return Outcome.goTo("DELETE");
        }
        // Reads may not show a cluster whose create was just cancelled, but DeleteCluster finds it.
        try {
            if (isBeingDeleted(deleteCluster())) {
                return Outcome.goTo("AWAIT_GONE");
            }
        } catch (AwsError error) {
            if (NOT_EMPTY.contains(error.code())) {
                return Outcome.goTo("DELETE");
            }
            if (error.isTransient() || error.is("UpdateInProgressException")) {
                throw error;
            }
        }
        throw ClusterModel.notFound(name());
    }

    private Outcome delete(Facts facts) {
        try {
            deleteCluster();
        } catch (AwsError error) {
            if (NOT_EMPTY.contains(error.code())) {
                return awaitEmpty(facts, error);
            }
            if (!error.is("ClusterNotFoundException") && !error.says("was not ACTIVE")) {
                throw error;
            }
            // An earlier delivery of this step succeeded, unless the cluster is not yet ready to be deleted.
            if (ecs.cluster(name()).filter(cluster -> !isBeingDeleted(cluster)).isPresent()) {
                return Outcome.again("Waiting for the cluster to settle");
            }
        }
        return Outcome.goTo("AWAIT_GONE");
    }

    private Outcome awaitEmpty(Facts facts, AwsError refusal) {
        Optional<Cluster> cluster = ecs.cluster(name());
        boolean drain = "DRAIN"
                .equals(model.path("OnDelete")
                        .asText(cluster.map(ClusterModel::onDelete).orElse("")));
        ClusterContents contents = ClusterContents.of(
                aws, name(), cluster.map(Cluster::activeServicesCount).orElse(0) > 0);
        // The delete cannot succeed while the cluster has a service, and a drain would only stop that service's tasks.
        if (drain && !contents.hasServices() && cluster.isPresent()) {
            Cluster live = cluster.get();
            new Drain(
                            aws,
                            new TaskStopper(aws, name(), Invocation.DELETE_REASON),
                            new ResourceTags(aws, invocation.tags(), live.clusterArn(), live.tags()))
                    .advance(contents);
        }
        int instances = cluster.map(Cluster::registeredContainerInstancesCount).orElse(0);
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
        Optional<Cluster> cluster = ecs.cluster(name());
        if (cluster.isEmpty()) {
            return Outcome.done();
        }
        if (isBeingDeleted(cluster.get()) || !facts.unseen.hasPassed(Consistency.AFTER_WRITE, aws)) {
            return Outcome.again("The cluster is " + cluster.get().status());
        }
        if ("FAILED".equals(cluster.get().status())) {
            throw HandlerFailure.notStabilized("ECS could not detach the capacity providers of cluster " + name()
                    + ". Check their Auto Scaling groups, then delete again.");
        }
        aws.log("Someone has created another cluster named " + name() + " since ours was deleted.");
        return Outcome.done();
    }

    private static String advice(ClusterContents contents, boolean drain) {
        if (contents.hasServices()) {
            return "Delete the services first: Steady never deletes a service along with its cluster.";
        }
        return drain ? "Remove them, then delete again." : "Remove them and delete again, or set OnDelete: DRAIN.";
    }

    private Cluster deleteCluster() {
        return aws.write(DeleteClusterRequest.builder().cluster(name()).build(), EcsClient::deleteCluster)
                .cluster();
    }

    private String name() {
        return ClusterModel.nameIn(model);
    }
}
