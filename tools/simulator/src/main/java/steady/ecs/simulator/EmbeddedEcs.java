package steady.ecs.simulator;

import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLContext;
import steady.ecs.simulator.wire.AwsEndpoint;
import steady.ecs.simulator.wire.LoopbackServer;
import steady.ecs.simulator.wire.Recipient;

/** ECS, and as much of ECR, CloudWatch and STS as a deployer needs, on loopback. Thread-safe. */
public final class EmbeddedEcs implements AutoCloseable {
    private final Map<String, Account> accounts = new ConcurrentHashMap<>();
    private final AtomicLong serial = new AtomicLong();
    private final LoopbackServer server;
    private final String scheme;
    private volatile Optional<Account> defaultAccount = Optional.empty();

    private EmbeddedEcs(ServerSocketFactory sockets, String scheme) {
        this.scheme = scheme;
        this.server = LoopbackServer.start(sockets, new AwsEndpoint(this::recipient));
    }

    /** Starts on a free port of 127.0.0.1. */
    public static EmbeddedEcs start() {
        return new EmbeddedEcs(ServerSocketFactory.getDefault(), "http");
    }

    public static EmbeddedEcs startHttps(SSLContext context) {
        return new EmbeddedEcs(context.getServerSocketFactory(), "https");
    }

    public URI endpoint() {
        return URI.create(scheme + "://127.0.0.1:" + server.port());
    }

    public Account newAccount() {
        return newAccount(0);
    }

    /** An empty account. The same seed and the same calls give the same ids, delays and faults. */
    public Account newAccount(long seed) {
        Account account = new Account(String.format(Locale.ROOT, "SIMULATED%011d", serial.incrementAndGet()), seed);
        accounts.put(account.accessKeyId(), account);
        return account;
    }

    public void remove(Account account) {
        accounts.remove(account.accessKeyId());
        defaultAccount = defaultAccount.filter(other -> other != account);
    }

    /** Sends calls signed with an unknown access key to this account. Without one they are refused. */
    public void setDefaultAccount(Account account) {
        defaultAccount = Optional.of(account);
    }

    @Override
    public void close() {
        server.close();
    }

    private Optional<Recipient> recipient(String accessKeyId) {
        return Optional.ofNullable(accounts.get(accessKeyId))
                .or(() -> defaultAccount)
                .map(Account::recipient);
    }
}
