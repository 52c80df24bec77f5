package steady.ecs.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.services.ecs.model.Cluster;
import steady.ecs.core.model.Consistency;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.Handler;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.OptionalWork;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.ReadFreshness;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.StackState;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.history.LastUpdate;
import steady.ecs.provider.history.PreviousSource;
import steady.ecs.provider.history.TemplateChange;
import steady.ecs.provider.history.UpdateHistory;
import steady.ecs.provider.properties.Changes;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.ResourceTags;

/** Updates a cluster, or rolls an update back. Each write sets a value, so a repeated invocation does no harm. */
final class UpdateHandler extends Handler {
    static final Duration TIMEOUT = Duration.ofHours(1);

    /** Stored in the callback context, so its names cannot change. */
    static final class Facts {
        /** How long the reads of a rollback without Steady's tags have not shown the failed update. */
        CallbackTimer secondLook = new CallbackTimer();

        /** How long reads have not shown the write. */
        CallbackTimer unseen = new CallbackTimer();

        /** The paths that a rollback has seen at the failed update's values. A later read may be stale and lack them. */
        List<String> seen = List.of();

        /** Whether a rollback had to leave providers attached because they are in use. */
        boolean providersKept;

        /** The paths to write. If this is null, the two templates decide. */
        List<String> changed;

        /** The tags to write last, and how long they have been retried. */
        Map<String, String> history = Map.of();

        CallbackTimer recording = new CallbackTimer();

        /** How long a look-up in the stack has been retried. */
        CallbackTimer lookUp = new CallbackTimer();

        ReadFreshness reads = new ReadFreshness();
    }

    UpdateHandler(Invocation invocation) {
        super(invocation);
    }

    Reply handle() {
        return new Steps<>(invocation, Facts.class, TIMEOUT)
                .step("CHECK", this::check)
                .step("PLAN", this::plan)
                .step("CONFIGURE", this::configure)
                .step("ATTACH", this::attachProviders)
                .step("SETTLE", this::awaitWrites)
                .step("RECORD", this::record)
                .run();
    }

    private Outcome check(Facts facts) {
        if (!model.has("ClusterName") && previous.has("ClusterName")) {
            model.set("ClusterName", previous.get("ClusterName"));
        }
        if (previous.has("ClusterName") && !previous.get("ClusterName").equals(model.get("ClusterName"))) {
            throw HandlerFailure.notUpdatable("ClusterName cannot change in place. A new name needs a new cluster.");
        }
        return withCluster(cluster -> {
            new StackState(invocation, facts.lookUp)
                    .findsRollback(() -> historyOf(cluster).isReversedBy(previous, model, sourceOf(model)));
            ResourceTags tags = tagsOf(cluster);
            tags.checkRoom(ClusterModel.onDeleteTag(model), ClusterModel.onDeleteTag(previous));
            facts.reads.mark(tags);
            return Outcome.goTo("PLAN");
        });
    }

    private Outcome plan(Facts facts) {
        return withCluster(cluster -> {
            if (facts.reads.isBehind(cluster.tags(), invocation.tags(), aws)) {
                return Outcome.again("Waiting for ECS to show the cluster as it is now");
            }
            UpdateHistory history =
                    facts.reads.isMarked() ? historyOf(cluster) : UpdateHistory.none(ClusterModel.TRACKED);
            return invocation.isRollback()
                    ? planRollback(cluster, history, facts)
                    : planUpdate(cluster, history, facts);
        });
    }

    private Outcome planUpdate(Cluster cluster, UpdateHistory history, Facts facts) {
        ObjectNode live = ClusterModel.of(cluster);
        TemplateChange change = new TemplateChange(
                previous,
                model,
                sourceOf(previous),
                history,
                new StackState(invocation, facts.lookUp)::lastUpdateFailed);
        List<Property> all = SettingsUpdate.updatable(aws, change.previous(), model, history);
        List<Property> changed = change.toApply(all, model).stream()
                .filter(property -> history.wasLeftUnfinished(property) || !isSurelyLive(property, change, live, facts))
                .toList();
        change.describeDrift(all, live).ifPresent(aws::log);
        LastUpdate update = history.start(
                model,
                changed.stream()
                        .filter(property -> !property.isSameIn(model, live))
                        .toList());
        if (!changed.isEmpty()) {
            tagsOf(cluster).writeOptional(update.toTag());
        }
        facts.changed = changed.stream().map(Property::path).toList();
        facts.history = history.tagsOnSuccess(update, model, List.of());
        return Outcome.goTo("CONFIGURE");
    }

    /** Sending a value that ECS has already does no harm, so an edit is left out only if no stale read can explain it. */
    private boolean isSurelyLive(Property property, TemplateChange change, ObjectNode live, Facts facts) {
        if (change.source() == PreviousSource.READ_IN_STACK || !Changes.isEdited(property, previous, model)) {
            return property.isLive(model, live);
        }
        UpdateHistory history = change.history();
        boolean mayBeStale = history.isKept() ? history.mayHaveJustChanged(property) : !facts.reads.isMarked();
        return property.isSameIn(model, live) && !mayBeStale;
    }

    private Outcome planRollback(Cluster cluster, UpdateHistory history, Facts facts) {
        Optional<LastUpdate> failed = history.updateTo(previous);
        List<Property> written = SettingsUpdate.updatable(aws, previous, model, history).stream()
                .filter(property -> !history.isKept()
                        || failed.or(history::unfinished)
                                .filter(update -> update.hasSent(property))
                                .isPresent())
                .toList();
        List<Property> ours = stillOurs(written, ClusterModel.of(cluster), facts);
        facts.seen = ours.stream().map(Property::path).toList();
        // Capacity providers are restored by name, so a stale read of them does no harm.
        boolean mayBeStale = !facts.reads.isMarked()
                && written.stream()
                        .filter(property -> !property.equals(ClusterModel.PROVIDERS))
                        .anyMatch(property -> !property.isSameIn(previous, model) && !ours.contains(property));
        if (mayBeStale && !facts.secondLook.hasPassed(Consistency.AFTER_WRITE, aws)) {
            return Outcome.again("Checking what the failed update changed");
        }
        facts.changed = written.stream()
                .filter(property -> ours.contains(property)
                        || (property.equals(ClusterModel.PROVIDERS) && !property.isSameIn(previous, model))
                        || (failed.isEmpty() && history.wasLeftUnfinished(property)))
                .map(Property::path)
                .toList();
        facts.history = history.tagsOfRollback(model, sourceOf(model));
        return Outcome.goTo("CONFIGURE");
    }

    private List<Property> stillOurs(List<Property> written, ObjectNode live, Facts facts) {
        List<Property> ours = Changes.stillOurs(written, previous, model, live);
        List<String> seen = Steps.require(facts.seen, "what it has seen");
        return written.stream()
                .filter(property ->
                        ours.contains(property) || (seen.contains(property.path()) && property.isLive(model, live)))
                .toList();
    }

    private Outcome configure(Facts facts) {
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

    private Outcome attachProviders(Facts facts) {
        if (facts.changed == null) {
            return Outcome.goTo("PLAN");
        }
        boolean strategyChanged = facts.changed.contains(ClusterModel.STRATEGY.path());
        if (!strategyChanged && !facts.changed.contains(ClusterModel.PROVIDERS.path())) {
            return Outcome.goTo(facts.changed.isEmpty() ? "RECORD" : "SETTLE");
        }
        return withCluster(cluster -> {
            facts.providersKept = !providerUpdate(cluster).apply(strategyChanged, invocation.isRollback());
            return Outcome.resumeAt("SETTLE", "Attaching capacity providers");
        });
    }

    private Outcome awaitWrites(Facts facts) {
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

    private Outcome record(Facts facts) {
        new OptionalWork(aws, facts.recording)
                .run(() -> ecs.cluster(ClusterModel.nameIn(model))
                        .ifPresent(cluster -> tagsOf(cluster).recordOperation(facts.history)));
        return Outcome.done();
    }

    /** Runs a step on the cluster. If a read lacks it, an empty update says whether it is only too new to show. */
    private Outcome withCluster(Function<Cluster, Outcome> step) {
        String name = ClusterModel.nameIn(model);
        Optional<Cluster> cluster = ecs.cluster(name);
        if (cluster.isEmpty() && !ClusterModel.existsNow(aws, name)) {
            throw ClusterModel.notFound(name);
        }
        cluster.ifPresent(found -> model.put("Arn", found.clusterArn()));
        return cluster.map(step).orElseGet(() -> Outcome.again("Waiting for ECS to show the cluster"));
    }

    private List<Property> changedIn(Cluster cluster, Facts facts) {
        return SettingsUpdate.updatable(aws, previousTemplate(cluster), model, historyOf(cluster)).stream()
                .filter(property -> facts.changed.contains(property.path()))
                .toList();
    }

    private ProviderUpdate providerUpdate(Cluster cluster) {
        return new ProviderUpdate(aws, previousTemplate(cluster), model, ClusterModel.of(cluster));
    }

    private ObjectNode previousTemplate(Cluster cluster) {
        return TemplateChange.declaredPartOf(previous, model, sourceOf(previous), historyOf(cluster));
    }

    private PreviousSource sourceOf(JsonNode properties) {
        return ClusterModel.sourceOf(properties, invocation.isInStack());
    }

    private static UpdateHistory historyOf(Cluster cluster) {
        return new UpdateHistory(ClusterModel.TRACKED, cluster.tags());
    }

    private ResourceTags tagsOf(Cluster cluster) {
        return new ResourceTags(aws, invocation.tags(), cluster.clusterArn(), cluster.tags());
    }
}
