package steady.ecs.simulator.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Json;

/** AWS's wire formats: JSON for ECS, ECR and Logs, CBOR for CloudWatch, and query for STS. */
enum Protocol {
    JSON {
        @Override
        String operation(HttpRequest request) {
            return after('.', request.header("X-Amz-Target"));
        }

        @Override
        ObjectNode body(HttpRequest request) throws IOException {
            return read(Json.MAPPER, request);
        }

        @Override
        HttpReply reply(int status, JsonNode body) throws IOException {
            return new HttpReply(status, "application/x-amz-json-1.1", Json.MAPPER.writeValueAsBytes(body));
        }
    },
    CBOR {
        @Override
        String operation(HttpRequest request) {
            return after('/', request.path());
        }

        @Override
        ObjectNode body(HttpRequest request) throws IOException {
            return read(CBOR_MAPPER, request);
        }

        @Override
        HttpReply reply(int status, JsonNode body) throws IOException {
            return new HttpReply(status, "application/cbor", CBOR_MAPPER.writeValueAsBytes(body))
                    .header("smithy-protocol", "rpc-v2-cbor");
        }
    },
    QUERY {
        @Override
        String operation(HttpRequest request) throws IOException {
            return body(request).path("Action").asText();
        }

        @Override
        ObjectNode body(HttpRequest request) throws IOException {
            ObjectNode form = Json.object();
            for (String pair : new String(request.body(), StandardCharsets.UTF_8).split("&", -1)) {
                String[] parts = pair.split("=", 2);
                form.put(decode(parts[0]), parts.length == 2 ? decode(parts[1]) : "");
            }
            return form;
        }

        @Override
        HttpReply result(HttpRequest request, JsonNode body) throws IOException {
            String operation = operation(request);
            return reply(200, Json.object(operation + "Response", Json.object(operation + "Result", body)));
        }

        @Override
        HttpReply error(ApiException error) {
            JsonNode detail = Json.object()
                    .put("Type", "Sender")
                    .put("Code", error.code())
                    .put("Message", error.getMessage());
            return reply(error.status(), Json.object("ErrorResponse", Json.object("Error", detail)));
        }

        @Override
        HttpReply reply(int status, JsonNode body) {
            return new HttpReply(status, "text/xml", xml(body).getBytes(StandardCharsets.UTF_8));
        }
    };

    private static final ObjectMapper CBOR_MAPPER = new CBORMapper();

    static Protocol of(HttpRequest request) {
        String type = request.header("Content-Type");
        if (type.contains("cbor")) {
            return CBOR;
        }
        return type.contains("x-www-form-urlencoded") ? QUERY : JSON;
    }

    abstract String operation(HttpRequest request) throws IOException;

    abstract ObjectNode body(HttpRequest request) throws IOException;

    abstract HttpReply reply(int status, JsonNode body) throws IOException;

    HttpReply result(HttpRequest request, JsonNode body) throws IOException {
        return reply(200, body);
    }

    HttpReply error(ApiException error) throws IOException {
        return reply(error.status(), Json.object().put("__type", error.code()).put("message", error.getMessage()));
    }

    private static ObjectNode read(ObjectMapper mapper, HttpRequest request) throws IOException {
        byte[] bytes = request.body();
        if (bytes.length == 0) {
            return Json.object();
        }
        if (mapper.readTree(bytes) instanceof ObjectNode object) {
            return object;
        }
        throw new IOException("it is not an object");
    }

    private static String after(char separator, String text) {
        return text.substring(text.lastIndexOf(separator) + 1);
    }

    private static String decode(String text) throws IOException {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static String xml(JsonNode node) {
        if (node.isValueNode()) {
            return node.asText().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        }
        return node.propertyStream()
                .map(member -> "<" + member.getKey() + ">" + xml(member.getValue()) + "</" + member.getKey() + ">")
                .collect(Collectors.joining());
    }
}
