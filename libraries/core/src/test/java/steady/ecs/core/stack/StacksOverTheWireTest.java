package steady.ecs.core.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.awscore.AwsRequest;
import software.amazon.awssdk.awscore.AwsResponse;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpResponse;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.Clients;
import steady.ecs.core.aws.RequestSigner;

/** The real SDK client, over replies in CloudFormation's wire format. */
class StacksOverTheWireTest {
    private static final String STACK = "arn:aws:cloudformation:us-east-1:123456789012:stack/shop/1";
    private static final String TOKEN = "IQoJb3JpZ2luX2Vj-not-a-real-token";

    private final Deque<HttpExecuteResponse> replies = new ArrayDeque<>();
    private final List<String> requests = new ArrayList<>();
    private final Stacks stacks = stacks(Duration.ofHours(1));

    @Test
    void readsAStatusThatTheSdkDoesNotKnow() {
        result("DescribeStacks", "<Stacks><member><StackStatus>NEW_IN_PROGRESS</StackStatus></member></Stacks>");

        assertThat(status()).isEqualTo("NEW_IN_PROGRESS");
        assertThat(requests).singleElement().asString().contains("Action=DescribeStacks", "StackName=" + STACK);
    }

    @Test
    void pagesThroughEvents() {
        result("DescribeStackEvents", """
                <StackEvents><member><LogicalResourceId>Web</LogicalResourceId>
                <ResourceStatus>CREATE_FAILED</ResourceStatus><Timestamp>2026-01-02T03:04:05.678Z</Timestamp>
                </member></StackEvents><NextToken>older</NextToken>""");
        result("DescribeStackEvents", "<StackEvents/><NextToken/>");

        List<StackResource> events = stacks.eventsBackTo(STACK, 5, event -> false);

        assertThat(events).singleElement().satisfies(event -> {
            assertThat(event.logicalId()).isEqualTo("Web");
            assertThat(event.status()).isEqualTo("CREATE_FAILED");
            assertThat(event.at()).isEqualTo(Instant.parse("2026-01-02T03:04:05.678Z"));
        });
        assertThat(requests).hasSize(2).last().asString().contains("NextToken=older");
    }

    @ParameterizedTest
    @CsvSource({
        "400, Throttling, true, false",
        "400, RequestLimitExceeded, true, false",
        "403, AccessDenied, false, true",
        "400, NotAuthorized, false, true",
        "400, ValidationError, false, false"
    })
    void knowsCloudFormationsErrorCodes(int status, String code, boolean throttled, boolean denied) {
        error(status, code, "Refused " + TOKEN);

        AwsError error = catchThrowableOfType(AwsError.class, this::status);

        assertThat(error).hasMessage("DescribeStacks failed (" + code + "): Refused [redacted]");
        assertThat(error.isThrottled()).isEqualTo(throttled);
        assertThat(error.isDenied()).isEqualTo(denied);
    }

    @Test
    void repeatsAServerFaultOnce() {
        error(500, "InternalFailure", "Try again");
        result("DescribeStacks", "<Stacks><member><StackStatus>CREATE_COMPLETE</StackStatus></member></Stacks>");

        assertThat(status()).isEqualTo("CREATE_COMPLETE");
    }

    @Test
    void aReplyMayLackTheStack() {
        result("DescribeStacks", "<Stacks/>");

        assertThat(stacks.describe(STACK)).isEmpty();
    }

    @Test
    void beginsNoCallOnceTheTimeIsUp() {
        AwsError error =
                catchThrowableOfType(AwsError.class, () -> stacks(Duration.ZERO).describe(STACK));

        assertThat(error.code()).isEqualTo(AwsError.OUT_OF_TIME);
        assertThat(requests).isEmpty();
    }

    private String status() {
        return stacks.describe(STACK).orElseThrow().stackStatusAsString();
    }

    private Stacks stacks(Duration budget) {
        RequestSigner unsigned = new RequestSigner() {
            @Override
            public <Q extends AwsRequest, R extends AwsResponse> R signAndSend(Q request, Function<Q, R> send) {
                return send.apply(request);
            }
        };
        Clients clients = new Clients(new CannedHttp());
        return new Stacks(new AwsCalls(unsigned, clients, "us-east-1", List.of(TOKEN), budget, line -> {}));
    }

    private void result(String action, String members) {
        reply(200, "<%1$sResponse><%1$sResult>%2$s</%1$sResult></%1$sResponse>".formatted(action, members));
    }

    private void error(int status, String code, String message) {
        String error = "<Error><Type>Sender</Type><Code>%s</Code><Message>%s</Message></Error>";
        reply(status, "<ErrorResponse>" + error.formatted(code, message) + "</ErrorResponse>");
    }

    private void reply(int status, String body) {
        replies.add(HttpExecuteResponse.builder()
                .response(SdkHttpResponse.builder().statusCode(status).build())
                .responseBody(AbortableInputStream.create(new ByteArrayInputStream(body.getBytes(UTF_8))))
                .build());
    }

    private final class CannedHttp implements SdkHttpClient {
        @Override
        public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
            return new ExecutableHttpRequest() {
                @Override
                public HttpExecuteResponse call() throws IOException {
                    byte[] form = request.contentStreamProvider()
                            .orElseThrow()
                            .newStream()
                            .readAllBytes();
                    requests.add(URLDecoder.decode(new String(form, UTF_8), UTF_8));
                    return replies.remove();
                }

                @Override
                public void abort() {}
            };
        }

        @Override
        public void close() {}
    }
}
