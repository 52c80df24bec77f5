package steady.ecs.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.anyString;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;
import static steady.ecs.cluster.ClusterFixture.cluster;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.props;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.LambdaLogger;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.properties.Json;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;

/** What the entry point logs and answers by itself, whichever handler runs. */
class EntryPointTest {
    @AutoClose
    private final ClusterFixture fixture = new ClusterFixture();

    private final EntryPoint entryPoint = new EntryPoint();
    private final Context context = mock(Context.class);
    private final List<String> log = new ArrayList<>();

    @BeforeEach
    void collectTheLog() {
        LambdaLogger logger = mock(LambdaLogger.class);
        doAnswer(call -> log.add(call.<String>getArgument(0).strip()))
                .when(logger)
                .log(anyString());
        when(context.getLogger()).thenReturn(logger);
    }

    @Test
    void onlyAnOperationsFirstInvocationLogsItsRollbackFlagAndFeatures() throws IOException {
        Request create = create();

        Reply first =
                invoke(create, json -> json.remove(List.of("rollback")).set("features", props("{expressMode: true}")));
        invoke(create.withProperties(first.model()).withCallbackContext(first.context()), json -> {});

        assertThat(log)
                .filteredOn(line -> line.contains("rollback flag"))
                .containsExactly("CREATE of Resource: rollback flag absent, features {expressMode=true}.");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRollbackFlagThatIsPresentIsLoggedWithItsValue(boolean flag) throws IOException {
        fixture.existing("");
        Request update = fixture.prod.prepared(Request.update(ResourceModel.TYPE_NAME, cluster(""), cluster("")));

        invoke(update, json -> json.put("rollback", flag));

        assertThat(log).contains("UPDATE of Resource: rollback flag " + flag + ", features absent.");
    }

    @Test
    void anUpdateLogsWhichPropertiesItWasGivenAndNoneOfTheirValues() throws IOException {
        fixture.existing("");
        Request update = Request.update(
                ResourceModel.TYPE_NAME,
                cluster("OnDelete: 'DRAIN'"),
                cluster("Tags: [{Key: 'team', Value: 'from-a-secret'}]"));

        invoke(fixture.prod.prepared(update), json -> {});

        assertThat(log)
                .contains("Properties: ClusterName, Tags. Previous: ClusterName, OnDelete. Differing: OnDelete, Tags.")
                .noneMatch(line -> line.contains("from-a-secret"));
    }

    @Test
    void theMemoryLimitIsLoggedOnce() throws IOException {
        when(context.getMemoryLimitInMB()).thenReturn(256);

        succeeded(invoke(list(), json -> {}));
        succeeded(invoke(list(), json -> {}));

        assertThat(log).filteredOn(line -> line.contains("256 MB")).hasSize(1);
    }

    @Test
    void aHostThatKnowsNoMemoryLimitStillGetsItsAnswer() throws IOException {
        when(context.getMemoryLimitInMB()).thenThrow(new UnsupportedOperationException());

        succeeded(invoke(list(), json -> {}));

        assertThat(log).noneMatch(line -> line.contains("MB"));
    }

    @Test
    void aWarmHandlerLogsAFailedMetricNoMoreOftenThanAColdOne() throws IOException {
        fixture.ecs.deny("cloudwatch:*");
        Request logged = list().withProviderLogging(Credentials.of(fixture.ecs.accessKeyId()), "steady-logs");
        List<Long> failures = new ArrayList<>();

        for (int invocation = 0; invocation < 2; invocation++) {
            log.clear();
            invoke(logged, json -> {});
            failures.add(log.stream()
                    .filter(line -> line.contains("publishing metrics"))
                    .count());
        }

        assertThat(failures.get(1)).isPositive().isEqualTo(failures.get(0));
    }

    @Test
    void missingCredentialsNameBothCauses() throws IOException {
        Reply reply = invoke(create(), json -> data(json).remove("callerCredentials"));

        assertThat(failed(reply, "InvalidCredentials")).contains("execution role", "shared", "service role");
        assertThat(reply.model()).isNull();
    }

    @Test
    void aCreateThatFailsBeforeItsHandlerRunsDoesNotClaimTheTemplatesName() throws IOException {
        Reply reply = invoke(create(), json -> data(json).putObject("providerCredentials"));

        failed(reply, "InternalFailure");
        assertThat(reply.model()).isNull();
    }

    @Test
    void aCallbackThatFailsBeforeItsHandlerRunsKeepsTheIdentifier() throws IOException {
        Request create = create();
        Reply first = invoke(create, json -> {});

        Reply reply = invoke(
                create.withProperties(first.model()).withCallbackContext(first.context()),
                json -> data(json).putObject("providerCredentials"));

        failed(reply, "InternalFailure");
        assertThat(reply.model().path("ClusterName").asText()).isEqualTo("prod");
    }

    @Test
    void aRequestThatIsNotJsonIsNotQuotedWithItsCredentials() throws IOException {
        String cutOff = "{\"requestData\": {\"callerCredentials\": {\"secretAccessKey\": \"wJalrXUtnFEMI\"";
        ByteArrayOutputStream reply = new ByteArrayOutputStream();

        entryPoint.handleRequest(new ByteArrayInputStream(cutOff.getBytes(UTF_8)), reply, context);

        assertThat(reply.toString(UTF_8) + log).contains("InternalFailure").doesNotContain("wJalrXUtnFEMI");
    }

    private Request create() {
        return fixture.prod.createRequest(cluster("CapacityProviders: ['pool-a']"));
    }

    private Request list() {
        return fixture.prod.prepared(Request.list(ResourceModel.TYPE_NAME));
    }

    private static ObjectNode data(ObjectNode request) {
        return request.withObjectProperty("requestData");
    }

    private Reply invoke(Request request, Consumer<ObjectNode> edit) throws IOException {
        ObjectNode json =
                (ObjectNode) Json.parse(new String(request.toBytes(), UTF_8)).orElseThrow();
        edit.accept(json);
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        entryPoint.handleRequest(new ByteArrayInputStream(json.toString().getBytes(UTF_8)), reply, context);
        return Reply.parse(reply.toByteArray());
    }
}
