package steady.ecs.simulator.wire;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** One HTTP/1.1 reply. */
final class HttpReply {
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    private final StringBuilder head = new StringBuilder();
    private final byte[] body;

    HttpReply(int status, String contentType, byte[] body) {
        this.body = body;
        head.append("HTTP/1.1 ")
                .append(status)
                .append(status == 200 ? " OK" : " Error")
                .append("\r\n");
        header("Content-Type", contentType).header("Content-Length", Integer.toString(body.length));
    }

    HttpReply header(String name, String value) {
        head.append(name).append(": ").append(value).append("\r\n");
        return this;
    }

    HttpReply dated(Instant time) {
        return header("Date", DATE.format(time));
    }

    void write(OutputStream out) throws IOException {
        out.write((head + "\r\n").getBytes(StandardCharsets.ISO_8859_1));
        out.write(body);
        out.flush();
    }
}
