package steady.ecs.cli.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Shows a watch as it goes. */
interface View extends AutoCloseable {
    /** Takes all that one poll found, and ECS's time. */
    void show(List<Item> items, Instant now, Duration elapsed);

    /** Prints whatever must come before the summary. */
    @Override
    void close();
}
