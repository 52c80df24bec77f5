package steady.ecs.provider.handler;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.TreeMap;

/**
 * The callback context. A later release must be able to resume it, so fields may be added, but renaming one, changing
 * its meaning or dropping a phase needs a new version and a migration.
 */
final class Checkpoint {
    static final int VERSION = 1;

    int version;
    String phase;
    CallbackTimer elapsed = new CallbackTimer();

    /** How long each rule of the error table has been retried, since the last step that succeeded. */
    Map<String, CallbackTimer> retries = new TreeMap<>();

    /** Whether the operation was found to be a rollback, where its request does not say. */
    Boolean rollback;

    /** A digest of the last progress message that was logged. */
    String logged;

    /** The handler's own facts. */
    JsonNode facts;
}
