package steady.ecs.core.model;

import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.ecs.model.Service;

/**
 * A service's steady:pre-deploy tag, which says how far its last pre-deploy task got. The value is
 * "state=started|succeeded|failed at=EPOCH_SECONDS task=ID cause=CODE". Later releases read it, so that is fixed.
 *
 * @param at when the tag was written
 * @param task empty until a task has been launched
 * @param cause empty unless the operation failed for a cause that has a code
 */
public record PreDeployTag(State state, Instant at, String task, String cause) {
    public static final String KEY = "steady:pre-deploy";

    private static final Pattern VALUE =
            Pattern.compile("state=(started|succeeded|failed) at=(\\d{1,12}) task=([\\w-]*) cause=(\\S*)( .*)?");

    /** A cancelled operation records no end. After this long, reads show whatever it launched. */
    private static final Duration MAY_BE_CURRENT_FOR = Duration.ofHours(1);

    public enum State {
        STARTED,
        SUCCEEDED,
        FAILED
    }

    /** What a service is created with. It has no time of its own, since a repeat of CreateService must send the same. */
    public static final PreDeployTag AT_CREATION = new PreDeployTag(State.STARTED, Instant.EPOCH, "", "");

    public static Optional<PreDeployTag> of(Service service) {
        return service.tags().stream()
                .filter(tag -> KEY.equals(tag.key()))
                .map(tag -> VALUE.matcher(String.valueOf(tag.value())))
                .filter(Matcher::matches)
                .map(value -> new PreDeployTag(
                        State.valueOf(value.group(1).toUpperCase(Locale.ROOT)),
                        Times.latest(Instant.ofEpochSecond(Long.parseLong(value.group(2))), service.createdAt()),
                        value.group(3),
                        value.group(4)))
                .findFirst();
    }

    /** Whether the operation that wrote it may have launched a task that reads do not show yet. */
    public boolean mayBeLaunching(Instant now) {
        return state == State.STARTED && at.plus(MAY_BE_CURRENT_FOR).isAfter(now);
    }

    public Map<String, String> toTag() {
        return Map.of(
                KEY,
                "state=" + state.name().toLowerCase(Locale.ROOT) + " at=" + at.getEpochSecond() + " task=" + task
                        + " cause=" + cause);
    }
}
