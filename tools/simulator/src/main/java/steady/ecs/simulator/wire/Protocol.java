package steady.ecs.simulator.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Json;

/** AWS's wire formats: JSON, CBOR for CloudWatch, query for STS, CloudFormation, IAM and load balancers, and EC2's own. */
@RequiredArgsConstructor
enum Protocol {
    JSON("application/x-amz-json-1.1"),
    CBOR("application/cbor"),
    QUERY("text/xml"),
    EC2("text/xml");

    private static final ObjectMapper CBOR_MAPPER = new CBORMapper();

    /** The query protocol has its own names for the errors that all services share. */
    private static final Map<String, String> QUERY_CODES = Map.of(
            "AccessDeniedException", "AccessDenied",
            "ExpiredTokenException", "ExpiredToken",
            "ThrottlingException", "Throttling",
            "ServerException", "InternalFailure");

    private static final Map<String, String> EC2_CODES = Map.of(
            "AccessDeniedException",
            "UnauthorizedOperation",
            "ThrottlingException",
            "RequestLimitExceeded",
            "ExpiredTokenException",
            "RequestExpired",
            "ServerException",
            "InternalError");

    private final String contentType;

    static Protocol of(HttpRequest request, String service) {
        String type = header(request, "Content-Type");
        if (type.contains("cbor")) {
            return CBOR;
        }
        if (service.equals("ec2")) {
            return EC2;
        }
        return type.contains("x-www-form-urlencoded") ? QUERY : JSON;
    }

    /** A header's value, or the empty string. */
    static String header(HttpRequest request, String name) {
        Header header = request.getLastHeader(name);
        return header == null ? "" : header.getValue();
    }

    ObjectNode parse(byte[] body) throws IOException {
        return switch (this) {
            case JSON -> read(Json.MAPPER, body);
            case CBOR -> read(CBOR_MAPPER, body);
            case QUERY, EC2 -> readForm(body);
        };
    }

    String operation(HttpRequest request, JsonNode body) {
        return switch (this) {
            case JSON -> after('.', header(request, "X-Amz-Target"));
            case CBOR -> after('/', request.getPath());
            case QUERY, EC2 -> Json.string(body, "Action");
        };
    }

    void writeResult(ClassicHttpResponse response, String operation, JsonNode result) throws IOException {
        write(
                response,
                switch (this) {
                    case QUERY -> Json.object(operation + "Response", Json.object(operation + "Result", result));
                    case EC2 -> Json.object(operation + "Response", result);
                    case JSON, CBOR -> result;
                });
    }

    void writeError(ClassicHttpResponse response, ApiException error) throws IOException {
        response.setCode(error.status());
        if (this == EC2) {
            JsonNode detail = Json.object()
                    .put("Code", EC2_CODES.getOrDefault(error.code(), error.code()))
                    .put("Message", error.getMessage());
            write(response, Json.object("Response", Json.object("Errors", Json.object("Error", detail))));
        } else if (this == QUERY) {
            String code = QUERY_CODES.getOrDefault(error.code(), error.code());
            if (code.equals("AccessDenied") || code.equals("ExpiredToken")) {
                response.setCode(HttpStatus.SC_FORBIDDEN);
            }
            JsonNode detail = Json.object()
                    .put("Type", error.status() < HttpStatus.SC_SERVER_ERROR ? "Sender" : "Receiver")
                    .put("Code", code)
                    .put("Message", error.getMessage());
            write(response, Json.object("ErrorResponse", Json.object("Error", detail)));
        } else {
            ObjectNode body = Json.object().put("__type", error.code()).put("message", error.getMessage());
            error.resourceIds()
                    .forEach(id -> body.withArrayProperty("resourceIds").add(id));
            write(response, body);
        }
    }

    private void write(ClassicHttpResponse response, JsonNode body) throws IOException {
        byte[] bytes =
                switch (this) {
                    case JSON -> Json.MAPPER.writeValueAsBytes(body);
                    case CBOR -> CBOR_MAPPER.writeValueAsBytes(body);
                    case QUERY, EC2 -> xml(body).getBytes(StandardCharsets.UTF_8);
                };
        response.setEntity(new ByteArrayEntity(bytes, null));
        response.setHeader("Content-Type", contentType);
        if (this == CBOR) {
            response.setHeader("smithy-protocol", "rpc-v2-cbor");
        }
    }

    private static ObjectNode readForm(byte[] body) throws IOException {
        ObjectNode form = Json.object();
        for (String pair : new String(body, StandardCharsets.UTF_8).split("&", -1)) {
            String[] parts = pair.split("=", 2);
            form.put(decode(parts[0]), parts.length == 2 ? decode(parts[1]) : "");
        }
        return form;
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

    private String xml(JsonNode node) {
        if (node.isValueNode()) {
            return node.asText().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        }
        if (node.isArray()) {
            return node.valueStream()
                    .map(item -> this == EC2 ? "<item>" + xml(item) + "</item>" : "<member>" + xml(item) + "</member>")
                    .collect(Collectors.joining());
        }
        return node.propertyStream()
                .map(member -> "<" + member.getKey() + ">" + xml(member.getValue()) + "</" + member.getKey() + ">")
                .collect(Collectors.joining());
    }
}
