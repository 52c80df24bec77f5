package steady.ecs.cli.rehearse.stack;

import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import steady.ecs.cli.rehearse.stack.ChangeScheduler.Outcome;
import steady.ecs.cli.template.Reference;
import steady.ecs.cli.template.eval.Resource;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.support.Timeline;

/** A stack's life as CloudFormation leads it. Each method returns the stack's status afterwards. */
public final class Stack {
    private static final String CANCELLED = "Cancelled by the user";

    /** Dependencies first: whatever a resource waits for has fewer prerequisites than it has. */
    private static final Comparator<StackResource> CREATION_ORDER =
            Comparator.comparingInt(deployed -> deployed.prerequisites().size());

    private final TypeRegistry registry;
    private final StackEvents history;
    private final Timeline timeline;

    private final Map<String, StackResource> live = new LinkedHashMap<>();

    /** What the running create or update has made, which a rollback deletes. */
    private final Map<String, StackResource> made = new LinkedHashMap<>();

    /** What the running update has asked a handler to change in place, which a rollback reverses. */
    private final Map<String, StackResource> updated = new LinkedHashMap<>();

    public Stack(TypeRegistry registry, StackEvents history, Timeline timeline) {
        this.registry = registry;
        this.history = history;
        this.timeline = timeline;
    }

    public String create(CheckedTemplate blueprint, Instant cancelAt) {
        history.stack("CREATE_IN_PROGRESS", "");
        Outcome outcome = apply(blueprint, cancelAt);
        if (outcome.succeeded()) {
            made.clear();
            return end("CREATE_COMPLETE", "");
        }
        history.stack("ROLLBACK_IN_PROGRESS", outcome.cancelled() ? CANCELLED : failure("create", outcome));
        live.clear();
        Outcome rollback = deleteWhatWasMade();
        return rollback.succeeded()
                ? end("ROLLBACK_COMPLETE", "")
                : end("ROLLBACK_FAILED", failure("delete", rollback));
    }

    public String update(CheckedTemplate blueprint, Instant cancelAt) {
        Map<String, StackResource> before = new LinkedHashMap<>(live);
        history.stack("UPDATE_IN_PROGRESS", "");
        Outcome outcome = apply(blueprint, cancelAt);
        if (!outcome.succeeded()) {
            return rollBack(before, outcome.cancelled() ? CANCELLED : failure("update", outcome));
        }
        history.stack("UPDATE_COMPLETE_CLEANUP_IN_PROGRESS", "");
        live.keySet().removeIf(logicalId -> !blueprint.provisions(logicalId));
        List<StackResource> obsolete = before.values().stream()
                .filter(old -> !live.containsKey(old.logicalId()) || made.containsKey(old.logicalId()))
                .toList();
        made.clear();
        Outcome cleanup = deleteAll(
                obsolete,
                old -> live.containsKey(old.logicalId())
                        ? live.get(old.logicalId())
                                .resource()
                                .updateReplacePolicy()
                                .equals("Retain")
                        : isRetained(old));
        return end("UPDATE_COMPLETE", failure("delete", cleanup));
    }

    public String delete() {
        history.stack("DELETE_IN_PROGRESS", "");
        // Only a rollback that failed leaves anything made, and the live resources may still be using it.
        Set<StackResource> all = new LinkedHashSet<>(live.values());
        all.addAll(made.values());
        Outcome outcome = deleteAll(all, Stack::isRetained);
        return end(outcome.succeeded() ? "DELETE_COMPLETE" : "DELETE_FAILED", failure("delete", outcome));
    }

    public Map<String, String> outputs(CheckedTemplate blueprint) {
        return blueprint.definition().outputs(this::valueOf);
    }

    private Outcome apply(CheckedTemplate blueprint, Instant cancelAt) {
        updated.clear();
        return new ChangeScheduler<Resource>(
                        blueprint.provisioned(),
                        (later, earlier) -> blueprint.prerequisites(later).contains(earlier.logicalId()),
                        resource -> start(StackResource.wanted(
                                resource,
                                blueprint.prerequisites(resource),
                                blueprint.definition().properties(resource, this::valueOf))))
                .runUntilFailure(timeline, cancelAt);
    }

    private Optional<ResourceChange> start(StackResource wanted) {
        StackResource current = live.get(wanted.logicalId());
        if (current == null) {
            return Optional.of(ResourceChange.of(history, Action.CREATE, wanted, registry.create(wanted))
                    .onIdentified(this::adopt));
        }
        if (registry.needsReplacement(current, wanted)) {
            return Optional.of(replace(wanted));
        }
        StackResource target = wanted.withModel(current.model());
        live.put(target.logicalId(), target);
        if (current.properties().equals(target.properties())) {
            return Optional.empty();
        }
        updated.put(target.logicalId(), target);
        return Optional.of(ResourceChange.of(history, Action.UPDATE, target, registry.update(current, target, false))
                .ifNotUpdatable(() -> replace(wanted)));
    }

    private ResourceChange replace(StackResource wanted) {
        updated.remove(wanted.logicalId());
        return ResourceChange.replacement(history, wanted, registry.create(wanted))
                .onIdentified(this::adopt);
    }

    private void adopt(StackResource created) {
        live.put(created.logicalId(), created);
        made.put(created.logicalId(), created);
    }

    private String rollBack(Map<String, StackResource> before, String reason) {
        history.stack("UPDATE_ROLLBACK_IN_PROGRESS", reason);
        live.clear();
        live.putAll(before);
        Outcome outcome = new ChangeScheduler<>(
                        before.values().stream().sorted(CREATION_ORDER).toList(),
                        StackResource::dependsOn,
                        this::restore)
                .runAll();
        if (!outcome.succeeded()) {
            return end("UPDATE_ROLLBACK_FAILED", failure("update", outcome));
        }
        history.stack("UPDATE_ROLLBACK_COMPLETE_CLEANUP_IN_PROGRESS", "");
        return end("UPDATE_ROLLBACK_COMPLETE", failure("delete", deleteWhatWasMade()));
    }

    private Optional<ResourceChange> restore(StackResource old) {
        if (made.containsKey(old.logicalId())) {
            // It was replaced, and is still there to go back to.
            history.resource(old, "UPDATE_COMPLETE", "");
        }
        return Optional.ofNullable(updated.get(old.logicalId()))
                .map(attempt -> ResourceChange.of(history, Action.UPDATE, old, registry.update(attempt, old, true)));
    }

    /** A replacement that is rolled back goes whatever its policy says, and so does RetainExceptOnCreate. */
    private Outcome deleteWhatWasMade() {
        return deleteAll(
                List.copyOf(made.values()),
                created -> !live.containsKey(created.logicalId())
                        && created.resource().deletionPolicy().equals("Retain"));
    }

    private Outcome deleteAll(Collection<StackResource> doomed, Predicate<StackResource> retained) {
        return new ChangeScheduler<>(
                        doomed.stream().sorted(CREATION_ORDER.reversed()).toList(),
                        (later, earlier) -> earlier.dependsOn(later),
                        (StackResource deployed) -> startDelete(deployed, retained.test(deployed)))
                .runAll();
    }

    private Optional<ResourceChange> startDelete(StackResource deployed, boolean retained) {
        Runnable forget = () -> made.remove(deployed.logicalId(), deployed);
        if (retained) {
            history.resource(deployed, "DELETE_SKIPPED", "Retained by its policy");
            forget.run();
            return Optional.empty();
        }
        return Optional.of(ResourceChange.of(history, Action.DELETE, deployed, registry.delete(deployed))
                .onSuccess(forget));
    }

    private static boolean isRetained(StackResource deployed) {
        return deployed.resource().deletionPolicy().startsWith("Retain");
    }

    private Optional<String> valueOf(Reference reference) {
        return Optional.ofNullable(live.get(reference.name()))
                .map(deployed -> reference.attribute().isEmpty()
                        ? deployed.physicalId()
                        : deployed.model().required(reference.attribute()).asText());
    }

    private String end(String status, String reason) {
        history.stack(status, reason);
        return status;
    }

    private static String failure(String verb, Outcome outcome) {
        return outcome.failed().isEmpty() ? "" : "Failed to " + verb + ": " + String.join(", ", outcome.failed());
    }
}
