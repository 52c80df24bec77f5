package steady.ecs.provider.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import steady.ecs.provider.properties.Json;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Reply;

/** The IAM actions that each of a type's handlers has called, across accounts. */
public final class PermissionUsage {
    private final Map<Action, Set<String>> used = new EnumMap<>(Action.class);
    private final Handlers handlers;

    public PermissionUsage(Handlers handlers) {
        this.handlers = handlers;
    }

    /** Runs an operation with only the permissions that the schema gives its handler, and notes its calls. */
    public Reply record(Action action, Account ecs, Supplier<Reply> operation) {
        ecs.clearCalls();
        ecs.allowOnly(granted(action));
        Reply reply = operation.get();
        ecs.allowEverything();
        ecs.calls()
                .forEach(call ->
                        used.computeIfAbsent(action, key -> new TreeSet<>()).add(call.action()));
        return reply;
    }

    /** @param checkedByAws the permissions that AWS checks in the course of the handler's calls */
    public void assertExact(Action action, String... checkedByAws) {
        Set<String> needed = new TreeSet<>(used.getOrDefault(action, Set.of()));
        needed.addAll(List.of(checkedByAws));
        assertThat(granted(action))
                .as("the %s handler's permissions", action)
                .containsExactlyInAnyOrderElementsOf(needed);
    }

    private List<String> granted(Action action) {
        return Json.texts(
                handlers.type().schema().at("/handlers/" + action.name().toLowerCase(Locale.ROOT) + "/permissions"));
    }
}
