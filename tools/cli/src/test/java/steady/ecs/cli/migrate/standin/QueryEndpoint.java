package steady.ecs.cli.migrate.standin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import org.apache.commons.text.StringEscapeUtils;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.simulator.support.ApiException;

/** Serves the stand-in on loopback in CloudFormation's own protocol, forms in and XML out, for the real AWS CLI. */
public final class QueryEndpoint implements AutoCloseable {
    private final CloudFormation cloudFormation;
    private final HttpServer server;

    public QueryEndpoint(CloudFormation cloudFormation) throws IOException {
        this.cloudFormation = cloudFormation;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
    }

    public String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void answer(HttpExchange exchange) throws IOException {
        JsonNode request = parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        String action = request.get("Action").asText();
        int status = 200;
        String body;
        try {
            body = element(action + "Response", element(action + "Result", xml(cloudFormation.call(action, request))));
        } catch (ApiException e) {
            status = 400;
            JsonNode error = Values.object().put("Code", e.code()).put("Message", e.getMessage());
            body = element("ErrorResponse", element("Error", xml(error)));
        }
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
        exchange.close();
    }

    /** A list's items are {@code Name.member.1} and so on, and a mapping's are a list of {@code key} and {@code value}. */
    private static JsonNode parse(String form) {
        ObjectNode request = Values.object();
        for (String field : form.split("&", -1)) {
            String[] pair = field.split("=", 2);
            String path = "/" + pair[0].replaceAll("\\.(member|entry)\\.", ".").replace('.', '/');
            int last = path.lastIndexOf('/');
            if (!pair[0].startsWith("Capabilities")) {
                request.withObject(path.substring(0, last))
                        .put(path.substring(last + 1), URLDecoder.decode(pair[1], UTF_8));
            }
        }
        // The items are counted from 1, which leaves an empty first place in each list.
        request.findParents("ResourceIdentifier").forEach(resource -> {
            JsonNode entries = resource.get("ResourceIdentifier");
            ObjectNode identifier = ((ObjectNode) resource).putObject("ResourceIdentifier");
            entries.valueStream()
                    .skip(1)
                    .forEach(entry -> identifier.set(entry.get("key").asText(), entry.get("value")));
        });
        request.valueStream().filter(JsonNode::isArray).forEach(list -> ((ArrayNode) list).remove(0));
        return request;
    }

    private static String xml(JsonNode value) {
        if (value.isArray()) {
            return value.valueStream().map(item -> element("member", xml(item))).collect(joining());
        }
        return value.isObject()
                ? value.propertyStream()
                        .map(member -> element(member.getKey(), xml(member.getValue())))
                        .collect(joining())
                : StringEscapeUtils.escapeXml10(value.asText());
    }

    private static String element(String name, String content) {
        return "<" + name + ">" + content + "</" + name + ">";
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
