package steady.ecs.simulator.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Json;

/** AWS's wire formats: JSON for ECS, ECR and Logs, CBOR for CloudWatch, and query for STS. */
enum Protocol {
    JSON {
        @Override
        ObjectNode parse(byte[] body) throws IOException {
            return read(Json.MAPPER, body);
        }

        @Override
        String operation(HttpRequest request, JsonNode body) {
            return after('.', header(request, "X-Amz-Target"));
        }

        @Override
        void write(ClassicHttpResponse response, JsonNode body) throws IOException {
            setBody(response, "application/x-amz-json-1.1", Json.MAPPER.writeValueAsBytes(body));
        }
    },
    CBOR {
        @Override
        ObjectNode parse(byte[] body) throws IOException {
            return read(CBOR_MAPPER, body);
        }

        @Override
        String operation(HttpRequest request, JsonNode body) {
            return after('/', request.getPath());
        }

        @Override
        void write(ClassicHttpResponse response, JsonNode body) throws IOException {
            setBody(response, "application/cbor", CBOR_MAPPER.writeValueAsBytes(body));
            response.setHeader("smithy-protocol", "rpc-v2-cbor");
        }
    },
    QUERY {
        @Override
        ObjectNode parse(byte[] body) throws IOException {
            ObjectNode form = Json.object();
            for (String pair : new String(body, StandardCharsets.UTF_8).split("&", -1)) {
                String[] parts = pair.split("=", 2);
                form.put(decode(parts[0]), parts.length == 2 ? decode(parts[1]) : "");
            }
            return form;
        }

        @Override
        String operation(HttpRequest request, JsonNode body) {
            return body.path("Action").asText();
        }

        @Override
        void write(ClassicHttpResponse response, JsonNode body) {
            setBody(response, "text/xml", xml(body).getBytes(StandardCharsets.UTF_8));
        }

        @Override
        void writeResult(ClassicHttpResponse response, String operation, JsonNode result) {
            write(response, Json.object(operation + "Response", Json.object(operation + "Result", result)));
        }

        @Override
        void writeError(ClassicHttpResponse response, ApiException error) {
            JsonNode detail = Json.object()
                    .put("Type", "Sender")
                    .put("Code", error.code())
                    .put("Message", error.getMessage());
            response.setCode(error.status());
            write(response, Json.object("ErrorResponse", Json.object("Error", detail)));
        }
    };

    private static final ObjectMapper CBOR_MAPPER = new CBORMapper();

    static Protocol of(HttpRequest request) {
        String type = header(request, "Content-Type");
        if (type.contains("cbor")) {
            return CBOR;
        }
        return type.contains("x-www-form-urlencoded") ? QUERY : JSON;
    }

    /** A header's value, or the empty string. */
    static String header(HttpRequest request, String name) {
        Header header = request.getLastHeader(name);
        return header == null ? "" : header.getValue();
    }

    abstract ObjectNode parse(byte[] body) throws IOException;

    abstract String operation(HttpRequest request, JsonNode body);

    abstract void write(ClassicHttpResponse response, JsonNode body) throws IOException;

    void writeResult(ClassicHttpResponse response, String operation, JsonNode result) throws IOException {
        write(response, result);
    }

    void writeError(ClassicHttpResponse response, ApiException error) throws IOException {
        response.setCode(error.status());
        write(response, Json.object().put("__type", error.code()).put("message", error.getMessage()));
    }

    private static void setBody(ClassicHttpResponse response, String contentType, byte[] body) {
        response.setHeader("Content-Type", contentType);
        response.setEntity(new ByteArrayEntity(body, null));
    }

    private static ObjectNode read(ObjectMapper mapper, byte[] bytes) throws IOException {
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
