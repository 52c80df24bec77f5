package steady.ecs.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.CreateClusterRequest;
import software.amazon.cloudformation.proxy.HandlerErrorCode;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.Text;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.CreateAttempts;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.history.UpdateHistory;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.SdkMapping;
import steady.ecs.provider.tags.CreationTags;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.provider.tags.TagRequest;
import steady.ecs.provider.tags.UserTags;

/** Creates a cluster. CreateCluster succeeds on a name that is taken, so the name is checked before and after. */
final class CreateHandler extends ClusterHandler {
    static final Duration TIMEOUT = Duration.ofHours(1);

    /** Stored in the callback context, so its names cannot change. */
    static final class Facts extends CreateAttempts {
        /** How long reads have not shown the new cluster. */
        CallbackTimer unseen = new CallbackTimer();
    }

    private boolean nameWasFree;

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
            return adoptIfOurs(existing.get(), false);
        }
        nameWasFree = true;
        model.put("Arn", invocation.arnOf("cluster/" + name()));
        invocation.identify();
        // Without our tag, a second delivery of this invocation would take our cluster for someone else's. So the next
        // invocation creates it.
        return tags.identifyTheOperation()
                ? Outcome.goTo("CREATE")
                : Outcome.resumeAt("CREATE", "Creating the cluster");
    }

    /** The name is checked before every try, since someone may take it while ECS keeps refusing ours. */
    private Outcome create(Facts facts) {
        invocation.claimIf(facts.mayHaveCreated());
        CreationTags tags = tags(facts);
        Optional<Cluster> existing = nameWasFree ? Optional.empty() : ecs.cluster(name());
        if (existing.isPresent()) {
            return adoptIfOurs(existing.get(), !tags.identifyTheOperation());
        }
        CreateClusterRequest request = SdkMapping.fill(
                        CreateClusterRequest.builder(),
                        Json.withoutEmptyBlocks(model).remove(ClusterModel.NOT_FOR_CREATE))
                .tags(tags.toSdk())
                .build();
        try {
            return checkReply(aws.write(request, EcsClient::createCluster).cluster(), tags);
        } catch (AwsError error) {
            facts.recordFailure(error);
            invocation.claimIf(facts.mayHaveCreated());
            if (error.isDenied()
                    && tags.identifyTheOperation()
                    && error.operation().equals("CreateCluster")) {
                facts.tagsRefused = true;
                return Outcome.again("Creating the cluster without Steady's own tags, which may be what was denied");
            }
            throw error.says("idempotent request are inconsistent") ? alreadyExists() : error;
        }
    }

    /** ECS returns the existing cluster if someone has just taken the name. */
    private Outcome checkReply(Cluster reply, CreationTags tags) {
        if (reply.tags().isEmpty() && tags.toSdk() != null) {
            // Not every reply shows tags, so a read must.
            return adoptIfOurs(ecs.cluster(name()).orElseThrow(this::alreadyExists), !tags.identifyTheOperation());
        }
        return adoptIfOurs(reply, !tags.identifyTheOperation());
    }

    private Outcome awaitActive(Facts facts) {
        Optional<Cluster> cluster = ecs.cluster(name());
        if (cluster.isPresent()) {
            return Attachments.pending(cluster.get()).map(Outcome::again).orElseGet(Outcome::done);
        }
        if (facts.unseen.hasPassed(Consistency.AFTER_WRITE, aws)) {
            throw HandlerFailure.notFound("ECS accepted cluster " + name() + ", but has not shown it for "
                    + Text.duration(Consistency.AFTER_WRITE) + ". Check whether something has deleted it.");
        }
        return Outcome.again("Waiting for ECS to show the cluster");
    }

    /** @param mayBeUntagged whether our own call may have made a cluster without steady:request */
    private Outcome adoptIfOurs(Cluster cluster, boolean mayBeUntagged) {
        TagRequest request = invocation.tags();
        ObjectNode sent = model.deepCopy();
        sent.withArrayProperty(ClusterModel.PROVIDERS.path());
        boolean looksLikeOurs = !SteadyTags.wasWrittenByAnother(request, cluster.tags())
                && UserTags.areAsRequested(request, cluster.tags())
                && ClusterModel.isAsCreatedFrom(sent, cluster);
        if (SteadyTags.wasWrittenBy(request, cluster.tags())) {
            return created(cluster);
        }
        if (ClusterModel.isBeingDeleted(cluster)) {
            invocation.disown();
            throw new HandlerFailure(
                    HandlerErrorCode.ResourceConflict,
                    "An earlier cluster named " + name() + " is still being deleted. Try again once it has gone.");
        }
        if (mayBeUntagged && looksLikeOurs) {
            return created(cluster);
        }
        throw alreadyExists();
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
        Map<String, String> history = UpdateHistory.none(ClusterModel.TRACKED).tagsOfCreate(model);
        return new CreationTags(invocation.tags(), ClusterModel.onDeleteTag(model), history, facts.tagsRefused);
    }
}
