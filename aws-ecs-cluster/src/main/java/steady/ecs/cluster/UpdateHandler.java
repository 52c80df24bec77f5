package steady.ecs.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Cluster;
import steady.ecs.core.model.Consistency;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.OptionalWork;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.history.TemplateChange;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.ResourceTags;

/** Updates a cluster, or rolls an update back. Each write sets a value, so a repeated invocation does no harm. */
final class UpdateHandler extends ClusterHandler {
    static final Duration TIMEOUT = Duration.ofHours(1);

    UpdateHandler(Invocation invocation) {
        super(invocation);
    }

    Reply handle() {
        PlanStep planning = new PlanStep(invocation);
        return new Steps<>(invocation, UpdateFacts.class, TIMEOUT)
                .step("CHECK", planning::check)
                .step("PLAN", planning::plan)
                .step("CONFIGURE", this::configure)
                .step("ATTACH", this::attachProviders)
                .step("SETTLE", this::awaitWrites)
                .step("RECORD", this::record)
                .run();
    }

    private Outcome configure(UpdateFacts facts) {
        if (facts.changed == null) {
            // An earlier release began this operation.
            return Outcome.goTo("PLAN");
        }
        return withCluster(cluster -> {
            ObjectNode before = previousTemplate(cluster);
            new ResourceTags(
                            aws, invocation.tags().withPreviousProperties(before), cluster.clusterArn(), cluster.tags())
                    .update(ClusterModel.onDeleteTag(model), ClusterModel.onDeleteTag(previous));
            new SettingsUpdate(aws, model, ClusterModel.of(cluster)).apply(changedIn(cluster, facts));
            return Outcome.goTo("ATTACH");
        });
    }

    private Outcome attachProviders(UpdateFacts facts) {
        if (facts.changed == null) {
            return Outcome.goTo("PLAN");
        }
        boolean strategyChanged = facts.changed.contains(ClusterModel.STRATEGY.path());
        if (!strategyChanged && !facts.changed.contains(ClusterModel.PROVIDERS.path())) {
            // The end is recorded in a later invocation. Otherwise a second delivery of this one could
            // write state=started over state=finished.
            return facts.changed.isEmpty()
                    ? Outcome.goTo("RECORD")
                    : Outcome.resumeAt("SETTLE", "ECS has accepted the update");
        }
        return withCluster(cluster -> {
            facts.providersKept = !providerUpdate(cluster).apply(strategyChanged, invocation.isRollback());
            return Outcome.resumeAt("SETTLE", "Attaching capacity providers");
        });
    }

    private Outcome awaitWrites(UpdateFacts facts) {
        return withCluster(cluster -> {
            List<Property> changed =
                    facts.changed == null ? List.of(ClusterModel.PROVIDERS) : changedIn(cluster, facts);
            ObjectNode live = ClusterModel.of(cluster);
            boolean attaches = changed.contains(ClusterModel.PROVIDERS) || changed.contains(ClusterModel.STRATEGY);
            boolean shown = (!attaches || providerUpdate(cluster).isShown(facts.providersKept))
                    && new SettingsUpdate(aws, model, live).isShown(changed, previous);
            if (!shown && !facts.unseen.hasPassed(Consistency.AFTER_WRITE, aws)) {
                return Outcome.again("Waiting for ECS to show the update");
            }
            // An attachment that failed before this update is no reason to fail one that attaches nothing.
            boolean attachesNamespace =
                    changed.contains(ClusterModel.NAMESPACE) && ClusterModel.NAMESPACE.isDeclaredIn(live);
            return (attaches || attachesNamespace ? Attachments.pending(cluster) : Optional.<String>empty())
                    .map(Outcome::again)
                    .orElseGet(() -> Outcome.goTo("RECORD"));
        });
    }

    private Outcome record(UpdateFacts facts) {
        new OptionalWork(aws, facts.recording)
                .run(() ->
                        ecs.cluster(name()).ifPresent(cluster -> tagsOf(cluster).recordOperation(facts.history)));
        return Outcome.done();
    }

    private List<Property> changedIn(Cluster cluster, UpdateFacts facts) {
        return SettingsUpdate.updatable(aws, previousTemplate(cluster), model, historyOf(cluster)).stream()
                .filter(property -> facts.changed.contains(property.path()))
                .toList();
    }

    private ProviderUpdate providerUpdate(Cluster cluster) {
        ObjectNode before = previousTemplate(cluster);
        ObjectNode live = ClusterModel.of(cluster);
        if (!invocation.isRollback() && historyOf(cluster).wasAppliedAsIn(live, ClusterModel.PROVIDERS)) {
            // The previous template may be one that ECS refused, and then lacks a provider that an earlier one
            // attached.
            before.withArrayProperty(ClusterModel.PROVIDERS.path())
                    .addAll(live.withArrayProperty(ClusterModel.PROVIDERS.path()));
        }
        return new ProviderUpdate(aws, before, model, live);
    }

    private ObjectNode previousTemplate(Cluster cluster) {
        return TemplateChange.declaredPartOf(previous, model, sourceOf(previous), historyOf(cluster));
    }
}
