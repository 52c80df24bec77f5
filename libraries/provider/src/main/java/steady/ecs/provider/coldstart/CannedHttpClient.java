package steady.ecs.provider.coldstart;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpResponse;

/** Answers every request from memory, so that a warm-up can run the SDK without a network. */
@RequiredArgsConstructor
public final class CannedHttpClient implements SdkHttpClient, ExecutableHttpRequest {
    private final String body;
    private final Runnable beforeReply;

    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        return this;
    }

    @Override
    public HttpExecuteResponse call() {
        beforeReply.run();
        return HttpExecuteResponse.builder()
                .response(SdkHttpResponse.builder()
                        .statusCode(200)
                        .putHeader("Date", "Thu, 01 Jan 2026 00:00:00 GMT")
                        .build())
                .responseBody(
                        AbortableInputStream.create(new ByteArrayInputStream(body.getBytes(StandardCharsets.UTF_8))))
                .build();
    }

    @Override
    public void abort() {}

    @Override
    public void close() {}
}
