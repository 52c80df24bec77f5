package steady.ecs.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.cloudformation.Provider;

/** The Invoke API with a stand-in for the handlers. */
class InvokeApiTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final byte[] CALL_BACK_IN_TEN = "{\"callbackDelaySeconds\":10}".getBytes(StandardCharsets.UTF_8);

    private final EmbeddedEcs ecs = EmbeddedEcs.start();
    private final Account account = ecs.newAccount();

    @AfterEach
    void close() {
        ecs.close();
    }

    @Test
    void invocationsRunOneAtATime() {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger mostAtOnce = new AtomicInteger();
        serve(payload -> {
            mostAtOnce.accumulateAndGet(running.incrementAndGet(), Math::max);
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
            running.decrementAndGet();
            return CALL_BACK_IN_TEN;
        });

        List<CompletableFuture<HttpResponse<String>>> replies =
                Stream.generate(() -> invoke("", "{}")).limit(6).toList();

        assertThat(replies).allMatch(reply -> reply.join().statusCode() == 200);
        assertThat(mostAtOnce).hasValue(1);
    }

    /** Each request is cut off in its headers or in its body. The time-out only ends a test that hangs. */
    @ParameterizedTest
    @ValueSource(strings = {"Content-Le", "Content-Length: 100\r\nExpect: 100-continue\r\n\r\n{"})
    @Timeout(30)
    void aHalfSentRequestDelaysNoOther(String ending) throws Exception {
        serve(payload -> CALL_BACK_IN_TEN);
        String start = "POST " + InvokeApi.PATH + "ClusterFunction/invocations HTTP/1.1\r\nHost: lambda\r\n";

        try (Socket stalled =
                new Socket(ecs.endpoint().getHost(), ecs.endpoint().getPort())) {
            stalled.getOutputStream().write((start + ending).getBytes(StandardCharsets.UTF_8));
            if (ending.endsWith("{")) {
                // "100 Continue" shows that the server has begun on this request.
                assertThat(stalled.getInputStream().read()).isEqualTo('H');
            }

            assertThat(invoke("", "{}").get().statusCode()).isEqualTo(200);
        }
    }

    @Test
    void theCallbackDelayPassesOnTheVirtualClock() {
        serve(payload -> CALL_BACK_IN_TEN);
        Instant before = account.now();

        assertThat(invoke("?Qualifier=1", "{}").join().body()).isEqualTo("{\"callbackDelaySeconds\":0}");
        assertThat(account.now()).isEqualTo(before.plusSeconds(10));
    }

    @Test
    void anExceptionIsAFunctionError() {
        serve(payload -> {
            throw new IllegalStateException("broken");
        });

        HttpResponse<String> response = invoke("", "{}").join();

        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(response.headers().firstValue("X-Amz-Function-Error")).hasValue("Unhandled");
        assertThat(response.body()).contains("broken");
    }

    @Test
    void refusesAPayloadOverSixMegabytes() {
        serve(payload -> CALL_BACK_IN_TEN);

        assertThat(invoke("", " ".repeat(6 * 1024 * 1024 + 1)).join().statusCode())
                .isEqualTo(413);
    }

    private void serve(Provider handlers) {
        ecs.mount(InvokeApi.PATH, new InvokeApi(kind -> handlers, account, line -> {}));
    }

    private CompletableFuture<HttpResponse<String>> invoke(String query, String payload) {
        HttpRequest request = HttpRequest.newBuilder(
                        ecs.endpoint().resolve(InvokeApi.PATH + "ClusterFunction/invocations" + query))
                .POST(HttpRequest.BodyPublishers.ofString(payload))
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString());
    }
}
