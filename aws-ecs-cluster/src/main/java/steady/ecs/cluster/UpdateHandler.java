package steady.ecs.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import software.amazon.awssdk.services.ecs.model.Cluster;
import steady.ecs.provider.aws.Consistency;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.HandlerFailure;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.properties.Changes;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.ResourceTags;
import steady.ecs.provider.tags.SteadyTags;

/** Updates a cluster, or rolls an update back. Each write sets a value, so a repeated invocation does no harm. */
final class UpdateHandler {
    static final Duration TIMEOUT = Duration.ofHours(1);

    static final class Facts {
        CallbackTimer secondLook = new CallbackTimer();
        CallbackTimer unseen = new CallbackTimer();

        /** The paths that a rollback has seen at the failed update's values. A later read may be an older one. */
        List<String> seen = List.of();

        /** Whether a rollback had to leave providers attached because they are in use. */
        boolean providersKept;
    }

    private final Invocation invocation;
    private final ObjectNode model;
    private final ObjectNode previous;

    UpdateHandler(Invocation invocation) {
        this.invocation = invocation;
        this.model = invocation.model();
        this.previous = invocation.previous();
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
        ObjectNode live = ClusterModel.of(ClusterModel.require(invocation));
        List<Property> all = SettingsUpdate.updatable(invocation);
        List<Property> ours = changes(all, live, facts);
        facts.seen = ours.stream().map(Property::path).toList();
        // Providers are undone by name, whatever else is attached.
        boolean mayBeStale = all.stream()
                .filter(property -> !property.equals(ClusterModel.PROVIDERS))
                .anyMatch(property -> !property.isSameIn(previous, model) && !ours.contains(property));
        return mayBeStale && !facts.secondLook.hasPassed(Consistency.SECOND_LOOK, invocation.aws())
                ? Outcome.again("Checking what the failed update changed")
                : Outcome.goTo("CONFIGURE");
    }

    private Outcome configure(Facts facts) {
        Cluster cluster = ClusterModel.require(invocation);
        model.put("Arn", cluster.clusterArn());
        ResourceTags tags = new ResourceTags(invocation, cluster.clusterArn(), cluster.tags());
        tags.update(ClusterModel.onDeleteTag(model), ClusterModel.onDeleteTag(previous));
        ObjectNode live = ClusterModel.of(cluster);
        new SettingsUpdate(invocation, live).apply(changes(SettingsUpdate.updatable(invocation), live, facts));
        tags.noteOnce(SteadyTags.stamp(invocation));
        return Outcome.goTo("ATTACH");
    }

    private Outcome attachProviders(Facts facts) {
        if (ClusterModel.PROVIDERS.isSameIn(previous, model) && ClusterModel.STRATEGY.isSameIn(previous, model)) {
            return Outcome.done();
        }
        ObjectNode live = ClusterModel.of(ClusterModel.require(invocation));
        boolean strategyChanged =
                !changes(List.of(ClusterModel.STRATEGY), live, facts).isEmpty();
        facts.providersKept = !new ProviderUpdate(invocation, live).apply(strategyChanged);
        return Outcome.resumeAt("SETTLE", "Attaching capacity providers");
    }

    private Outcome awaitAttachments(Facts facts) {
        Cluster cluster = ClusterModel.require(invocation);
        ObjectNode live = ClusterModel.of(cluster);
        boolean shown = new ProviderUpdate(invocation, live).isShown(facts.providersKept);
        if (!shown && !facts.unseen.hasPassed(Consistency.AFTER_WRITE, invocation.aws())) {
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
