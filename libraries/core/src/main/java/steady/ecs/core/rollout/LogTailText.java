package steady.ecs.core.rollout;

import java.util.ArrayDeque;
import java.util.Deque;
import steady.ecs.core.diagnosis.Diagnosis;
import steady.ecs.core.model.Text;

/** The part of {@link VerdictText} that fits the end of a container's log into the room that a message leaves. */
final class LogTailText {
    private static final String LEAD = " Log: ";
    private static final String SEPARATOR = " | ";
    private static final int LEAST_ROOM = 20;

    static boolean fitsAfter(String message) {
        return roomAfter(message) >= LEAST_ROOM;
    }

    static String after(String message, Diagnosis.LogTail tail) {
        if (!fitsAfter(message)) {
            // The log has given the message a longer fix.
            return "";
        }
        if (tail.errorCode().isPresent()) {
            return " The log could not be read (" + tail.errorCode().get() + ").";
        }
        // A crash is usually explained in the last lines, so the first ones are dropped.
        Deque<String> kept = new ArrayDeque<>();
        int room = roomAfter(message);
        for (int i = tail.lines().size() - 1; i >= 0 && room >= LEAST_ROOM; i--) {
            kept.addFirst(Text.clip(tail.lines().get(i), room));
            room -= kept.getFirst().length() + SEPARATOR.length();
        }
        return tail.lines().isEmpty() ? " The log is empty." : LEAD + String.join(SEPARATOR, kept);
    }

    private static int roomAfter(String message) {
        return Text.MESSAGE_LIMIT - message.length() - LEAD.length();
    }
}
