package steady.ecs.simulator;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.impl.bootstrap.HttpServer;
import org.apache.hc.core5.http.io.HttpRequestHandler;
import org.apache.hc.core5.io.CloseMode;
import steady.ecs.simulator.wire.AwsEndpoint;
import steady.ecs.simulator.wire.CallHandler;
import steady.ecs.simulator.wire.HttpServers;

/**
 * ECS, and as much of the services around it as a deployer needs, on loopback by default.
 * Thread-safe. Until it is closed, its listening thread keeps the JVM alive.
 */
public final class EmbeddedEcs implements AutoCloseable {
    private final Map<String, Account> accounts = new ConcurrentHashMap<>();
    private final AtomicLong serial = new AtomicLong();
    private final AwsEndpoint aws = new AwsEndpoint(this::callHandler);
    private final Map<String, HttpRequestHandler> mounts = new ConcurrentHashMap<>();
    private final HttpServer server;
    private final List<HttpServer> otherServers = new CopyOnWriteArrayList<>();
    private final String scheme;
    private volatile Optional<Account> defaultAccount = Optional.empty();

    private EmbeddedEcs(ServerSocketFactory sockets, String scheme, int port) throws IOException {
        this.scheme = scheme;
        this.server = HttpServers.start(
                sockets,
                new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port),
                (request, context) -> handlerFor(request));
    }

    /** Starts on a free port of 127.0.0.1. */
    public static EmbeddedEcs start() {
        return onFreePort(ServerSocketFactory.getDefault(), "http");
    }

    /** Starts on this port of 127.0.0.1, or on a free one if it is 0. */
    public static EmbeddedEcs start(int port) throws IOException {
        return new EmbeddedEcs(ServerSocketFactory.getDefault(), "http", port);
    }

    public static EmbeddedEcs startHttps(SSLContext context) {
        return onFreePort(context.getServerSocketFactory(), "https");
    }

    public URI endpoint() {
        return URI.create(scheme + "://" + HttpServers.LOOPBACK + ":" + server.getLocalPort());
    }

    /** Serves another API at the same address. Each connection calls the handler on a thread of its own. */
    public void mount(String pathPrefix, HttpRequestHandler handler) {
        mounts.put(pathPrefix, handler);
    }

    /** Serves AWS's APIs, and nothing that is mounted, at another address too. Returns the port that it took. */
    public int alsoListenOn(InetSocketAddress address) throws IOException {
        HttpServer other = HttpServers.start(ServerSocketFactory.getDefault(), address, (request, context) -> aws);
        otherServers.add(other);
        return other.getLocalPort();
    }

    public Account newAccount() {
        return newAccount(0);
    }

    /** An empty account. The same seed and the same calls give the same ids, delays and faults. */
    public Account newAccount(long seed) {
        return add(new Account(String.format(Locale.ROOT, "SIMULATED%011d", serial.incrementAndGet()), seed));
    }

    /** An empty account whose access key cannot be guessed, for one that starts containers on this machine. */
    public Account newPrivateAccount() {
        return add(new Account("SIMULATED" + UUID.randomUUID().toString().replace("-", ""), 0));
    }

    private Account add(Account account) {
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
        server.close(CloseMode.IMMEDIATE);
        otherServers.forEach(other -> other.close(CloseMode.IMMEDIATE));
    }

    private static EmbeddedEcs onFreePort(ServerSocketFactory sockets, String scheme) {
        try {
            return new EmbeddedEcs(sockets, scheme, 0);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot listen on " + HttpServers.LOOPBACK, e);
        }
    }

    private HttpRequestHandler handlerFor(HttpRequest request) {
        Optional<String> prefix =
                mounts.keySet().stream().filter(request.getPath()::startsWith).findFirst();
        return prefix.map(mounts::get).orElse(aws);
    }

    private Optional<CallHandler> callHandler(String accessKeyId) {
        return Optional.ofNullable(accounts.get(accessKeyId))
                .or(() -> defaultAccount)
                .map(Account::callHandler);
    }
}
