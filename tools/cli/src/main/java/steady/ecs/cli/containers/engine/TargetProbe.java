package steady.ecs.cli.containers.engine;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.GeneralSecurityException;
import java.util.List;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.ssl.SSLContexts;
import steady.ecs.cli.containers.agent.TaskContainers.CheckResult;
import steady.ecs.cli.containers.plan.TargetCheck;
import steady.ecs.cli.containers.plan.TaskPlan;

/** Sends a load balancer's health check to a port on loopback. */
final class TargetProbe {
    static final String FAILED = "Health checks failed";
    private static final Http1Config LIMITS = Http1Config.custom()
            .setMaxLineLength(32 * 1024)
            .setMaxHeaderCount(500)
            .build();

    /**
     * @param published the port on loopback that leads to the target
     * @param host what a load balancer would send as the {@code Host}: the task's address and port
     */
    static CheckResult send(TaskPlan.Target target, int published, String host) {
        TargetCheck check = target.check();
        boolean isTcp = check.protocol() == TargetCheck.Protocol.TCP;
        String request = (isTcp ? "a connection" : "GET " + check.path()) + " to port " + target.port();
        int timeout = (int) check.timeout().toMillis();
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(
                    new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), published), timeout);
            socket.setSoTimeout(timeout);
            int status = isTcp ? 0 : statusOf(check, socket, host);
            return isTcp || check.accepts(status)
                    ? new CheckResult(true, "", "", List.of())
                    : failed(
                            request + " got " + status + ", and the matcher is " + check.codes(),
                            FAILED + " with these codes: [" + status + "]");
        } catch (SocketTimeoutException e) {
            return failed(request + " got no answer in " + check.timeout().toSeconds() + " s", "Request timed out");
        } catch (IOException | HttpException e) {
            return failed(
                    request + " got no answer (" + e.getMessage()
                            + "). The server is not ready, or does not listen on 0.0.0.0:" + target.port(),
                    FAILED);
        }
    }

    private static int statusOf(TargetCheck check, Socket socket, String host) throws IOException, HttpException {
        ClassicHttpRequest request =
                new BasicClassicHttpRequest("GET", null, null, check.path().replaceFirst("^/*", "/"));
        request.addHeader("Host", host);
        request.addHeader("Connection", "close");
        request.addHeader("User-Agent", "ELB-HealthChecker/2.0");
        try (DefaultBHttpClientConnection connection = new DefaultBHttpClientConnection(LIMITS)) {
            connection.bind(check.protocol() == TargetCheck.Protocol.HTTPS ? withTls(socket) : socket);
            connection.sendRequestHeader(request);
            connection.flush();
            ClassicHttpResponse response = connection.receiveResponseHeader();
            // An interim answer, such as 103 Early Hints, comes before the real one.
            while (response != null && response.getCode() < HttpStatus.SC_SUCCESS) {
                response = connection.receiveResponseHeader();
            }
            if (response == null) {
                throw new IOException("the connection was closed");
            }
            return response.getCode();
        }
    }

    /** A load balancer does not verify its targets' certificates. */
    private static Socket withTls(Socket socket) throws IOException {
        try {
            return SSLContexts.custom()
                    .loadTrustMaterial((chain, type) -> true)
                    .build()
                    .getSocketFactory()
                    .createSocket(socket, "127.0.0.1", socket.getPort(), true);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Java has no TLS", e);
        }
    }

    static CheckResult failed(String summary, String reason) {
        return new CheckResult(false, summary, reason, List.of());
    }
}
