package steady.ecs.simulator.support;

import java.time.Duration;
import java.time.Instant;

/** A clock that moves only when told to. */
public interface Timeline {
    Instant now();

    /** Lets time pass, and with it whatever was due to happen. */
    void advance(Duration duration);
}
