package steady.ecs.cli.support;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import steady.ecs.simulator.support.Timeline;

/** Time as it really passes, unaffected by changes to the machine's clock. Advancing it is sleeping. */
public final class RealTime implements Timeline {
    @Override
    public Instant now() {
        return Instant.EPOCH.plusNanos(System.nanoTime());
    }

    @Override
    public void advance(Duration duration) {
        LockSupport.parkNanos(duration.toNanos());
    }
}
