package steady.ecs.cluster;

import java.time.Duration;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.CreateClusterRequest;
import software.amazon.cloudformation.proxy.HandlerErrorCode;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.model.Consistency;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.Handler;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.SdkMapping;
import steady.ecs.provider.tags.CreationTags;
import steady.ecs.provider.tags.SteadyTags;

/** Creates a cluster. CreateCluster succeeds on a name that is taken, so the name is checked before and after. */
final class CreateHandler extends Handler {
    static final Duration TIMEOUT = Duration.ofHours(1);

    /** Stored in the callback context, so its names cannot change. */
    static final class Facts {
        /** Whether a create with Steady's own tags has been denied. */
        boolean tagsRefused;

        /** How long reads have not shown the new cluster. */
        CallbackTimer unseen = new CallbackTimer();
    }

    CreateHandler(Invocation invocation) {
        super(invocation);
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
        Optional<Cluster> existing = ecs.cluster(name());
        if (existing.isPresent()) {
            requireOurs(existing.get());
            return created(existing.get());
        }
        model.put("Arn", invocation.arnOf("cluster/" + name()));
        invocation.claim();
        // Without our tag, a second delivery of this invocation would take our cluster for someone else's. So the next
        // invocation creates it.
        return tags.identifyTheOperation()
                ? Outcome.goTo("CREATE")
                : Outcome.resumeAt("CREATE", "Creating the cluster");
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
            cluster = aws.write(request, EcsClient::createCluster).cluster();
        } catch (AwsError error) {
            if (error.isDenied() && tags.identifyTheOperation()) {
                facts.tagsRefused = true;
                return Outcome.again("Creating the cluster without Steady's own tags, which may be what was denied");
            }
            throw error.says("idempotent request are inconsistent") ? alreadyExists() : error;
        }
        if (SteadyTags.wasWrittenByAnother(invocation.tags(), cluster.tags())) {
            throw alreadyExists();
        }
        if (tags.identifyTheOperation() && !SteadyTags.wasWrittenBy(invocation.tags(), cluster.tags())) {
            // ECS returns the existing cluster if someone has just taken the name, so another read must show our tag.
            invocation.disown();
            requireOurs(ecs.cluster(name()).orElseThrow(this::alreadyExists));
        }
        return created(cluster);
    }

    private Outcome awaitActive(Facts facts) {
        Optional<Cluster> cluster = ecs.cluster(name());
        if (cluster.isEmpty()) {
            if (facts.unseen.hasPassed(Consistency.AFTER_WRITE, aws)) {
                throw HandlerFailure.notFound("Cluster " + name() + " was deleted while it was being created.");
            }
            return Outcome.again("Waiting for ECS to show the cluster");
        }
        return Attachments.pending(cluster.get()).map(Outcome::again).orElseGet(Outcome::done);
    }

    private void requireOurs(Cluster cluster) {
        if (SteadyTags.wasWrittenBy(invocation.tags(), cluster.tags())) {
            return;
        }
        throw ClusterModel.isBeingDeleted(cluster)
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
        return new CreationTags(invocation.tags(), ClusterModel.onDeleteTag(model), facts.tagsRefused);
    }

    private String name() {
        return ClusterModel.nameIn(model);
    }
}
