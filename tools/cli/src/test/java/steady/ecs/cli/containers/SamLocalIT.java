package steady.ecs.cli.containers;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.cli.Program;

/** The commands of the manual's page on {@code sam local}, with the real {@code sam}. It is the longest, so it starts first. */
@Order(1)
@NeedsPodman
class SamLocalIT {
    private static final Pattern ECS_PORT = Pattern.compile("Also at: +http://0\\.0\\.0\\.0:(\\d+) ");

    private static String socket;
    private static Program.Running service;

    /** Two runs of sam would each build its emulator's image under one name, so one invocation comes first. */
    @BeforeAll
    static void startPodmansService() throws Exception {
        socket = Podman.newSocket();
        service = Podman.service(socket);
        sam("9", "invoke", "ClusterFunction", "--event", "aws-ecs-cluster/events/sam-list.json")
                .run();
    }

    @AfterAll
    static void stopIt() {
        service.close();
    }

    private static Program sam(String ecsPort, String... arguments) throws Exception {
        Path settings = Files.createTempDirectory("sam");
        // This says that sam has just looked for a newer version of itself.
        Files.writeString(
                settings.resolve("metadata.json"),
                "{\"lastVersionCheck\": " + Instant.now().getEpochSecond() + "}");
        List<Object> command = new ArrayList<>(List.of(Program.pythonTool("sam", "sam"), "local"));
        command.addAll(List.of(arguments));
        command.addAll(List.of("--invoke-image", "localhost/lambda:java", "--skip-pull-image"));
        return Program.of(command.toArray())
                .in(Program.ROOT)
                .env("DOCKER_HOST", socket)
                .env("AWS_ENDPOINT_URL", "http://host.containers.internal:" + ecsPort)
                .env("SAM_CLI_TELEMETRY", 0)
                .env("__SAM_CLI_APP_DIR", settings);
    }

    @ParameterizedTest
    @CsvSource({"Cluster, cluster/demo", "Service, service/sample/demo"})
    void invokeCreatesAndReads(String type, String arn) throws Exception {
        try (Program.Running server = Program.steady("serve", "--port", "0", "--ecs-listen", "0.0.0.0:0")
                .start()) {
            String events = "aws-ecs-" + type.toLowerCase(Locale.ROOT) + "/events/";
            String port = server.await(ECS_PORT);

            assertThat(sam(port, "invoke", type + "Function", "--event", events + "sam-create.json")
                            .run()
                            .output())
                    .contains("\"status\": \"IN_PROGRESS\"", arn);
            assertThat(sam(port, "invoke", type + "Function", "--event", events + "sam-read.json")
                            .run()
                            .output())
                    .contains("\"status\": \"SUCCESS\"", arn);
        }
    }

    @Test
    void startLambdaTakesAServiceOfRealContainersThroughItsLifeCycle() throws Exception {
        try (Program.Running server = Program.steady(
                                "serve",
                                "--port",
                                "0",
                                "--ecs-listen",
                                "0.0.0.0:0",
                                "--containers",
                                "--engine",
                                "podman")
                        .start();
                Program.Running lambda = sam(
                                server.await(ECS_PORT), "start-lambda", "--port", "3002", "--warm-containers", "LAZY")
                        .start()) {
            String key = server.await(Pattern.compile("Access key: +(\\w+)\\n"));
            String label = server.await(Podman.LABEL);
            lambda.await(Pattern.compile("(Running on http://127.0.0.1:3002)"));
            assertThat(register(server.address(), "testing", "one")).contains("UnrecognizedClientException");
            assertThat(register(server.address(), key, "one")).contains("web:1");
            assertThat(register(server.address(), key, "two")).contains("web:2");

            invoke("CREATE", server, key);
            assertThat(pages(label)).containsExactly("one", "one");
            invoke("UPDATE", server, key);
            assertThat(pages(label)).containsExactly("two", "two");
            assertThat(invoke("READ", server, key)).contains("task-definition/web:2");
            invoke("DELETE", server, key);

            assertThat(Podman.running(label)).isEmpty();
            assertThat(server.output())
                    .contains("sample/demo: Port 8080 of web is at")
                    .doesNotContain("Steady::ECS::Service");
        }
    }

    private static String invoke(String action, Program.Running server, String key) throws Exception {
        String event = "events/cfn-" + action.toLowerCase(Locale.ROOT) + ".json";
        Program.Result result = Program.of(
                        Program.ROOT.resolve("scripts/cfn-local"),
                        "invoke",
                        "--endpoint",
                        "http://127.0.0.1:3002",
                        "resource",
                        action,
                        event,
                        "--aws-endpoint",
                        server.address(),
                        "--access-key",
                        key)
                .in(Program.ROOT.resolve("aws-ecs-service"))
                .env("HOME", Files.createTempDirectory("home"))
                .run();
        assertThat(result.output()).contains("\"status\": \"SUCCESS\"");
        return result.output();
    }

    private static List<String> pages(String label) throws Exception {
        List<String> pages = new ArrayList<>();
        for (String container : Podman.running(label)) {
            pages.add(Podman.get(Podman.run("port", container, "8080")));
        }
        return pages;
    }

    private static String register(URI ecs, String key, String page) throws Exception {
        String definition = """
                {"family": "web", "networkMode": "awsvpc", "cpu": "256", "memory": "512", "containerDefinitions": [
                  {"name": "web", "image": "%s", "portMappings": [{"containerPort": 8080}], "linuxParameters": {"initProcessEnabled": true},
                   "command": ["sh", "-c", "echo %s >/tmp/index.html; exec httpd -f -p 8080 -h /tmp"]}]}""".formatted(ContainerStack.IMAGE, page);
        HttpRequest request = HttpRequest.newBuilder(ecs)
                .header("Authorization", "AWS4-HMAC-SHA256 Credential=" + key + "/20270101/us-east-1/ecs/aws4_request")
                .header("X-Amz-Target", "AmazonEC2ContainerServiceV20141113.RegisterTaskDefinition")
                .header("Content-Type", "application/x-amz-json-1.1")
                .POST(HttpRequest.BodyPublishers.ofString(definition))
                .build();
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
