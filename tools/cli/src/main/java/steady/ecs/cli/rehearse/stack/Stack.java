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
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.rehearse.stack.ChangeScheduler.Outcome;
import steady.ecs.cli.template.Reference;
import steady.ecs.cli.template.eval.Resource;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.support.Timeline;

/** Creates, updates and deletes a stack as CloudFormation does. Each of these returns the stack's final status. */
@RequiredArgsConstructor
public final class Stack {
    private static final String CANCELLED = "Cancelled by the user";

    /** Puts dependencies first, since a resource has more prerequisites than anything that it waits for. */
    private static final Comparator<StackResource> CREATION_ORDER =
            Comparator.comparingInt(resource -> resource.prerequisites().size());

    private final TypeRegistry registry;
    private final StackEvents events;
    private final Timeline timeline;

    private final Map<String, StackResource> live = new LinkedHashMap<>();

    /** What the running create or update has created, which a rollback deletes. */
    private final Map<String, StackResource> created = new LinkedHashMap<>();

    /** What the running update has asked a handler to change in place, which a rollback reverses. */
    private final Map<String, StackResource> updated = new LinkedHashMap<>();

    public String create(CheckedTemplate template, Instant cancelAt) {
        events.stack("CREATE_IN_PROGRESS", "");
        Outcome outcome = apply(template, cancelAt);
        if (outcome.succeeded()) {
            created.clear();
            return end("CREATE_COMPLETE", "");
        }
        events.stack("ROLLBACK_IN_PROGRESS", outcome.cancelled() ? CANCELLED : failure("create", outcome));
        live.clear();
        Outcome rollback = deleteCreated();
        return rollback.succeeded()
                ? end("ROLLBACK_COMPLETE", "")
                : end("ROLLBACK_FAILED", failure("delete", rollback));
    }

    public String update(CheckedTemplate template, Instant cancelAt) {
        Map<String, StackResource> before = new LinkedHashMap<>(live);
        events.stack("UPDATE_IN_PROGRESS", "");
        Outcome outcome = apply(template, cancelAt);
        if (!outcome.succeeded()) {
            return rollBack(before, outcome.cancelled() ? CANCELLED : failure("update", outcome));
        }
        events.stack("UPDATE_COMPLETE_CLEANUP_IN_PROGRESS", "");
        live.keySet().removeIf(logicalId -> !template.provisions(logicalId));
        List<StackResource> obsolete = before.values().stream()
                .filter(old -> !live.containsKey(old.logicalId()) || created.containsKey(old.logicalId()))
                .toList();
        created.clear();
        return end("UPDATE_COMPLETE", failure("delete", deleteAll(obsolete, this::isRetainedAfterUpdate)));
    }

    public String delete() {
        events.stack("DELETE_IN_PROGRESS", "");
        // Only a failed rollback leaves anything in "created", and the live resources may still be using that.
        Set<StackResource> all = new LinkedHashSet<>(live.values());
        all.addAll(created.values());
        Outcome outcome = deleteAll(all, Stack::isRetained);
        return end(outcome.succeeded() ? "DELETE_COMPLETE" : "DELETE_FAILED", failure("delete", outcome));
    }

    public Map<String, String> outputs(CheckedTemplate template) {
        return template.definition().outputs(this::valueOf);
    }

    private Outcome apply(CheckedTemplate template, Instant cancelAt) {
        updated.clear();
        return new ChangeScheduler<Resource>(
                        template.provisioned(),
                        (later, earlier) -> template.prerequisites(later).contains(earlier.logicalId()),
                        resource -> start(template.desired(resource, this::valueOf)))
                .runUntilFailure(timeline, cancelAt);
    }

    private Optional<ResourceChange> start(StackResource desired) {
        StackResource current = live.get(desired.logicalId());
        if (current == null) {
            return Optional.of(ResourceChange.of(events, Action.CREATE, desired, registry.create(desired))
                    .onIdentified(this::recordCreated));
        }
        if (registry.needsReplacement(current, desired)) {
            return Optional.of(replace(desired));
        }
        StackResource target = desired.withModel(current.model());
        live.put(target.logicalId(), target);
        if (current.properties().equals(target.properties())) {
            return Optional.empty();
        }
        updated.put(target.logicalId(), target);
        return Optional.of(ResourceChange.of(events, Action.UPDATE, target, registry.update(current, target, false))
                .ifNotUpdatable(() -> replace(desired)));
    }

    private ResourceChange replace(StackResource desired) {
        updated.remove(desired.logicalId());
        return ResourceChange.replacement(events, desired, registry.create(desired))
                .onIdentified(this::recordCreated);
    }

    private void recordCreated(StackResource resource) {
        live.put(resource.logicalId(), resource);
        created.put(resource.logicalId(), resource);
    }

    private String rollBack(Map<String, StackResource> before, String reason) {
        events.stack("UPDATE_ROLLBACK_IN_PROGRESS", reason);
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
        events.stack("UPDATE_ROLLBACK_COMPLETE_CLEANUP_IN_PROGRESS", "");
        return end("UPDATE_ROLLBACK_COMPLETE", failure("delete", deleteCreated()));
    }

    private Optional<ResourceChange> restore(StackResource old) {
        if (created.containsKey(old.logicalId())) {
            // It was replaced, and the original has not been deleted yet, so no handler is called.
            events.resource(old, "UPDATE_COMPLETE", "");
        }
        return Optional.ofNullable(updated.get(old.logicalId()))
                .map(attempt -> ResourceChange.of(events, Action.UPDATE, old, registry.update(attempt, old, true)));
    }

    /** A rollback deletes a replacement whatever its policy is, and a new resource unless its policy is Retain. */
    private Outcome deleteCreated() {
        return deleteAll(
                List.copyOf(created.values()),
                resource -> !live.containsKey(resource.logicalId())
                        && resource.declaration().deletionPolicy().equals("Retain"));
    }

    private Outcome deleteAll(Collection<StackResource> resources, Predicate<StackResource> retained) {
        return new ChangeScheduler<>(
                        resources.stream().sorted(CREATION_ORDER.reversed()).toList(),
                        (later, earlier) -> earlier.dependsOn(later),
                        (StackResource resource) -> startDelete(resource, retained.test(resource)))
                .runAll();
    }

    private Optional<ResourceChange> startDelete(StackResource resource, boolean retained) {
        Runnable removeFromCreated = () -> created.remove(resource.logicalId(), resource);
        if (retained) {
            events.resource(resource, "DELETE_SKIPPED", "Retained by its policy");
            removeFromCreated.run();
            return Optional.empty();
        }
        return Optional.of(ResourceChange.of(events, Action.DELETE, resource, registry.delete(resource))
                .onSuccess(removeFromCreated));
    }

    private boolean isRetainedAfterUpdate(StackResource old) {
        StackResource replacement = live.get(old.logicalId());
        return replacement == null
                ? isRetained(old)
                : replacement.declaration().updateReplacePolicy().equals("Retain");
    }

    private static boolean isRetained(StackResource resource) {
        return resource.declaration().deletionPolicy().startsWith("Retain");
    }

    private Optional<String> valueOf(Reference reference) {
        return Optional.ofNullable(live.get(reference.name()))
                .map(resource -> reference.attribute().isEmpty()
                        ? resource.physicalId()
                        : resource.model().required(reference.attribute()).asText());
    }

    private String end(String status, String reason) {
        events.stack(status, reason);
        return status;
    }

    private static String failure(String verb, Outcome outcome) {
        return outcome.failed().isEmpty() ? "" : "Failed to " + verb + ": " + String.join(", ", outcome.failed());
    }
}
