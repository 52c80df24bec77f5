package steady.ecs.provider.testing;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import steady.ecs.provider.Digests;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;

/**
 * A short text that changes whenever the handlers behave differently. It has a line for each new message. The digest on
 * that line covers every reply, delay, callback context, AWS request and log entry of the operation so far.
 */
public final class Transcript {
    /** About two simulated hours. The rollback of a drain that never ends would otherwise run for 36. */
    private static final int MOST_INVOCATIONS = 600;

    private static final int DIGEST_LENGTH = 8;

    private final Account account;
    private final ResourceDriver resource;
    private final StringBuilder text = new StringBuilder();

    public Transcript(Account account, ResourceDriver resource) {
        this.account = account;
        this.resource = resource;
    }

    /** Runs the operation and returns its last reply. */
    public Reply record(String title, Operation operation) {
        text.append("# ").append(title).append('\n');
        Instant began = account.now();
        String digest = "";
        Reply reply = null;
        for (int invocation = 1; invocation <= MOST_INVOCATIONS && !operation.isDone(); invocation++) {
            account.clearCalls();
            resource.log().clear();
            Reply before = reply;
            reply = operation.step();
            digest = Digests.of(digest + reply + account.calls() + handlerLog());
            boolean isLast = operation.isDone() || invocation == MOST_INVOCATIONS;
            if (isLast || before == null || !Objects.equals(before.message(), reply.message())) {
                addLine(Duration.between(began, account.now()), digest, reply);
            }
        }
        return reply;
    }

    /** The RPDK's own entries hold real times, so only the rows about tasks and skipped look-ups are kept. */
    private String handlerLog() {
        return resource.log().stream()
                .filter(entry -> entry.matches("(?s)(task |Going on|Skipping|Not checking).*"))
                .toList()
                .toString();
    }

    private void addLine(Duration time, String digest, Reply reply) {
        String outcome = reply.isInProgress() ? "" : Objects.toString(reply.errorCode(), "SUCCESS") + " ";
        String line = "%5d %s %s%s"
                .formatted(
                        time.toSeconds(),
                        digest.substring(0, DIGEST_LENGTH),
                        outcome,
                        Objects.toString(reply.message(), ""));
        text.append(line.stripTrailing()).append('\n');
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
