package steady.ecs.cli.rehearse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.rehearse.stack.EcsEmulator;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.simulator.support.Json;

/** Another emulator of ECS, such as moto. Calls carry dummy credentials, and waiting takes real time. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class RemoteEcs implements EcsEmulator {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** Emulators route by the credential scope and check no signature. */
    private static final String AUTHORIZATION =
            "AWS4-HMAC-SHA256 Credential=testing/20200101/us-east-1/ecs/aws4_request,"
                    + " SignedHeaders=host, Signature=0";

    @Getter(onMethod_ = @Override)
    private final URI endpoint;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();

    static RemoteEcs connect(URI endpoint) {
        if (endpoint.getHost() == null || !String.valueOf(endpoint.getScheme()).matches("https?")) {
            throw new BadInputException("--endpoint-url needs a URL such as http://127.0.0.1:5000");
        }
        RemoteEcs ecs = new RemoteEcs(endpoint);
        try {
            ecs.call("ListClusters", Json.object());
        } catch (CallFailedException e) {
            throw new BadInputException("No ECS answers at " + endpoint + ": " + e.getMessage(), e);
        }
        return ecs;
    }

    @Override
    public JsonNode call(String operation, JsonNode request) {
        HttpResponse<String> response = post(operation, request);
        try {
            JsonNode body = Json.MAPPER.readTree(response.body());
            if (response.statusCode() == 200) {
                return body;
            }
            String message = body.path("message").asText(body.path("Message").asText());
            throw new CallFailedException(body.path("__type").asText("HTTP " + response.statusCode()) + ": " + message);
        } catch (JsonProcessingException e) {
            throw new CallFailedException(
                    "the reply to " + operation + " (HTTP " + response.statusCode() + ") is not JSON", e);
        }
    }

    private HttpResponse<String> post(String operation, JsonNode body) {
        HttpRequest request = HttpRequest.newBuilder(endpoint)
                .timeout(TIMEOUT)
                .header("Content-Type", "application/x-amz-json-1.1")
                .header("X-Amz-Target", "AmazonEC2ContainerServiceV20141113." + operation)
                .header("Authorization", AUTHORIZATION)
                .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
                .build();
        try {
            return http.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new CallFailedException(e.getMessage() == null ? "the connection failed" : e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted during " + operation, e);
        }
    }

    @Override
    public int tasksOf(Collection<String> serviceArns) {
        Set<String> left = new HashSet<>();
        for (String arn : serviceArns) {
            String[] path = arn.split("/", -1);
            String cluster = path.length > 2 ? path[1] : "default";
            // A task that has been told to stop may still be running.
            for (String desiredStatus : List.of("RUNNING", "STOPPED")) {
                try {
                    addLiveTasks(cluster, "service:" + path[path.length - 1], desiredStatus, left);
                } catch (CallFailedException e) {
                    if (!e.getMessage().contains("ClusterNotFound")) {
                        throw new BadInputException("Cannot count the tasks at " + endpoint + ": " + e.getMessage(), e);
                    }
                }
            }
        }
        return left.size();
    }

    private void addLiveTasks(String cluster, String group, String desiredStatus, Set<String> into) {
        ObjectNode list = Json.object().put("cluster", cluster).put("desiredStatus", desiredStatus);
        JsonNode page;
        do {
            page = call("ListTasks", list);
            if (!page.path("taskArns").isEmpty()) {
                ObjectNode describe = Json.object().put("cluster", cluster);
                call("DescribeTasks", describe.set("tasks", page.get("taskArns")))
                        .path("tasks")
                        .valueStream()
                        .filter(task -> task.path("group").asText().equals(group))
                        .filter(task -> !task.path("lastStatus").asText().equals("STOPPED"))
                        .forEach(task -> into.add(task.path("taskArn").asText()));
            }
            list.set("nextToken", page.get("nextToken"));
        } while (page.hasNonNull("nextToken"));
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public void advance(Duration duration) {
        try {
            Thread.sleep(duration.toMillis() + 1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting", e);
        }
    }
}
