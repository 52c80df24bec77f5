package steady.ecs.cli.watch;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import lombok.With;

/**
 * One thing that a watch shows, and what is in it.
 *
 * @param id tells it from the others of its kind in the service, from one poll to the next
 * @param label what it is, such as a task's short id
 * @param state what can change about it
 */
record Item(
        Kind kind,
        String id,
        String label,
        String state,
        Health health,
        @With List<Item> children) {
    enum Kind {
        STACK,
        SERVICE,
        PRE_DEPLOY_TASK,
        DEPLOYMENT,
        TASK,
        TARGET_GROUP,
        TARGET,
        CHECK,
        EVENT;

        String word() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** What most needs attention comes first. */
    enum Health {
        BAD,
        CHANGING,
        GOOD,
        PAST
    }

    static Item leaf(Kind kind, String id, String label, String state, Health health) {
        return new Item(kind, id, label, state, health, List.of());
    }

    /** It and all that is in it, each before its children. */
    Stream<Item> withDescendants() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(Item::withDescendants));
    }
}
