package steady.ecs.benchmarks.lab;

import com.fasterxml.jackson.databind.node.ObjectNode;
import steady.ecs.simulator.support.Json;

/** Parses JSON that may have single quotes and unquoted names, which is easier to write in Java strings. */
public final class RelaxedJson {

    public static ObjectNode of(String text) {
        return Json.parseRelaxed(text);
    }

    /** A copy with these top-level fields set, or removed where they are null. */
    public static ObjectNode with(ObjectNode original, String changes) {
        ObjectNode changed = original.deepCopy();
        changed.setAll(of(changes));
        return changed.removeNulls();
    }
}
