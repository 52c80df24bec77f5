package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.scenario.ApiFaults.Kind;

/** What a client sees of the server on a plain socket. */
class ConnectionTest {
    private static final Pattern LENGTH = Pattern.compile("Content-Length: (\\d+)");
    private static final String EMPTY_BODY = "Content-Length: 2\r\n\r\n{}";

    private final EmbeddedEcs server = EmbeddedEcs.start();
    private final Account account = server.newAccount();
    private Socket socket;

    @BeforeEach
    void connect() throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), server.endpoint().getPort());
        socket.setSoTimeout(30_000);
    }

    @AfterEach
    void close() throws IOException {
        socket.close();
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Host: host.containers.internal:3001\r\n", "Host: ecs.example\r\n", ""})
    void servesAnyHostHeader(String host) throws IOException {
        send("ListClusters", host + EMPTY_BODY);

        assertThat(reply()).startsWith("HTTP/1.1 200").endsWith("{\"clusterArns\":[]}");
    }

    @Test
    void theOnlyDateIsTheVirtualClocks() throws IOException {
        send("ListClusters", EMPTY_BODY);

        assertThat(reply()).containsOnlyOnce("Date:").contains("Date: Tue, 01 Dec 2026 09:00:00 GMT\r\n");
    }

    @Test
    void keepsTheConnectionAfterAnError() throws IOException {
        send("DeleteCluster", EMPTY_BODY);
        assertThat(reply()).startsWith("HTTP/1.1 400").doesNotContain("Connection: close");

        send("ListClusters", EMPTY_BODY);
        assertThat(reply()).startsWith("HTTP/1.1 200");
    }

    @Test
    void readsAChunkedBodyAfterContinue() throws IOException {
        send("ListClusters", "Expect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n");
        assertThat(reply()).startsWith("HTTP/1.1 100");

        write("1\r\n{\r\n1\r\n}\r\n0\r\n\r\n");
        assertThat(reply()).startsWith("HTTP/1.1 200");
    }

    @Test
    void aReplyLargerThanTheBufferArrivesWhole() throws IOException {
        String body = "x".repeat(40_000);
        server.mount("/large", (request, response, context) -> response.setEntity(new StringEntity(body)));

        write("GET /large HTTP/1.1\r\n\r\n");

        assertThat(reply()).endsWith("\r\n\r\n" + body);
    }

    /** A reset would make the read throw, and the SDK would word its error differently. */
    @ParameterizedTest
    @EnumSource(names = {"DROPPED_CONNECTION", "LOST_REPLY", "HUNG_CALL"})
    void closesWithoutAReplyOrAReset(Kind fault) throws IOException {
        account.injectNext("CreateCluster", 1, fault);
        send("CreateCluster", EMPTY_BODY);

        assertThat(socket.getInputStream().readAllBytes()).isEmpty();
    }

    @Test
    void aHeldSocketIsSilentUntilTheClientGivesUp() throws IOException {
        holdTheSocket();

        socket.shutdownOutput();
        assertThat(socket.getInputStream().readAllBytes()).isEmpty();
    }

    @Test
    void closingTheServerEndsAHeldSocketAndFreesThePort() throws IOException, InterruptedException {
        int port = server.endpoint().getPort();
        assertThatThrownBy(() -> EmbeddedEcs.start(port)).isInstanceOf(BindException.class);
        holdTheSocket();

        server.close();
        assertThat(socket.getInputStream().readAllBytes()).isEmpty();
        socket.close();
        assertThat(becomesFree(port)).isTrue();
    }

    /** The kernel keeps a closed socket's port until the thread that was accepting on it has woken. */
    private static boolean becomesFree(int port) throws IOException, InterruptedException {
        for (int attempt = 0; attempt < 300; attempt++) {
            try {
                EmbeddedEcs.start(port).close();
                return true;
            } catch (BindException e) {
                Thread.sleep(100);
            }
        }
        return false;
    }

    private void holdTheSocket() throws IOException {
        send("ListClusters", EMPTY_BODY);
        reply();
        account.injectNext("ListClusters", 1, Kind.HELD_SOCKET);
        send("ListClusters", EMPTY_BODY);
        socket.setSoTimeout(200);
        assertThatThrownBy(socket.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
        socket.setSoTimeout(30_000);
    }

    private void send(String operation, String rest) throws IOException {
        write("POST / HTTP/1.1\r\nX-Amz-Target: Ecs." + operation + "\r\nAuthorization: Credential="
                + account.accessKeyId() + "/20261201/us-east-1/ecs/aws4_request\r\n" + rest);
    }

    private void write(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(StandardCharsets.US_ASCII));
    }

    private String reply() throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = socket.getInputStream().read();
            assertThat(next).as("the byte after: %s", head).isNotNegative();
            head.append((char) next);
        }
        Matcher length = LENGTH.matcher(head);
        byte[] body = socket.getInputStream().readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
        return head + new String(body, StandardCharsets.UTF_8);
    }
}
