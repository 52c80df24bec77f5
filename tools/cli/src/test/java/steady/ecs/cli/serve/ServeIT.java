package steady.ecs.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Request;

class ServeIT {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static Served served;

    @BeforeAll
    static void serve() throws Exception {
        served = new Served();
    }

    @AfterAll
    static void stop() {
        served.close();
    }

    @Test
    void cfnInvokeCreatesAndDeletesAServiceWithoutWaiting() throws Exception {
        assertCfnInvokes(ResourceKind.SERVICE, "CREATE", "DELETE");
    }

    @Tag("thorough")
    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void cfnInvokeRunsTheSampleRequestsWithoutWaiting(ResourceKind kind) throws Exception {
        assertCfnInvokes(kind, "CREATE", "READ", "UPDATE", "LIST", "DELETE");
    }

    private static void assertCfnInvokes(ResourceKind kind, String... actions) throws Exception {
        for (String action : actions) {
            String file = "events/cfn-" + action.toLowerCase() + ".json";

            String output = served.cfn(kind, "invoke", "--endpoint", served.endpoint(), "resource", action, file)
                    .output();

            assertThat(output).contains("\"status\": \"SUCCESS\"").doesNotContainPattern("DelaySeconds\": [1-9]");
        }
        assertThat(served.output()).contains(kind.typeName() + " DELETE SUCCESS");
    }

    @Test
    void theSampleEventsForSamAreWholeInvocations() throws Exception {
        try (Served fresh = new Served()) {
            for (ResourceKind kind : List.of(ResourceKind.CLUSTER, ResourceKind.SERVICE)) {
                assertThat(event(fresh, kind, "create").path("status").asText()).isEqualTo("IN_PROGRESS");
                assertThat(event(fresh, kind, "read").path("status").asText()).isEqualTo("SUCCESS");
                assertThat(event(fresh, kind, "list").path("resourceModels").toString())
                        .contains("demo");
                assertThat(event(fresh, kind, "delete").path("status").asText()).isIn("IN_PROGRESS", "SUCCESS");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void cfnsDefaultFunctionIsRoutedByTypeName(ResourceKind kind) throws Exception {
        String request = new String(Request.list(kind.typeName()).toBytes(), StandardCharsets.UTF_8);

        assertThat(invoke(served, "TypeFunction", request).statusCode()).isEqualTo(200);
        assertThat(served.output()).contains(kind.typeName() + " LIST SUCCESS");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Nothing | {} | 404 | Function not found: Nothing",
                "TypeFunction | {} | 404 | ClusterFunction or ServiceFunction",
                "ClusterFunction | {\"sessionToken\": hunter2 | 400 | not JSON",
                "ClusterFunction | [] | 400 | not a JSON object",
                "ClusterFunction | '' | 400 | not a JSON object"
            })
    void refusesBadInvocationsAsLambdaDoes(String function, String payload, int status, String message)
            throws Exception {
        HttpResponse<String> response = invoke(served, function, payload);

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.headers().firstValue("X-Amzn-ErrorType")).isPresent();
        assertThat(response.body()).contains(message).doesNotContain("hunter2");
    }

    @Test
    void theUsersAwsSettingsTakeNoEffect(@TempDir Path folder) throws Exception {
        try (EmbeddedEcs decoy = EmbeddedEcs.start()) {
            Account users = decoy.newAccount();
            decoy.setDefaultAccount(users);
            Path config = Files.writeString(
                    folder.resolve("config"), "[profile work]\nendpoint_url = " + decoy.endpoint() + "\n");
            Map<String, Object> environment = new HashMap<>(
                    Map.of("AWS_CONFIG_FILE", config, "AWS_PROFILE", "work", "AWS_USE_FIPS_ENDPOINT", "true"));
            for (String service : List.of("", "_ECS", "_CLOUDWATCH", "_CLOUDWATCH_LOGS")) {
                environment.put("AWS_ENDPOINT_URL" + service, decoy.endpoint());
            }
            Request list =
                    Request.list(ResourceKind.CLUSTER.typeName()).withProviderLogging(Credentials.of("key"), "logs");

            try (Served fresh = new Served(environment)) {
                String reply = invoke(fresh, "TypeFunction", new String(list.toBytes(), StandardCharsets.UTF_8))
                        .body();

                assertThat(reply).contains("SUCCESS");
                assertThat(users.calls()).isEmpty();
            }
        }
    }

    @Test
    void saysWhenThePortIsTaken() throws Exception {
        Program.Result result =
                Program.steady("serve", "--port", served.endpoint().getPort()).run();

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.output()).contains("Choose another with --port").hasLineCount(1);
    }

    @Test
    void theSecondAddressServesEcsAndNotTheHandlers() throws Exception {
        try (Program.Running server = Program.steady("serve", "--port", "0", "--ecs-listen", "127.0.0.1:0")
                .start()) {
            URI second = URI.create(server.await(Pattern.compile("Also at: +(\\S+)\\n")));
            HttpRequest list = HttpRequest.newBuilder(second)
                    .header("Authorization", "AWS4-HMAC-SHA256 Credential=any/20270101/us-east-1/ecs/aws4_request")
                    .header("X-Amz-Target", "AmazonEC2ContainerServiceV20141113.ListClusters")
                    .header("Content-Type", "application/x-amz-json-1.1")
                    .POST(HttpRequest.BodyPublishers.ofString("{}"))
                    .build();
            HttpRequest invocation = HttpRequest.newBuilder(
                            second.resolve(InvokeApi.PATH + "ClusterFunction/invocations"))
                    .POST(HttpRequest.BodyPublishers.ofString("{}"))
                    .build();

            assertThat(second).isNotEqualTo(server.address());
            assertThat(HTTP.send(list, HttpResponse.BodyHandlers.ofString()).body())
                    .contains("clusterArns");
            assertThat(HTTP.send(invocation, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("MissingAuthenticationToken");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"4566", ":4566", "127.0.0.1", "127.0.0.1:65536", "example.com:4566", "127.0.0.0/8:4566"})
    void refusesASecondAddressThatIsNone(String address) throws Exception {
        Program.Result result =
                Program.steady("serve", "--port", "0", "--ecs-listen", address).run();

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.output())
                .contains("--ecs-listen takes an IP address and a port")
                .hasLineCount(1);
    }

    @Test
    void refusesATempFolderThatIsNotItsOwn(@TempDir Path shared) throws Exception {
        Path canary = Files.createFile(shared.resolve("canary"));

        Program.Result result =
                Program.steadyWithTempFolder(shared, "serve", "--port", "0").run();

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.output()).contains("shared temp folder");
        assertThat(canary).exists();
    }

    private static JsonNode event(Served server, ResourceKind kind, String action) throws Exception {
        Path file = Installation.locate().project(kind).resolve("events/sam-" + action + ".json");
        return JSON.readTree(
                invoke(server, kind.functionName(), Files.readString(file)).body());
    }

    private static HttpResponse<String> invoke(Served server, String function, String payload) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(
                        server.endpoint().resolve(InvokeApi.PATH + function + "/invocations"))
                .POST(HttpRequest.BodyPublishers.ofString(payload))
                .build();
        return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    }
}
