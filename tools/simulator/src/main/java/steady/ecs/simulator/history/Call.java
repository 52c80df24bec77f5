package steady.ecs.simulator.history;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.regex.Pattern;

/**
 * A call that an account received over HTTP.
 *
 * @param service the IAM prefix, such as ecs or logs
 * @param outcome {@link #OK}, an error code, or what became of the connection
 */
public record Call(String service, String operation, JsonNode request, Instant time, String outcome) {
    public static final String OK = "OK";
    /** The connection closed before the call took effect. */
    public static final String DROPPED = "ConnectionDropped";
    /** The call took effect, but no reply was sent. */
    public static final String REPLY_LOST = "ReplyLost";
    /** The call got no answer and had no effect. */
    public static final String HUNG = "Hung";

    private static final Pattern READ = Pattern.compile("Describe|List|Get|BatchGet");

    /** The IAM action, such as {@code ecs:DescribeServices}. */
    public String action() {
        return service + ":" + operation;
    }

    public boolean isWrite() {
        return isWrite(operation);
    }

    public static boolean isWrite(String operation) {
        return !READ.matcher(operation).lookingAt();
    }

    public boolean tookEffect() {
        return outcome.equals(OK) || outcome.equals(REPLY_LOST);
    }
}
