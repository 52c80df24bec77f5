package steady.ecs.simulator.wire;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;

/** One HTTP/1.1 request. */
final class HttpRequest {
    private static final int MAX_LINE = 16 * 1024;
    private static final int MAX_HEADERS = 200;
    private static final int MAX_BODY = 16 * 1024 * 1024;

    private final String path;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final byte[] body;

    /** Reads the next request of a connection. Throws {@link EOFException} when the client has left. */
    HttpRequest(InputStream in, OutputStream out) throws IOException {
        String[] start = line(in).split(" ", -1);
        require(start.length == 3 && start[2].startsWith("HTTP/1."), "Not an HTTP/1.1 request");
        path = start[1];
        int count = 0;
        for (String line = line(in); !line.isEmpty(); line = line(in)) {
            int colon = line.indexOf(':');
            require(colon > 0 && ++count <= MAX_HEADERS, "Malformed or too many headers");
            headers.put(line.substring(0, colon), line.substring(colon + 1).strip());
        }
        if (header("Expect").equalsIgnoreCase("100-continue")) {
            out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
            out.flush();
        }
        body = header("Transfer-Encoding").equalsIgnoreCase("chunked")
                ? chunks(in)
                : bytes(in, length(headers.getOrDefault("Content-Length", "0"), 10));
    }

    String path() {
        return path;
    }

    /** A header's value, or the empty string. */
    String header(String name) {
        return headers.getOrDefault(name, "");
    }

    /** The body, unzipped if the SDK compressed it. */
    byte[] body() throws IOException {
        if (!header("Content-Encoding").contains("gzip")) {
            return body;
        }
        try (InputStream unzipped = new GZIPInputStream(new ByteArrayInputStream(body))) {
            return unzipped.readNBytes(MAX_BODY);
        }
    }

    private static byte[] chunks(InputStream in) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        int size;
        do {
            size = length(line(in), 16);
            all.write(bytes(in, size));
            require(line(in).isEmpty() && all.size() <= MAX_BODY, "Malformed or oversized chunks");
        } while (size > 0);
        return all.toByteArray();
    }

    private static int length(String text, int radix) throws ProtocolException {
        require(text.matches(radix == 16 ? "\\p{XDigit}{1,8}" : "\\d{1,10}"), "Malformed length");
        long length = Long.parseLong(text, radix);
        require(length <= MAX_BODY, "The body is larger than " + MAX_BODY + " bytes");
        return (int) length;
    }

    private static byte[] bytes(InputStream in, int length) throws IOException {
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return bytes;
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            require(line.length() < MAX_LINE, "A header line is too long");
            line.append((char) next);
        }
        return line.toString().stripTrailing();
    }

    private static void require(boolean condition, String problem) throws ProtocolException {
        if (!condition) {
            throw new ProtocolException(problem);
        }
    }
}
