package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.node.ObjectNode;
import steady.ecs.benchmarks.lab.RelaxedJson;
import steady.ecs.simulator.cloudformation.Readings;
import steady.ecs.simulator.support.Json;

/**
 * What holds for both resources throughout a life cycle.
 *
 * @param tagsWritten whether Steady's tags are neither turned off nor denied
 */
record StackSettings(Readings readings, ObjectNode typeConfiguration, boolean tagsWritten) {
    /** Some life cycles turn Steady's tags off in the type configuration, and others deny them by policy. */
    static StackSettings choose(LifeCycleContext context) {
        Readings readings = context.random().pick(Readings.all());
        context.trace().note(readings::toString);
        if (context.random().percent(20)) {
            context.begin("Life cycles with Steady's tags turned off");
            return new StackSettings(readings, RelaxedJson.of("{BookkeepingTags: false}"), false);
        }
        if (context.random().percent(10)) {
            context.begin("Life cycles with Steady's tags denied");
            context.account().denyTagKeys(StackSettings::isBookkeeping);
            return new StackSettings(readings, Json.object(), false);
        }
        return new StackSettings(readings, Json.object(), true);
    }

    /** Whether this is one of the tags that Steady can do without. */
    static boolean isBookkeeping(String key) {
        return key.startsWith("steady:") && !key.equals("steady:on-delete");
    }
}
