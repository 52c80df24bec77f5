package steady.ecs.cli.containers.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.cli.containers.agent.TaskContainers.CheckResult;
import steady.ecs.cli.containers.plan.TargetCheck;
import steady.ecs.cli.containers.plan.TaskPlan;

class TargetProbeTest {
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer server;

    @BeforeEach
    void answerWithTheStatusThatThePathNames() throws IOException {
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestHeaders().getFirst("Host") + exchange.getRequestURI());
            exchange.getResponseHeaders().add("Location", "/200");
            exchange.sendResponseHeaders(
                    Integer.parseInt(exchange.getRequestURI().getPath().substring(1)), -1);
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private static CheckResult send(
            TargetCheck.Protocol protocol, String path, String codes, int port, Duration timeout) {
        TargetCheck check = new TargetCheck(protocol, Optional.empty(), path, codes, timeout, null, Optional.empty());
        return TargetProbe.send(new TaskPlan.Target("web", 80, check), port, "192.0.2.7:80");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /200?deep=1 | 200         | ''
            /204        | 200,204     | ''
            /302        | 200-299,302 | ''
            /302        | 200-299     | Health checks failed with these codes: [302]
            /404        | 200         | Health checks failed with these codes: [404]
            """)
    void theMatcherJudgesTheFirstAnswer(String path, String codes, String reason) {
        CheckResult result =
                send(TargetCheck.Protocol.HTTP, path, codes, server.getAddress().getPort(), Duration.ofMinutes(1));

        assertThat(result.passed()).isEqualTo(reason.isEmpty());
        assertThat(result.reason()).isEqualTo(reason);
        assertThat(requests).containsExactly("192.0.2.7:80" + path);
    }

    @Test
    void anInterimAnswerIsPassedOver() throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            CompletableFuture<CheckResult> result = CompletableFuture.supplyAsync(
                    () -> send(TargetCheck.Protocol.HTTP, "/", "200", listener.getLocalPort(), Duration.ofMinutes(1)));
            try (Socket client = listener.accept()) {
                client.getOutputStream()
                        .write("HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\n\r\n"
                                .getBytes(StandardCharsets.UTF_8));

                assertThat(result.get().passed()).isTrue();
            }
        }
    }

    @Test
    void aSilentPortPassesATcpCheckAndTimesOutAnHttpOne() throws IOException {
        int port;
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            port = silent.getLocalPort();

            assertThat(send(TargetCheck.Protocol.TCP, "", "", port, Duration.ofMinutes(1))
                            .passed())
                    .isTrue();
            assertThat(send(TargetCheck.Protocol.HTTP, "/", "200", port, Duration.ofMillis(200))
                            .reason())
                    .isEqualTo("Request timed out");
        }
        assertThat(send(TargetCheck.Protocol.TCP, "", "", port, Duration.ofMinutes(1))
                        .summary())
                .contains("does not listen on 0.0.0.0:80");
    }
}
