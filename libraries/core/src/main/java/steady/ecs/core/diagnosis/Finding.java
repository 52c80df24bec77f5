package steady.ecs.core.diagnosis;

import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import lombok.With;
import steady.ecs.core.model.Text;

/**
 * One task's stop or one service event, with its cause. It is kept short, so that it can be stored between polls.
 *
 * @param quote ECS's own words, or the exit code
 * @param task empty for a service event
 */
public record Finding(@With Cause cause, String quote, Instant at, Optional<TaskRef> task) {
    private static final int QUOTE_HEAD = 160;
    private static final int QUOTE_TAIL = 300;
    private static final Pattern REQUEST_ID = Pattern.compile(" status code: \\d+, request id: [\\w-]+");
    private static final Pattern ECR_HOST = Pattern.compile("\\d{12}\\.dkr[.-]ecr");

    /** A task, with the container that failed and its image. Those two are null where they are unknown. */
    public record TaskRef(String id, String container, String image) {}

    public static Finding ofTask(Cause cause, String text, Instant at, TaskRef task) {
        return new Finding(cause, shorten(text), at, Optional.of(task));
    }

    public static Finding ofEvent(Cause cause, String text, Instant at) {
        return new Finding(cause, shorten(text), at, Optional.empty());
    }

    public boolean is(Cause.Kind kind) {
        return cause.kind() == kind;
    }

    /** Whether this is an image that ECR lacks. Replication may yet bring it, so it is no proof before the grace is over. */
    public boolean isMissingEcrImage() {
        String image = task.map(TaskRef::image).orElse(quote);
        return cause == Cause.IMAGE_NOT_FOUND && ECR_HOST.matcher(image).find();
    }

    /**
     * ECS wraps an error in several prefixes and names the missing thing last. So a long text loses its request id, and
     * then the words in its middle.
     */
    private static String shorten(String text) {
        int pointerToDocs = text.lastIndexOf(" For more information, see the ");
        String line = Text.clip(pointerToDocs < 0 ? text : text.substring(0, pointerToDocs), Integer.MAX_VALUE);
        if (line.length() > QUOTE_HEAD + QUOTE_TAIL) {
            line = REQUEST_ID.matcher(line).replaceFirst("");
        }
        if (line.length() > QUOTE_HEAD + QUOTE_TAIL) {
            line = Text.clip(line, QUOTE_HEAD).replaceFirst(" \\S{0,30}\\.{3}$", " ...")
                    + line.substring(line.length() - QUOTE_TAIL).replaceFirst("^\\S{1,30} ", " ");
        }
        return line.endsWith(".") ? line.substring(0, line.length() - 1) : line;
    }
}
