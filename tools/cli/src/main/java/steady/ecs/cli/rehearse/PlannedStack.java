package steady.ecs.cli.rehearse;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import steady.ecs.cli.rehearse.stack.CheckedTemplate;
import steady.ecs.cli.rehearse.stack.PassedValue;
import steady.ecs.cli.rehearse.stack.StackSource;

/**
 * A root stack as one of the paths gives it.
 *
 * @param key the same for each version of the stack
 * @param position its place among the templates that are checked together
 * @param source lacks what other stacks export, which is known only once they exist
 * @param draft evaluated with drafts of those exports
 * @param exporters the key of the stack that supplies each import
 */
record PlannedStack(
        String key, int position, StackSource source, CheckedTemplate draft, Map<String, String> exporters) {
    String name() {
        return source.inputs().stackName();
    }

    /** Evaluates it, given what the stack with each key exports. */
    static CheckedTemplate evaluate(
            StackSource source, Map<String, String> exporters, Function<String, Map<String, PassedValue>> exportsOf) {
        Map<String, Map<String, PassedValue>> exports = new HashMap<>();
        Map<String, PassedValue> imported = new HashMap<>();
        exporters.forEach((name, key) -> Optional.ofNullable(
                        exports.computeIfAbsent(key, exportsOf).get(name))
                .ifPresent(value -> imported.put(name, value)));
        return source.importing(imported).check();
    }
}
