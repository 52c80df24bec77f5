package steady.ecs.service.gate;

import java.time.Instant;
import steady.ecs.provider.handler.Text;

/**
 * One piece of evidence, small enough to keep in the callback context.
 *
 * @param quote ECS's own words, or the exit code
 * @param taskId the task concerned, or null for a service event; likewise the container and its image
 */
public record Finding(String causeName, String quote, Instant at, String taskId, String container, String image) {
    private static final int HEAD = 160;
    private static final int TAIL = 300;
    private static final int IMAGE_LIMIT = 250;

    static Finding of(Cause cause, String text, Instant at, String taskId, String container, String image) {
        return new Finding(
                cause.name(),
                shorten(text),
                at,
                taskId,
                container,
                image == null ? null : Text.clip(image, IMAGE_LIMIT));
    }

    static Finding ofEvent(Cause cause, String text, Instant at) {
        return of(cause, text, at, null, null, null);
    }

    public Cause cause() {
        return Cause.named(causeName);
    }

    /** ECS wraps an error in layers and names the missing thing last, so a long text loses its middle. */
    private static String shorten(String text) {
        int pointer = text.lastIndexOf(" For more information, see the ");
        String line = Text.clip(pointer < 0 ? text : text.substring(0, pointer), Integer.MAX_VALUE);
        if (line.length() > HEAD + TAIL) {
            line = Text.clip(line, HEAD) + line.substring(line.length() - TAIL);
        }
        return line.endsWith(".") ? line.substring(0, line.length() - 1) : line;
    }
}
