package steady.ecs.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Cluster;
import steady.ecs.core.model.Consistency;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.StackState;
import steady.ecs.provider.handler.Steps;
import steady.ecs.provider.history.LastUpdate;
import steady.ecs.provider.history.PreviousSource;
import steady.ecs.provider.history.TemplateChange;
import steady.ecs.provider.history.UpdateHistory;
import steady.ecs.provider.properties.Changes;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.ResourceTags;

/** The steps of an update or a rollback that decide what it sends. They change nothing but Steady's own tags. */
final class PlanStep extends ClusterHandler {
    PlanStep(Invocation invocation) {
        super(invocation);
    }

    Outcome check(UpdateFacts facts) {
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

    Outcome plan(UpdateFacts facts) {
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

    private Outcome planUpdate(Cluster cluster, UpdateHistory history, UpdateFacts facts) {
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
        // An earlier delivery of this invocation may have made the whole update, and a rollback needs its record.
        Stream<Property> sentBefore = history.updateTo(model).stream()
                .flatMap(earlier -> change.toApply(all, model).stream().filter(earlier::hasSent));
        Stream<Property> changing = changed.stream().filter(property -> !property.isSameIn(model, live));
        LastUpdate update =
                history.start(model, Stream.concat(sentBefore, changing).toList());
        if (!changed.isEmpty()) {
            tagsOf(cluster).writeOptional(update.toTag());
        }
        facts.changed = changed.stream().map(Property::path).toList();
        facts.history = history.tagsOnSuccess(update, model, List.of());
        return Outcome.goTo("CONFIGURE");
    }

    /** Sending a value that ECS has already does no harm, so an edit is left out only if no stale read can explain it. */
    private boolean isSurelyLive(Property property, TemplateChange change, ObjectNode live, UpdateFacts facts) {
        if (change.source() == PreviousSource.READ_IN_STACK || !Changes.isEdited(property, previous, model)) {
            return property.isLive(model, live);
        }
        UpdateHistory history = change.history();
        boolean mayBeStale = history.isKept() ? history.mayHaveJustChanged(property) : !facts.reads.isMarked();
        return property.isSameIn(model, live) && !mayBeStale;
    }

    private Outcome planRollback(Cluster cluster, UpdateHistory history, UpdateFacts facts) {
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
        facts.history = history.tagsOfRollback(previous, model, sourceOf(model));
        return Outcome.goTo("CONFIGURE");
    }

    private List<Property> stillOurs(List<Property> written, ObjectNode live, UpdateFacts facts) {
        List<Property> ours = Changes.stillOurs(written, previous, model, live);
        List<String> seen = Steps.require(facts.seen, "what it has seen");
        return written.stream()
                .filter(property ->
                        ours.contains(property) || (seen.contains(property.path()) && property.isLive(model, live)))
                .toList();
    }
}
