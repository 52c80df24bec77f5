package steady.ecs.service.stored;

import java.util.List;

/** What an update stores between invocations. */
public final class UpdateFacts {
    /** The paths of the changed properties. After the write, the live service no longer shows which they are. */
    public List<String> changed;

    public Baseline baseline;
    public Undo undo;
    public WatchFacts watch;
}
