package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import steady.ecs.core.model.Text;
import steady.ecs.core.model.Times;

/**
 * How long the grace lasts because the stack was making something else, which failed tasks may have needed.
 *
 * @param end null if the grace has not been extended
 * @param beingMade the resource that was still in progress when the stack was last read, or null
 */
public record GraceExtension(Instant end, String beingMade) {
    public static final GraceExtension NONE = new GraceExtension(null, null);

    /** Bounds what is stored. */
    private static final int NAME_LIMIT = 80;

    /**
     * Adds a read of the stack. The extension is capped, because that resource may itself be waiting for the service.
     *
     * @param failingSince when the first failed task was launched, or launches were first blocked
     */
    GraceExtension after(StackActivity stack, Instant failingSince, Duration cap, Instant now) {
        Instant busyUntil = stack.beingMade().isPresent() ? now : stack.lastMadeAt();
        Instant wanted = Times.isAfter(busyUntil, failingSince)
                ? Times.earliest(busyUntil.plus(StackActivity.SETTLING_TIME), failingSince.plus(cap))
                : null;
        return new GraceExtension(
                Times.latest(end, wanted),
                stack.beingMade().map(name -> Text.clip(name, NAME_LIMIT)).orElse(null));
    }

    /** Whether something that began at this time came too early to show that the fault has outlasted the extension. */
    boolean excuses(Instant time) {
        return end != null && !time.isAfter(end);
    }

    /** The end, once the stack has finished. ECS may then back off for a long time before it tries another task. */
    Instant endOfFinishedWork() {
        return beingMade == null ? end : null;
    }
}
