package steady.ecs.provider.tags;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Tag;
import software.amazon.awssdk.services.ecs.model.TagResourceRequest;
import software.amazon.awssdk.services.ecs.model.UntagResourceRequest;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.provider.HandlerFailure;

/** Changes the tags of an existing resource. Tags that others added are never touched. */
public final class ResourceTags {
    /** Steady's optional tags, in the order in which they make room for the user's. */
    private static final List<String> EXPENDABLE = List.of(
            SteadyTags.CONFIG_HASH,
            SteadyTags.PRE_DEPLOY,
            SteadyTags.TEMPLATE,
            SteadyTags.UPDATE,
            SteadyTags.OWNER,
            SteadyTags.UNDO,
            SteadyTags.REQUEST);

    private static final int LONGEST_NAME = 255;

    private final AwsCalls aws;
    private final TagRequest request;
    private final String arn;
    private final Map<String, String> live;

    public ResourceTags(AwsCalls aws, TagRequest request, String arn, List<Tag> live) {
        this.aws = aws;
        this.request = request;
        this.arn = arn;
        this.live = UserTags.toMap(live);
    }

    /**
     * Moves the user's tags from the previous template's to the desired one's. If they cannot fit, nothing is written.
     *
     * @param required Steady's tags that the user asked for now
     * @param requiredBefore those that the previous template asked for
     */
    public void update(Map<String, String> required, Map<String, String> requiredBefore) {
        Map<String, String> previous = UserTags.previous(request);
        previous.putAll(requiredBefore);
        Map<String, String> desired = UserTags.desired(request);
        desired.putAll(required);
        Set<String> remove = toRemove(required, requiredBefore);
        // A read can be stale, so what the template changed is sent whatever the read says.
        Map<String, String> add = new TreeMap<>(desired);
        add.entrySet()
                .removeIf(tag -> tag.getValue().equals(previous.get(tag.getKey()))
                        && tag.getValue().equals(live.get(tag.getKey())));

        try {
            untag(remove);
            tag(add);
        } catch (AwsError error) {
            if (error.mayPass() || !request.isRollback()) {
                throw error;
            }
            // If the failed update was denied these tags, its rollback is too. So it undoes only what the read shows.
            remove.retainAll(live.keySet());
            add.entrySet().removeAll(live.entrySet());
            untag(remove);
            tag(add);
        }
    }

    /** Fails as {@link #update} would if the tags cannot fit. */
    public void checkRoom(Map<String, String> required, Map<String, String> requiredBefore) {
        toRemove(required, requiredBefore);
    }

    /** Whether the resource has any of these keys with another value. */
    public boolean hasOtherValueFor(Map<String, String> tags) {
        return tags.entrySet().stream()
                .anyMatch(
                        tag -> !live.getOrDefault(tag.getKey(), tag.getValue()).equals(tag.getValue()));
    }

    /**
     * Writes as many of Steady's tags as fit, in the order given, in place of less useful ones if need be. An error that
     * may pass is thrown, and any other is logged.
     *
     * @return whether all of them were written
     */
    public boolean writeOptional(Map<String, String> tags) {
        if (!request.steadyTagsEnabled()) {
            return false;
        }
        Map<String, String> fitting = new LinkedHashMap<>();
        List<String> displaced = new ArrayList<>();
        int room = UserTags.LIMIT - live.size();
        for (Map.Entry<String, String> each : tags.entrySet()) {
            if (displaced.contains(each.getKey())) {
                continue;
            }
            if (live.containsKey(each.getKey()) || room-- > 0 || displaceFor(each.getKey(), displaced)) {
                fitting.put(each.getKey(), each.getValue());
            }
        }
        try {
            untag(displaced);
            tag(fitting);
            return fitting.size() == tags.size();
        } catch (AwsError error) {
            if (error.mayPass()) {
                throw error;
            }
            aws.log("Going on without " + fitting.keySet() + ": " + error.getMessage());
            return false;
        }
    }

    /** Writes steady:request alone, and says whether that was possible. */
    public boolean recordRequest() {
        return writeOptional(Map.of(SteadyTags.REQUEST, request.requestDigest()));
    }

    /** Records which operation wrote last, for which stack, and what it wrote. */
    public void recordOperation(Map<String, String> history) {
        writeOptional(SteadyTags.ofOperation(request, history));
    }

    /**
     * Whether this role may not write Steady's tags. It asks about a resource that does not exist, to change nothing. That
     * one's name begins with the real one's, or a role with a cluster prefix would be denied for the name alone.
     */
    public boolean areSteadyTagsDenied() {
        String ending = "-steady-" + request.requestDigest();
        int room = arn.lastIndexOf('/') + 1 + LONGEST_NAME - ending.length();
        String absent = arn.substring(0, Math.min(arn.length(), room)) + ending;
        try {
            new ResourceTags(aws, request, absent, List.of()).tag(SteadyTags.ofOperation(request, Map.of()));
            return false;
        } catch (AwsError error) {
            if (error.mayPass()) {
                throw error;
            }
            return error.isDenied();
        }
    }

    private boolean displaceFor(String key, List<String> displaced) {
        return EXPENDABLE.subList(0, Math.max(EXPENDABLE.indexOf(key), 0)).stream()
                .filter(other -> live.containsKey(other) && !displaced.contains(other))
                .findFirst()
                .map(displaced::add)
                .orElse(false);
    }

    /**
     * Records the tasks or instances that a delete is stopping, in steady:phase_ tags numbered after those already there.
     *
     * @param verb drain or terminate
     */
    public void recordDeleteProgress(String verb, List<String> ids) {
        List<String> unrecorded = new ArrayList<>(ids);
        live.forEach((key, value) -> {
            if (key.startsWith(SteadyTags.PHASE) && value.startsWith(verb + "_")) {
                unrecorded.removeAll(List.of(value.split("_", -1)));
            }
        });
        List<String> values = SteadyTags.pack(verb, unrecorded);
        Map<String, String> phases = new LinkedHashMap<>();
        for (int number = 1; phases.size() < values.size(); number++) {
            if (!live.containsKey(SteadyTags.PHASE + number)) {
                phases.put(SteadyTags.PHASE + number, values.get(phases.size()));
            }
        }
        // These tags are not worth a retry.
        aws.optional(() -> writeOptional(phases));
    }

    private Set<String> toRemove(Map<String, String> required, Map<String, String> requiredBefore) {
        Set<String> desired = new TreeSet<>(UserTags.desired(request).keySet());
        desired.addAll(required.keySet());
        Set<String> remove = new TreeSet<>(UserTags.previous(request).keySet());
        remove.addAll(requiredBefore.keySet());
        if (live.containsKey(SteadyTags.ON_DELETE)) {
            remove.add(SteadyTags.ON_DELETE);
        }
        remove.removeAll(desired);
        remove.addAll(toMakeRoom(remove, desired, required));
        return remove;
    }

    private List<String> toMakeRoom(Set<String> leaving, Set<String> desired, Map<String, String> required) {
        Set<String> after = new TreeSet<>(live.keySet());
        after.removeAll(leaving);
        after.addAll(desired);
        int excess = after.size() - UserTags.LIMIT;
        List<String> expendable = new ArrayList<>(
                after.stream().filter(key -> key.startsWith(SteadyTags.PHASE)).toList());
        EXPENDABLE.stream().filter(after::contains).forEach(expendable::add);
        if (excess > expendable.size()) {
            throw excess - expendable.size() <= required.size()
                    ? CreationTags.noRoomFor(required)
                    : HandlerFailure.invalid("Tags: with those that others added the resource would have "
                            + (after.size() - expendable.size()) + " tags, and ECS allows " + UserTags.LIMIT + ".");
        }
        return expendable.subList(0, Math.max(excess, 0));
    }

    private void tag(Map<String, String> tags) {
        if (!tags.isEmpty()) {
            TagResourceRequest call = TagResourceRequest.builder()
                    .resourceArn(arn)
                    .tags(UserTags.toSdk(tags))
                    .build();
            aws.write(call, EcsClient::tagResource);
            live.putAll(tags);
        }
    }

    private void untag(Collection<String> keys) {
        if (!keys.isEmpty()) {
            UntagResourceRequest call = UntagResourceRequest.builder()
                    .resourceArn(arn)
                    .tagKeys(keys)
                    .build();
            aws.write(call, EcsClient::untagResource);
            live.keySet().removeAll(keys);
        }
    }
}
