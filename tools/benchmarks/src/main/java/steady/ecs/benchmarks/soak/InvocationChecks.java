package steady.ecs.benchmarks.soak;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.ResourceType;

/** Holds every invocation, second deliveries included, to the rules that all of them share. */
final class InvocationChecks {
    private static final int CONTEXT_LIMIT = 8 * 1024;

    private final Account account;
    private final List<String> secrets;
    private final SoakStatistics statistics;
    private final Trace trace;
    private final List<String> logged = new ArrayList<>();

    InvocationChecks(AccountFixture fixture, SoakStatistics statistics, Trace trace) {
        Credentials credentials = fixture.credentials();
        this.account = fixture.account();
        this.secrets = List.of(credentials.accessKeyId(), credentials.secretAccessKey(), credentials.sessionToken());
        this.statistics = statistics;
        this.trace = trace;
    }

    /** Kept until the invocation ends, since the handler would catch what is thrown here. */
    void log(String message) {
        logged.add(message);
        trace.log(message);
    }

    /**
     * An invocation is charged its real time and the whole of every hung call. The handlers' own cut-off goes by real
     * time, which a simulated hang does not take, and they get no credit for it.
     */
    byte[] invoke(ResourceType type, Action action, byte[] request) {
        Instant virtualStart = account.now();
        long realStart = System.nanoTime();
        byte[] bytes = type.provider().invoke(request);
        Duration time = Duration.between(virtualStart, account.now()).plusNanos(System.nanoTime() - realStart);
        statistics.noteInvocation(time);

        Reply reply = Reply.parse(bytes);
        trace.reply(
                reply, reply.model() != null && type.identifierOf(reply.model()).isPresent());
        Duration limit = Duration.ofSeconds(action == Action.READ || action == Action.LIST ? 30 : 60);
        Invariant.IN_TIME.require(time.compareTo(limit) < 0, () -> "an invocation took " + time.toSeconds() + " s");
        checkContext(reply);
        checkSecrets("a reply", new String(bytes, StandardCharsets.UTF_8));
        logged.forEach(message -> checkSecrets("the log", message));
        logged.clear();
        return bytes;
    }

    private void checkContext(Reply reply) {
        if (reply.context() != null) {
            int size = reply.context().toString().getBytes(StandardCharsets.UTF_8).length;
            statistics.noteContext(size);
            Invariant.SMALL_CONTEXT.require(size < CONTEXT_LIMIT, () -> "a context has " + size + " bytes");
        }
    }

    private void checkSecrets(String where, String text) {
        Invariant.NO_CREDENTIAL.require(secrets.stream().noneMatch(text::contains), () -> where + " has a credential");
    }
}
