package steady.ecs.cluster;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.DeleteClusterRequest;
import software.amazon.cloudformation.proxy.HandlerErrorCode;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.aws.AwsError;
import steady.ecs.provider.aws.Clusters;
import steady.ecs.provider.aws.Consistency;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.HandlerFailure;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.tags.ResourceTags;

/** Deletes a cluster once it is empty. Never deletes a service or terminates an EC2 instance. */
final class DeleteHandler {
    static final Duration TIMEOUT = Duration.ofHours(2);

    /** How long things that are not leaving may stay in the way. With a last poll, it is under ten minutes. */
    private static final Duration PATIENCE = Duration.ofMinutes(9);

    private static final Set<String> OCCUPIED = Set.of(
            "ClusterContainsServicesException",
            "ClusterContainsTasksException",
            "ClusterContainsContainerInstancesException");

    static final class Facts {
        CallbackTimer blocked = new CallbackTimer();
        CallbackTimer unseen = new CallbackTimer();

        /** The fewest instances seen. Fewer still means that they are leaving. */
        Integer instances;

        /** What the last listing that showed anything had in the way. A stale or short one can show nothing. */
        String inTheWay;
    }

    private final Invocation invocation;
    private final AwsCalls aws;
    private final Clusters clusters;

    DeleteHandler(Invocation invocation) {
        this.invocation = invocation;
        this.aws = invocation.aws();
        this.clusters = new Clusters(aws);
    }

    Reply handle() {
        return new Steps<>(invocation, Facts.class, TIMEOUT)
                .step("FIND", this::find)
                .step("DELETE", this::delete)
                .step("AWAIT_GONE", this::awaitGone)
                .run();
    }

    private Outcome find(Facts facts) {
        if (clusters.find(name()).isPresent()) {
            return Outcome.goTo("DELETE");
        }
        // Reads may not show a cluster whose create was just cancelled, but this call reaches it.
        try {
            if (isLeaving(deleteCluster())) {
                return Outcome.goTo("AWAIT_GONE");
            }
        } catch (AwsError error) {
            if (OCCUPIED.contains(error.code())) {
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
            if (OCCUPIED.contains(error.code())) {
                return clearTheWay(facts, error);
            }
            if (!error.is("ClusterNotFoundException") && !error.says("was not ACTIVE")) {
                throw error;
            }
            // An earlier delivery of this step got through, unless the cluster is not yet ready to be deleted.
            if (clusters.find(name()).filter(cluster -> !isLeaving(cluster)).isPresent()) {
                return Outcome.again("Waiting for the cluster to settle");
            }
        }
        return Outcome.goTo("AWAIT_GONE");
    }

    private Outcome clearTheWay(Facts facts, AwsError refusal) {
        Optional<Cluster> cluster = clusters.find(name());
        boolean drain = "DRAIN"
                .equals(invocation
                        .model()
                        .path("OnDelete")
                        .asText(cluster.map(ClusterModel::onDelete).orElse("")));
        ClusterContents occupants = ClusterContents.of(
                aws, name(), cluster.map(Cluster::activeServicesCount).orElse(0) > 0);
        // With a service in the way the delete is bound to fail, and a drain would only take its tasks down.
        if (drain && !occupants.hasServices() && cluster.isPresent()) {
            Cluster live = cluster.get();
            new Drain(aws, name(), new ResourceTags(invocation, live.clusterArn(), live.tags())).advance(occupants);
        }
        int instances = cluster.map(Cluster::registeredContainerInstancesCount).orElse(0);
        boolean instancesLeaving = facts.instances != null && instances < facts.instances;
        facts.instances = facts.instances == null ? instances : Math.min(instances, facts.instances);
        boolean staying = drain ? occupants.hasServices() : occupants.hasResidents();
        if (!staying && (instancesLeaving || !occupants.stopping().isEmpty())) {
            facts.blocked = new CallbackTimer();
        }
        String seen = occupants.describe();
        facts.inTheWay = seen.isEmpty() ? facts.inTheWay : seen;
        String inTheWay = Objects.requireNonNullElse(facts.inTheWay, "ECS answers " + refusal.code());
        if (facts.blocked.hasPassed(PATIENCE, aws)) {
            throw new HandlerFailure(
                    HandlerErrorCode.InvalidRequest,
                    "Cluster " + name() + " is not empty: " + inTheWay + ". " + advice(occupants, drain));
        }
        return Outcome.again("Waiting for the cluster to empty: " + inTheWay);
    }

    private Outcome awaitGone(Facts facts) {
        Optional<Cluster> cluster = clusters.find(name());
        if (cluster.isEmpty()) {
            return Outcome.done();
        }
        if (isLeaving(cluster.get()) || !facts.unseen.hasPassed(Consistency.AFTER_WRITE, aws)) {
            return Outcome.again("The cluster is " + cluster.get().status());
        }
        if ("FAILED".equals(cluster.get().status())) {
            throw HandlerFailure.notStabilized("ECS could not detach the capacity providers of cluster " + name()
                    + ". Check their Auto Scaling groups, then delete again.");
        }
        invocation.log("Someone has created another cluster named " + name() + " since ours was deleted.");
        return Outcome.done();
    }

    private static String advice(ClusterContents occupants, boolean drain) {
        if (occupants.hasServices()) {
            return "Delete the services first: Steady never deletes a service along with its cluster.";
        }
        return drain ? "Remove them, then delete again." : "Remove them and delete again, or set OnDelete: DRAIN.";
    }

    private static boolean isLeaving(Cluster cluster) {
        return "DEPROVISIONING".equals(cluster.status());
    }

    private Cluster deleteCluster() {
        return aws.write(DeleteClusterRequest.builder().cluster(name()).build(), EcsClient::deleteCluster)
                .cluster();
    }

    private String name() {
        return ClusterModel.nameIn(invocation);
    }
}
