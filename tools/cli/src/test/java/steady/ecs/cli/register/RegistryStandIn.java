package steady.ecs.cli.register;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Just enough of CloudFormation and S3, on loopback, for {@code cfn submit}. It records CloudFormation's calls. */
final class RegistryStandIn implements AutoCloseable {
    private final HttpServer server;
    private final List<Map<String, String>> calls = new CopyOnWriteArrayList<>();
    private volatile String denied = "";

    RegistryStandIn() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::cloudFormation);
        server.createContext("/bucket/", RegistryStandIn::s3);
        server.start();
    }

    URI endpoint() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    void deny(String action) {
        denied = action;
    }

    /** Each call's parameters, and its Authorization header. */
    List<Map<String, String>> calls() {
        return calls;
    }

    List<Map<String, String>> calls(String action) {
        return calls.stream().filter(call -> call.get("Action").equals(action)).toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void cloudFormation(HttpExchange exchange) throws IOException {
        Map<String, String> call = new HashMap<>();
        String form = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
        Arrays.stream(form.split("&"))
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> call.put(pair[0], URLDecoder.decode(pair[1], StandardCharsets.UTF_8)));
        call.put("Authorization", exchange.getRequestHeaders().getFirst("Authorization"));
        calls.add(call);
        String action = call.get("Action");
        if (action.equals(denied)) {
            String error = xml("Code", "AccessDenied") + xml("Message", "not authorized to perform " + action);
            respond(exchange, 403, xml("ErrorResponse", xml("Error", error)));
        } else {
            respond(exchange, 200, xml(action + "Response", xml(action + "Result", result(action, call))));
        }
    }

    private static String result(String action, Map<String, String> call) {
        return switch (action) {
            case "CreateStack" -> xml("StackId", call.get("StackName"));
            case "DescribeStacks" -> xml("Stacks", xml("member", stack(call.get("StackName"))));
            case "RegisterType" -> xml("RegistrationToken", call.get("TypeName").replace("::", "-"));
            case "DescribeTypeRegistration" ->
                xml("ProgressStatus", "COMPLETE") + xml("TypeVersionArn", call.get("RegistrationToken") + "/00000002");
            default -> "";
        };
    }

    private static String stack(String name) {
        String outputs = output("CloudFormationManagedUploadBucketName", "bucket")
                + output("LogAndMetricsDeliveryRoleArn", "arn:aws:iam::123456789012:role/logs")
                + output("ExecutionRoleArn", "arn:aws:iam::123456789012:role/" + name);
        return xml("StackStatus", "CREATE_COMPLETE") + xml("Outputs", outputs);
    }

    private static String output(String key, String value) {
        return xml("member", xml("OutputKey", key) + xml("OutputValue", value));
    }

    private static void s3(HttpExchange exchange) throws IOException {
        exchange.getRequestBody().readAllBytes();
        exchange.getResponseHeaders().set("ETag", "\"part\"");
        respond(exchange, 200, xml("Result", xml("UploadId", "upload")));
    }

    private static String xml(String element, String content) {
        return "<" + element + ">" + content + "</" + element + ">";
    }

    private static void respond(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(status, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }
}
