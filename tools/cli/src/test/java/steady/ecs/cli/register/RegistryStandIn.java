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
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.apache.commons.text.StringEscapeUtils;

/** Just enough of CloudFormation and S3, on loopback, for {@code register} and {@code cfn submit}. It records the calls. */
final class RegistryStandIn implements AutoCloseable {
    private static final String TYPES = "arn:aws:cloudformation:us-east-1:123456789012:type/resource/";
    private static final int PAGE = 10;

    private static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;
        private final String code;

        Refusal(String code, String message) {
            super(message);
            this.code = code;
        }
    }

    private final HttpServer server;
    private final List<Map<String, String>> calls = new CopyOnWriteArrayList<>();
    private final Map<String, String> templatesByStack = new ConcurrentHashMap<>();
    private final Map<String, TreeMap<String, String>> rolesByTypeAndVersion = new ConcurrentHashMap<>();
    private final Map<String, String> defaults = new ConcurrentHashMap<>();
    private volatile String denied = "";

    RegistryStandIn() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::cloudFormation);
        server.createContext("/bucket/", RegistryStandIn::s3);
        server.start();
    }

    static String roleOf(String stack) {
        return "arn:aws:iam::123456789012:role/" + stack;
    }

    URI endpoint() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    void deny(String action) {
        denied = action;
    }

    void putStack(String name, String template) {
        templatesByStack.put(name, template);
    }

    String template(String stack) {
        return templatesByStack.get(stack);
    }

    /** Adds a version, which is the default if it is the first, and returns its ARN. */
    String register(String type, String role) {
        TreeMap<String, String> versions = rolesByTypeAndVersion.computeIfAbsent(type, name -> new TreeMap<>());
        String id = "%08d".formatted(versions.isEmpty() ? 1 : Integer.parseInt(versions.lastKey()) + 1);
        versions.put(id, role);
        defaults.putIfAbsent(type, id);
        return arnOf(type, id);
    }

    List<Integer> versions(String type) {
        return existing(type).keySet().stream().map(Integer::valueOf).toList();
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
        try {
            respond(exchange, 200, xml(action + "Response", xml(action + "Result", result(action, call))));
        } catch (Refusal refusal) {
            String error = xml("Code", refusal.code) + xml("Message", refusal.getMessage());
            respond(exchange, 400, xml("ErrorResponse", xml("Error", error)));
        }
    }

    private String result(String action, Map<String, String> call) {
        if (action.equals(denied)) {
            throw new Refusal("AccessDenied", "not authorized to perform " + action);
        }
        String stack = call.get("StackName");
        String type = call.containsKey("Arn") ? call.get("Arn").split("/")[2].replace("-", "::") : call.get("TypeName");
        String version = call.getOrDefault("Arn", "").replaceAll(".*/", "");
        return switch (action) {
            case "CreateStack", "UpdateStack" -> deploy(stack, call.get("TemplateBody"), action.equals("CreateStack"));
            case "GetTemplate" -> xml("TemplateBody", StringEscapeUtils.escapeXml10(existingTemplate(stack)));
            case "DescribeStacks" -> xml("Stacks", xml("member", describe(stack)));
            case "RegisterType" -> xml("RegistrationToken", register(type, call.get("ExecutionRoleArn")));
            case "DescribeTypeRegistration" ->
                xml("ProgressStatus", "COMPLETE") + xml("TypeVersionArn", call.get("RegistrationToken"));
            case "DescribeType" -> xml("ExecutionRoleArn", existing(type).get(defaults.get(type)));
            case "SetTypeDefaultVersion" -> {
                defaults.put(type, version);
                yield "";
            }
            case "ListTypes" ->
                xml(
                        "TypeSummaries",
                        defaults.keySet().stream()
                                .map(name -> xml("member", xml("TypeName", name)))
                                .collect(Collectors.joining()));
            case "ListTypeVersions" -> pageOfVersions(type, Integer.parseInt(call.getOrDefault("NextToken", "0")));
            case "DeregisterType" -> deregister(type, version);
            default -> throw new Refusal("InvalidAction", action);
        };
    }

    private String deploy(String stack, String template, boolean isCreate) {
        if (isCreate && templatesByStack.containsKey(stack)) {
            throw new Refusal("AlreadyExistsException", "Stack [" + stack + "] already exists");
        }
        putStack(stack, template);
        return xml("StackId", stack);
    }

    private String describe(String stack) {
        existingTemplate(stack);
        boolean isUpdated = calls("UpdateStack").stream().anyMatch(call -> stack.equals(call.get("StackName")));
        String outputs = output("CloudFormationManagedUploadBucketName", "bucket")
                + output("LogAndMetricsDeliveryRoleArn", roleOf("logs"))
                + output("ExecutionRoleArn", roleOf(stack));
        return xml("StackStatus", isUpdated ? "UPDATE_COMPLETE" : "CREATE_COMPLETE") + xml("Outputs", outputs);
    }

    private String pageOfVersions(String type, int from) {
        String members = existing(type).keySet().stream()
                .skip(from)
                .limit(PAGE)
                .map(id -> xml("VersionId", id)
                        + xml("Arn", arnOf(type, id))
                        + xml("IsDefaultVersion", String.valueOf(id.equals(defaults.get(type)))))
                .map(member -> xml("member", member))
                .collect(Collectors.joining());
        return xml("TypeVersionSummaries", members)
                + (from + PAGE < existing(type).size() ? xml("NextToken", String.valueOf(from + PAGE)) : "");
    }

    private String deregister(String type, String version) {
        if (version.equals(defaults.get(type)) || existing(type).remove(version) == null) {
            throw new Refusal("CFNRegistryException", "Version " + version + " cannot be deregistered");
        }
        return "";
    }

    private String existingTemplate(String stack) {
        if (!templatesByStack.containsKey(stack)) {
            throw new Refusal("ValidationError", "Stack with id " + stack + " does not exist");
        }
        return templatesByStack.get(stack);
    }

    private TreeMap<String, String> existing(String type) {
        if (!rolesByTypeAndVersion.containsKey(type)) {
            throw new Refusal("TypeNotFoundException", "The type '" + type + "' cannot be found.");
        }
        return rolesByTypeAndVersion.get(type);
    }

    private static String arnOf(String type, String version) {
        return TYPES + type.replace("::", "-") + "/" + version;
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
