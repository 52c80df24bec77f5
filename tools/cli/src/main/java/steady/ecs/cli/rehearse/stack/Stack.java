package steady.ecs.cli.rehearse.stack;

import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.rehearse.stack.ChangeScheduler.Outcome;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Reference;
import steady.ecs.cli.template.eval.Resource;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.scenario.OtherResource;
import steady.ecs.simulator.support.Timeline;

/**
 * Creates, updates and deletes a stack as CloudFormation does. Each of these returns the stack's final status. A nested
 * stack goes through each phase with its root, so it keeps its old resources until the root's clean-up.
 */
@RequiredArgsConstructor
public final class Stack {
    private static final String CANCELLED = "Cancelled by the user";

    /** Puts dependencies first, since a resource has more prerequisites than anything that it waits for. */
    private static final Comparator<StackResource> CREATION_ORDER =
            Comparator.comparingInt(resource -> resource.prerequisites().size());

    /** What a create or update deploys. */
    private record Version(CheckedTemplate template, StackSurroundings surroundings) {}

    /** What a phase that deletes does to a resource: deletes it, or cleans up inside it if it is a nested stack. */
    private record Removal(StackResource resource, Supplier<Optional<Change>> start) {}

    private final TypeRegistry registry;
    private final StackEvents events;
    private final Timeline timeline;

    private final Map<String, StackResource> live = new LinkedHashMap<>();
    private final Map<String, Stack> nested = new HashMap<>();

    /** What was live when the running update began. */
    private final Map<String, StackResource> before = new LinkedHashMap<>();

    /** What the running create or update has created, which a rollback deletes. */
    private final Map<String, StackResource> created = new LinkedHashMap<>();

    /** What the running update has begun to change in place, which a rollback reverses. */
    private final Map<String, StackResource> updated = new LinkedHashMap<>();

    private Version version;
    private Version versionBefore;
    /** What a parent stack reads. They are evaluated when first asked for. */
    private Map<String, PassedValue> passedOutputs;

    public String create(CheckedTemplate template, StackSurroundings surroundings, Instant cancelAt) {
        events.stack("CREATE_IN_PROGRESS", "");
        Outcome outcome = applying(new Version(template, surroundings)).runUntil(cancelAt, timeline);
        if (outcome.succeeded()) {
            cleaningUp().run();
            return end("CREATE_COMPLETE", "");
        }
        events.stack("ROLLBACK_IN_PROGRESS", outcome.cancelled() ? CANCELLED : outcome.failure("create"));
        Outcome rollback = undoingCreate().run();
        return end(rollback.succeeded() ? "ROLLBACK_COMPLETE" : "ROLLBACK_FAILED", rollback.failure("delete"));
    }

    public String update(CheckedTemplate template, StackSurroundings surroundings, Instant cancelAt) {
        events.stack("UPDATE_IN_PROGRESS", "");
        Outcome outcome = applying(new Version(template, surroundings)).runUntil(cancelAt, timeline);
        if (outcome.succeeded()) {
            events.stack("UPDATE_COMPLETE_CLEANUP_IN_PROGRESS", "");
            return end("UPDATE_COMPLETE", cleaningUp().run().failure("delete"));
        }
        events.stack("UPDATE_ROLLBACK_IN_PROGRESS", outcome.cancelled() ? CANCELLED : outcome.failure("update"));
        Outcome rollback = restoring().run();
        if (!rollback.succeeded()) {
            return end("UPDATE_ROLLBACK_FAILED", rollback.failure("update"));
        }
        events.stack("UPDATE_ROLLBACK_COMPLETE_CLEANUP_IN_PROGRESS", "");
        return end("UPDATE_ROLLBACK_COMPLETE", deletingCreated().run().failure("delete"));
    }

    public String delete() {
        events.stack("DELETE_IN_PROGRESS", "");
        Outcome outcome = deleting().run();
        return end(outcome.succeeded() ? "DELETE_COMPLETE" : "DELETE_FAILED", outcome.failure("delete"));
    }

    public Map<String, String> outputs(CheckedTemplate template) {
        return template.definition().outputs(this::valueOf);
    }

    /** What other stacks can import from this one and its nested stacks. */
    public Map<String, PassedValue> exports() {
        Map<String, PassedValue> exports = new HashMap<>(version.template().exports(this::valueOf));
        live.values().stream()
                .filter(StackResource::isStack)
                .forEach(child -> exports.putAll(nested.get(child.logicalId()).exports()));
        return exports;
    }

    /** The resources of this stack and its nested stacks that a rehearsal does not provision, as they would be now. */
    public Stream<OtherResource> placeholders() {
        Stream<OtherResource> own = version.template().placeholders().stream()
                .flatMap(resource -> version.template().described(resource, this::valueOf).stream());
        return Stream.concat(
                own,
                live.values().stream()
                        .filter(StackResource::isStack)
                        .map(child -> nested.get(child.logicalId()))
                        .filter(child -> child.version != null)
                        .flatMap(Stack::placeholders));
    }

    private ChangeScheduler<?> applying(Version wanted) {
        versionBefore = version;
        version = wanted;
        passedOutputs = null;
        before.clear();
        before.putAll(live);
        updated.clear();
        CheckedTemplate template = wanted.template();
        return new ChangeScheduler<Resource>(
                        template.provisioned(),
                        (later, earlier) -> template.prerequisites(later).contains(earlier.logicalId()),
                        resource -> template.nested(resource, this::valueOf)
                                .map(child -> startNested(resource, child))
                                .or(() -> start(withAssumptions(template.desired(resource, this::valueOf)))))
                .stoppingAtFailure();
    }

    private Change startNested(Resource declaration, CheckedTemplate child) {
        String id = declaration.logicalId();
        StackResource resource = StackResource.ofStack(
                declaration,
                version.template().prerequisites(declaration),
                child.inputs().stackId());
        boolean isNew = live.put(id, resource) == null;
        (isNew ? created : updated).put(id, resource);
        if (isNew) {
            nested.put(
                    id,
                    new Stack(
                            registry.forStack(child.inputs()),
                            events.forNested(id, child.inputs().stackId()),
                            timeline));
        }
        ChangeScheduler<?> changes = nested.get(id).applying(new Version(child, version.surroundings()));
        return new NestedStackChange(events, isNew ? Action.CREATE : Action.UPDATE, resource, changes);
    }

    private StackResource withAssumptions(StackResource desired) {
        if (desired.type().equals(ResourceKind.SERVICE.typeName())) {
            version.surroundings().addAssumptionsTo(desired.properties());
        }
        return desired;
    }

    private Optional<Change> start(StackResource desired) {
        StackResource current = live.get(desired.logicalId());
        if (current == null) {
            establishSurroundings(desired);
            return Optional.of(ResourceChange.of(events, Action.CREATE, desired, registry.create(desired))
                    .onIdentified(this::recordCreated));
        }
        if (registry.needsReplacement(current, desired)) {
            return Optional.of(replace(desired));
        }
        StackResource target = desired.withModel(current.model());
        live.put(target.logicalId(), target);
        establishSurroundings(target);
        if (current.properties().equals(target.properties())) {
            return Optional.empty();
        }
        updated.put(target.logicalId(), target);
        return Optional.of(ResourceChange.of(events, Action.UPDATE, target, registry.update(current, target, false))
                .ifNotUpdatable(() -> replace(desired)));
    }

    private ResourceChange replace(StackResource desired) {
        updated.remove(desired.logicalId());
        establishSurroundings(desired);
        return ResourceChange.replacement(events, desired, registry.create(desired))
                .onIdentified(this::recordCreated);
    }

    private void recordCreated(StackResource resource) {
        live.put(resource.logicalId(), resource);
        created.put(resource.logicalId(), resource);
        establishSurroundings(resource);
    }

    private void establishSurroundings(StackResource resource) {
        if (resource.type().equals(ResourceKind.SERVICE.typeName())) {
            version.surroundings().establish(events.pathOf(resource), resource.properties(), resource.physicalId());
        }
    }

    private ChangeScheduler<?> restoring() {
        version = versionBefore;
        passedOutputs = null;
        live.clear();
        live.putAll(before);
        return new ChangeScheduler<>(
                before.values().stream().sorted(CREATION_ORDER).toList(), StackResource::dependsOn, this::restore);
    }

    private Optional<Change> restore(StackResource old) {
        establishSurroundings(old);
        if (created.containsKey(old.logicalId())) {
            // It was replaced, and the original has not been deleted yet, so no handler is called.
            events.resource(old, "UPDATE_COMPLETE", "");
        }
        return Optional.ofNullable(updated.get(old.logicalId()))
                .map(attempt -> old.isStack()
                        ? new NestedStackChange(
                                events,
                                Action.UPDATE,
                                old,
                                nested.get(old.logicalId()).restoring())
                        : ResourceChange.of(events, Action.UPDATE, old, registry.update(attempt, old, true)));
    }

    /** Deletes what a create or update that succeeded has removed or replaced. */
    private ChangeScheduler<?> cleaningUp() {
        live.keySet().removeIf(logicalId -> !version.template().provisions(logicalId));
        List<Removal> obsolete = before.values().stream()
                .filter(old -> !live.containsKey(old.logicalId()) || created.containsKey(old.logicalId()))
                .map(old -> deletion(old, isRetainedAfterUpdate(old), Stack::deleting))
                .toList();
        created.clear();
        return inReverse(Stream.concat(obsolete.stream(), inNested(live.values(), Stack::cleaningUp)));
    }

    private ChangeScheduler<?> undoingCreate() {
        live.clear();
        return deletingCreated();
    }

    /** A rollback deletes a replacement whatever its policy is, and a new resource unless its policy is Retain. */
    private ChangeScheduler<?> deletingCreated() {
        Stream<Removal> own = created.values().stream()
                .map(resource -> deletion(
                        resource,
                        !live.containsKey(resource.logicalId())
                                && resource.declaration().deletionPolicy().equals("Retain"),
                        Stack::undoingCreate));
        return inReverse(Stream.concat(own, inNested(updated.values(), Stack::deletingCreated)));
    }

    private ChangeScheduler<?> deleting() {
        // Only a failed rollback leaves anything in "created", and the live resources may still be using that.
        return inReverse(Stream.concat(live.values().stream(), created.values().stream())
                .distinct()
                .map(resource -> deletion(resource, isRetained(resource), Stack::deleting)));
    }

    /** Takes the nested stacks among the resources through a phase, and leaves out those with nothing to do in it. */
    private Stream<Removal> inNested(Collection<StackResource> resources, Function<Stack, ChangeScheduler<?>> phase) {
        return resources.stream()
                .filter(StackResource::isStack)
                .flatMap(resource -> Stream.of(phase.apply(nested.get(resource.logicalId())))
                        .filter(changes -> !changes.isEmpty())
                        .map(changes -> new Removal(
                                resource,
                                () -> Optional.of(new NestedStackChange(events, Action.UPDATE, resource, changes)))));
    }

    private static ChangeScheduler<?> inReverse(Stream<Removal> removals) {
        return new ChangeScheduler<Removal>(
                removals.sorted(Comparator.comparing(Removal::resource, CREATION_ORDER.reversed()))
                        .toList(),
                (later, earlier) -> earlier.resource().dependsOn(later.resource()),
                removal -> removal.start().get());
    }

    /** The phase is the one that deletes the resource if it is a nested stack. */
    private Removal deletion(StackResource resource, boolean retained, Function<Stack, ChangeScheduler<?>> phase) {
        Runnable removeFromCreated = () -> created.remove(resource.logicalId(), resource);
        return new Removal(resource, () -> {
            if (retained) {
                skipDelete(resource);
                removeFromCreated.run();
                return Optional.empty();
            }
            return Optional.of(
                    resource.isStack()
                            ? new NestedStackChange(
                                            events,
                                            Action.DELETE,
                                            resource,
                                            phase.apply(nested.get(resource.logicalId())))
                                    .onSuccess(removeFromCreated)
                            : ResourceChange.of(events, Action.DELETE, resource, registry.delete(resource))
                                    .onSuccess(removeFromCreated));
        });
    }

    private void skipDelete(StackResource resource) {
        events.resource(resource, "DELETE_SKIPPED", "Retained by its policy");
        if (resource.isStack()) {
            Stack child = nested.get(resource.logicalId());
            child.live.values().forEach(child::skipDelete);
        }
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
        StackResource resource = live.get(reference.name());
        if (resource == null || !version.template().provisions(reference.name())) {
            return Optional.empty();
        }
        if (resource.isStack()) {
            Stack child = nested.get(reference.name());
            return version.template().valueOf(reference, child.version.template(), child.passedOutputs());
        }
        return Optional.of(
                reference.attribute().isEmpty()
                        ? resource.physicalId()
                        : resource.model().required(reference.attribute()).asText());
    }

    private Map<String, PassedValue> passedOutputs() {
        if (passedOutputs == null) {
            passedOutputs = version.template().outputs(this::valueOf);
        }
        return passedOutputs;
    }

    private String end(String status, String reason) {
        events.stack(status, reason);
        return status;
    }
}
