package steady.ecs.core.model;

import java.time.Duration;

/** How far ECS's reads may trail its writes. */
public final class Consistency {
    /**
     * For this long after our own write, a read that contradicts it is taken to be stale. AWS says that reads can trail
     * by five minutes. The rest lets one more poll come after that, even if the time is counted from just before the write.
     */
    public static final Duration AFTER_WRITE = Duration.ofMinutes(5).plusSeconds(30);

    /**
     * How long a rollback or delete that finds nothing to do keeps looking, in case it follows a write that reads do
     * not show yet. It is shorter, because there is usually no such write.
     */
    public static final Duration SECOND_LOOK = Duration.ofMinutes(1);
}
