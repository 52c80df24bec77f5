package steady.ecs.provider.history;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.ecs.model.Tag;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.provider.tags.UserTags;

/**
 * What Steady's tags say of a resource's earlier updates: the last template that was applied in full, and the last
 * update that began to write. CloudFormation's previous properties say neither, since they may be those of a template
 * whose update failed, and a rollback is sent whether or not its update wrote anything.
 */
public final class UpdateHistory {
    private final List<Property> tracked;
    private final Optional<TemplateDigest> applied;
    private final Optional<LastUpdate> last;
    private final Set<String> liveKeys;

    /** @param tracked the properties of the resource's type that the tags record */
    public UpdateHistory(List<Property> tracked, List<Tag> tags) {
        Map<String, String> byKey = UserTags.toMap(tags);
        this.tracked = tracked;
        this.liveKeys = byKey.keySet();
        this.applied = Optional.ofNullable(byKey.get(SteadyTags.TEMPLATE)).map(TemplateDigest::new);
        this.last = Optional.ofNullable(byKey.get(SteadyTags.UPDATE)).flatMap(LastUpdate::parse);
    }

    /** The history of a resource whose tags cannot be trusted, or of one that is yet to be made. */
    public static UpdateHistory none(List<Property> tracked) {
        return new UpdateHistory(tracked, List.of());
    }

    /** Whether updates are recorded on this resource, so that one without a record never wrote. */
    public boolean isKept() {
        return last.isPresent();
    }

    /** The last update, if it neither succeeded nor was rolled back. */
    public Optional<LastUpdate> unfinished() {
        return last.filter(update -> !update.finished());
    }

    /** The last update, if it was to this template. */
    public Optional<LastUpdate> updateTo(JsonNode template) {
        return last.filter(update -> update.applies(TemplateDigest.of(tracked, template)));
    }

    /**
     * Whether going from previous to desired exactly reverses an unfinished update.
     *
     * @param desiredSource only a rollback asks for the properties of a read
     */
    public boolean isReversedBy(JsonNode previous, JsonNode desired, PreviousSource desiredSource) {
        return unfinished().isPresent()
                && updateTo(previous).isPresent()
                && !isApplied(previous)
                && (isApplied(desired) || desiredSource == PreviousSource.READ_IN_STACK);
    }

    /** Whether the last update changed the property, or there is no record to say. A read may then show its old value. */
    public boolean mayHaveJustChanged(Property property) {
        return last.map(update -> update.hasSent(property)).orElse(true);
    }

    /** Whether the last applied template declared the property. */
    public boolean wasDeclared(Property property) {
        return applied.filter(template -> template.declares(property)).isPresent();
    }

    /** Whether the last applied template gave the property the value that this one does. */
    public boolean wasAppliedAsIn(JsonNode template, Property property) {
        return applied.filter(digest -> digest.agreesWith(template, property)).isPresent();
    }

    /** Whether both templates have a change of this property that no update has applied. */
    public boolean wasNeverApplied(Property property, JsonNode previous, JsonNode desired) {
        return applied.isPresent() && !wasAppliedAsIn(previous, property) && !wasAppliedAsIn(desired, property);
    }

    /** Whether an update changed the property, and then neither succeeded nor was rolled back. */
    public boolean wasLeftUnfinished(Property property) {
        return unfinished().filter(update -> update.hasSent(property)).isPresent();
    }

    /** The record to write before these properties are changed. */
    public LastUpdate start(JsonNode desired, List<Property> changed) {
        return LastUpdate.started(TemplateDigest.of(tracked, desired), changed, unfinished());
    }

    /**
     * The tags of a create, or of an update that has succeeded.
     *
     * @param retained properties whose record stays although the template lacks them
     */
    public Map<String, String> tagsOnSuccess(LastUpdate update, JsonNode template, List<Property> retained) {
        TemplateDigest digest = TemplateDigest.of(tracked, template);
        for (Property property : retained) {
            digest = digest.keeping(property, applied.orElse(digest));
        }
        Map<String, String> tags = new LinkedHashMap<>(update.asFinished().toTag());
        tags.put(SteadyTags.TEMPLATE, digest.text());
        return tags;
    }

    public Map<String, String> tagsOfCreate(JsonNode template) {
        return tagsOnSuccess(start(template, List.of()), template, List.of());
    }

    /** The tags of a rollback that has succeeded. One to a template that was never applied leaves the record as it is. */
    public Map<String, String> tagsOfRollback(JsonNode undone, JsonNode restored, PreviousSource source) {
        LastUpdate nothingSent = none(tracked).start(restored, List.of());
        if (source != PreviousSource.TEMPLATE) {
            Map<String, String> tags =
                    new LinkedHashMap<>(nothingSent.asFinished().toTag());
            applied.ifPresent(digest -> tags.put(
                    SteadyTags.TEMPLATE,
                    withRemovalsUndone(digest, undone, restored).text()));
            return tags;
        }
        boolean failedUpdateWasApplied = last.filter(
                        update -> update.finished() && !update.sent().isEmpty())
                .isPresent();
        return applied.isEmpty() || isApplied(restored) || failedUpdateWasApplied
                ? tagsOnSuccess(nothingSent, restored, List.of())
                : Map.of();
    }

    List<Property> tracked() {
        return tracked;
    }

    /** A read does not say what was declared. But what the last update removed, and its rollback has put back, was. */
    private TemplateDigest withRemovalsUndone(TemplateDigest digest, JsonNode undone, JsonNode restored) {
        // An update does not record its tags as sent, so the keys that the resource lacks show what it removed.
        boolean removedATag = digest.agreesWith(undone, TemplateChange.TAGS)
                && !liveKeys.containsAll(UserTags.declaredIn(restored).keySet());
        TemplateDigest result = removedATag ? digest.with(TemplateChange.TAGS, restored) : digest;
        for (Property property : tracked) {
            if (last.filter(update -> update.finished() && update.hasSent(property))
                    .isPresent()) {
                result = result.keeping(property, TemplateDigest.of(tracked, restored));
            }
        }
        return result;
    }

    private boolean isApplied(JsonNode template) {
        return tracked.stream().allMatch(property -> wasAppliedAsIn(template, property));
    }
}
