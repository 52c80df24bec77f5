package steady.ecs.benchmarks.lab;

import java.util.Locale;

/** Whether a rollout creates its service or updates it. */
public enum RolloutKind {
    CREATE,
    UPDATE;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
