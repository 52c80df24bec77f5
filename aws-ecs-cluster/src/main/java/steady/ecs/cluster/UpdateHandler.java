package steady.ecs.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import software.amazon.awssdk.services.ecs.model.Cluster;
import steady.ecs.core.model.Consistency;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.Handler;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.properties.Changes;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.ResourceTags;

/** Updates a cluster, or rolls an update back. Each write sets a value, so a repeated invocation does no harm. */
final class UpdateHandler extends Handler {
    static final Duration TIMEOUT = Duration.ofHours(1);

    /** Stored in the callback context, so its names cannot change. */
    static final class Facts {
        /** How long a rollback's reads have not shown the failed update. */
        CallbackTimer secondLook = new CallbackTimer();

        /** How long reads have not shown the new capacity providers. */
        CallbackTimer unseen = new CallbackTimer();

        /** The paths that a rollback has seen at the failed update's values. A later read may be stale and lack them. */
        List<String> seen = List.of();

        /** Whether a rollback had to leave providers attached because they are in use. */
        boolean providersKept;
    }

    UpdateHandler(Invocation invocation) {
        super(invocation);
    }

    Reply handle() {
        return new Steps<>(invocation, Facts.class, TIMEOUT)
                .step("CHECK", this::check)
                .step("CONFIGURE", this::configure)
                .step("ATTACH", this::attachProviders)
                .step("SETTLE", this::awaitAttachments)
                .run();
    }

    private Outcome check(Facts facts) {
        if (!model.has("ClusterName") && previous.has("ClusterName")) {
            model.set("ClusterName", previous.get("ClusterName"));
        }
        if (previous.has("ClusterName") && !previous.get("ClusterName").equals(model.get("ClusterName"))) {
            throw HandlerFailure.notUpdatable("ClusterName cannot change in place. A new name needs a new cluster.");
        }
        if (!invocation.isRollback()) {
            return Outcome.goTo("CONFIGURE");
        }
        ObjectNode live = ClusterModel.of(ClusterModel.require(ecs, model));
        List<Property> all = SettingsUpdate.updatable(aws, previous, model);
        List<Property> ours = changes(all, live, facts);
        facts.seen = ours.stream().map(Property::path).toList();
        // Capacity providers are restored by name, so a stale read of them does no harm.
        boolean mayBeStale = all.stream()
                .filter(property -> !property.equals(ClusterModel.PROVIDERS))
                .anyMatch(property -> !property.isSameIn(previous, model) && !ours.contains(property));
        return mayBeStale && !facts.secondLook.hasPassed(Consistency.SECOND_LOOK, aws)
                ? Outcome.again("Checking what the failed update changed")
                : Outcome.goTo("CONFIGURE");
    }

    private Outcome configure(Facts facts) {
        Cluster cluster = ClusterModel.require(ecs, model);
        model.put("Arn", cluster.clusterArn());
        ResourceTags tags = new ResourceTags(aws, invocation.tags(), cluster.clusterArn(), cluster.tags());
        tags.update(ClusterModel.onDeleteTag(model), ClusterModel.onDeleteTag(previous));
        ObjectNode live = ClusterModel.of(cluster);
        new SettingsUpdate(aws, model, live)
                .apply(changes(SettingsUpdate.updatable(aws, previous, model), live, facts));
        tags.recordOperation();
        return Outcome.goTo("ATTACH");
    }

    private Outcome attachProviders(Facts facts) {
        if (ClusterModel.PROVIDERS.isSameIn(previous, model) && ClusterModel.STRATEGY.isSameIn(previous, model)) {
            return Outcome.done();
        }
        ObjectNode live = ClusterModel.of(ClusterModel.require(ecs, model));
        boolean strategyChanged =
                !changes(List.of(ClusterModel.STRATEGY), live, facts).isEmpty();
        facts.providersKept =
                !new ProviderUpdate(aws, previous, model, live).apply(strategyChanged, invocation.isRollback());
        return Outcome.resumeAt("SETTLE", "Attaching capacity providers");
    }

    private Outcome awaitAttachments(Facts facts) {
        Cluster cluster = ClusterModel.require(ecs, model);
        ObjectNode live = ClusterModel.of(cluster);
        boolean shown = new ProviderUpdate(aws, previous, model, live).isShown(facts.providersKept);
        if (!shown && !facts.unseen.hasPassed(Consistency.AFTER_WRITE, aws)) {
            return Outcome.again("Waiting for ECS to show the capacity providers");
        }
        return Attachments.pending(cluster).map(Outcome::again).orElseGet(Outcome::done);
    }

    private List<Property> changes(List<Property> all, ObjectNode live, Facts facts) {
        if (!invocation.isRollback()) {
            return Changes.between(all, previous, model, live);
        }
        List<Property> ours = Changes.stillOurs(all, previous, model, live);
        List<String> seen = Steps.require(facts.seen, "what it has seen");
        return all.stream()
                .filter(property ->
                        ours.contains(property) || (seen.contains(property.path()) && property.isLive(model, live)))
                .toList();
    }
}
