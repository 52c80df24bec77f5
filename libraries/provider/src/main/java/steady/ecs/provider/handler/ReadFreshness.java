package steady.ecs.provider.handler;

import java.util.List;
import software.amazon.awssdk.services.ecs.model.Tag;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.model.Consistency;
import steady.ecs.provider.tags.ResourceTags;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.provider.tags.TagRequest;

/**
 * Finds out whether reads of a resource have caught up with all that came before this operation. The operation writes its
 * steady:request tag, and a read that shows that tag is newer than every earlier write. It is stored in the callback
 * context, so its names cannot change.
 */
public final class ReadFreshness {
    private Boolean tagged;
    private CallbackTimer waited = new CallbackTimer();

    public void mark(ResourceTags tags) {
        tagged = tags.recordRequest();
    }

    public boolean isTried() {
        return tagged != null;
    }

    /** Whether Steady can tag the resource. If not, reads may be stale, and any tags of its own there out of date. */
    public boolean isMarked() {
        return Boolean.TRUE.equals(tagged);
    }

    /** Whether the tag is written and this read has yet to show it. */
    public boolean isBehind(List<Tag> read, TagRequest request, AwsCalls aws) {
        return isMarked() && !SteadyTags.wasWrittenBy(request, read) && !waited.hasPassed(Consistency.AFTER_WRITE, aws);
    }
}
