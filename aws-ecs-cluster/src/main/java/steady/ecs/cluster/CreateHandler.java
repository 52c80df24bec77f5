package steady.ecs.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.CreateClusterRequest;
import software.amazon.cloudformation.proxy.HandlerErrorCode;
import steady.ecs.provider.aws.AwsError;
import steady.ecs.provider.aws.Clusters;
import steady.ecs.provider.aws.Consistency;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.HandlerFailure;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.SdkMapping;
import steady.ecs.provider.tags.CreationTags;
import steady.ecs.provider.tags.SteadyTags;

/** Creates a cluster. CreateCluster succeeds on a name that is taken, so the name is checked before and after. */
final class CreateHandler {
    static final Duration TIMEOUT = Duration.ofHours(1);

    static final class Facts {
        boolean tagsRefused;
        CallbackTimer unseen = new CallbackTimer();
    }

    private final Invocation invocation;
    private final ObjectNode model;
    private final Clusters clusters;

    CreateHandler(Invocation invocation) {
        this.invocation = invocation;
        this.model = invocation.model();
        this.clusters = new Clusters(invocation.aws());
    }

    Reply handle() {
        return new Steps<>(invocation, Facts.class, TIMEOUT)
                .step("CLAIM", this::claimName)
                .step("CREATE", this::create)
                .step("SETTLE", this::awaitActive)
                .run();
    }

    private Outcome claimName(Facts facts) {
        if (model.path("ClusterName").asText().isEmpty()) {
            model.put("ClusterName", invocation.generatedName());
        }
        CreationTags tags = tags(facts);
        Optional<Cluster> namesake = clusters.find(name());
        if (namesake.isPresent()) {
            requireOurs(namesake.get());
            return created(namesake.get());
        }
        model.put("Arn", invocation.arnOf("cluster/" + name()));
        invocation.claim();
        // A repeat of this invocation could not tell an unmarked cluster from a stranger's, so the next one makes it.
        return tags.markResource() ? Outcome.goTo("CREATE") : Outcome.resumeAt("CREATE", "Creating the cluster");
    }

    private Outcome create(Facts facts) {
        CreationTags tags = tags(facts);
        CreateClusterRequest request = SdkMapping.fill(
                        CreateClusterRequest.builder(),
                        Json.withoutEmptyBlocks(model).remove(ClusterModel.NOT_FOR_CREATE))
                .tags(tags.toSdk())
                .build();
        Cluster cluster;
        try {
            cluster = invocation.aws().write(request, EcsClient::createCluster).cluster();
        } catch (AwsError error) {
            if (error.isDenied() && tags.markResource()) {
                facts.tagsRefused = true;
                return Outcome.again("Creating the cluster without Steady's own tags, which may be what was denied");
            }
            throw error.says("idempotent request are inconsistent") ? alreadyExists() : error;
        }
        if (SteadyTags.wasWrittenByAnother(invocation, cluster.tags())) {
            throw alreadyExists();
        }
        if (tags.markResource() && !SteadyTags.wasWrittenBy(invocation, cluster.tags())) {
            // Someone may have taken the name since we looked, and ECS handed us theirs. A second read must clear it.
            invocation.disown();
            requireOurs(clusters.find(name()).orElseThrow(this::alreadyExists));
        }
        return created(cluster);
    }

    private Outcome awaitActive(Facts facts) {
        Optional<Cluster> cluster = clusters.find(name());
        if (cluster.isEmpty()) {
            if (facts.unseen.hasPassed(Consistency.AFTER_WRITE, invocation.aws())) {
                throw HandlerFailure.notFound("Cluster " + name() + " was deleted while it was being created.");
            }
            return Outcome.again("Waiting for ECS to show the cluster");
        }
        return Attachments.pending(cluster.get()).map(Outcome::again).orElseGet(Outcome::done);
    }

    private void requireOurs(Cluster cluster) {
        if (SteadyTags.wasWrittenBy(invocation, cluster.tags())) {
            return;
        }
        throw "DEPROVISIONING".equals(cluster.status())
                ? new HandlerFailure(
                        HandlerErrorCode.ResourceConflict,
                        "An earlier cluster named " + name() + " is still being deleted. Try again once it has gone.")
                : alreadyExists();
    }

    private Outcome created(Cluster cluster) {
        model.put("Arn", cluster.clusterArn());
        invocation.claim();
        return Outcome.resumeAt("SETTLE", "ECS has accepted the cluster");
    }

    private HandlerFailure alreadyExists() {
        return new HandlerFailure(
                HandlerErrorCode.AlreadyExists,
                "A cluster named " + name() + " already exists. Change ClusterName, or import that cluster.");
    }

    private CreationTags tags(Facts facts) {
        return new CreationTags(invocation, ClusterModel.onDeleteTag(model), facts.tagsRefused);
    }

    private String name() {
        return ClusterModel.nameIn(invocation);
    }
}
