package steady.ecs.cli.containers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.simulator.support.Json;

/** Images that the engine lacks, from a registry on loopback that has BusyBox as {@code single} and {@code both}. */
@NeedsPodman
class PullsIT {
    private static final String MANIFEST = "application/vnd.oci.image.manifest.v1+json";
    private static final String INDEX = "application/vnd.oci.image.index.v1+json";

    /** By tag or digest. */
    private static final Map<String, byte[]> CONTENT = new ConcurrentHashMap<>();

    private static HttpServer registry;
    private static String host;
    private static Path settings;

    @BeforeAll
    static void startRegistry() throws Exception {
        JsonNode amd64 = add(ContainerStack.IMAGE, "amd64");
        JsonNode arm64 = add("localhost/busybox:arm64", "arm64");
        CONTENT.put("single", CONTENT.get(amd64.get("digest").asText()));
        ObjectNode index = Json.object().put("schemaVersion", 2).put("mediaType", INDEX);
        CONTENT.put("both", Json.MAPPER.writeValueAsBytes(index.set("manifests", Json.array(Stream.of(amd64, arm64)))));
        registry = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        registry.createContext("/v2/", PullsIT::answer);
        registry.start();
        host = "127.0.0.1:" + registry.getAddress().getPort();
        settings = Files.writeString(
                Files.createTempFile("registries", ".conf"),
                "[[registry]]\nlocation = \"" + host + "\"\ninsecure = true\n");
    }

    @AfterAll
    static void stopRegistry() throws Exception {
        registry.stop(0);
        for (String name : Podman.run("images", "--format", "{{.Repository}}:{{.Tag}}")
                .lines()
                .filter(each -> each.startsWith(host))
                .toList()) {
            Podman.run("rmi", name);
        }
    }

    /** Adds an image's manifest and blobs, and gives its entry for an index. */
    private static JsonNode add(String image, String architecture) throws Exception {
        Path folder = Files.createTempDirectory("image");
        Podman.run("push", "--quiet", "--format", "oci", image, "dir:" + folder);
        byte[] manifest = Files.readAllBytes(folder.resolve("manifest.json"));
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                CONTENT.put(digestOf(Files.readAllBytes(file)), Files.readAllBytes(file));
            }
        }
        return Json.object()
                .put("mediaType", MANIFEST)
                .put("digest", digestOf(manifest))
                .put("size", manifest.length)
                .set("platform", Json.object().put("os", "linux").put("architecture", architecture));
    }

    private static String digestOf(byte[] bytes) throws Exception {
        return "sha256:"
                + HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    }

    private static void answer(HttpExchange exchange) throws IOException {
        String reference = exchange.getRequestURI().getPath().replaceFirst(".*/", "");
        byte[] body = reference.isEmpty() ? new byte[0] : CONTENT.get(reference);
        exchange.getResponseHeaders().add("Content-Type", reference.equals("both") ? INDEX : MANIFEST);
        exchange.sendResponseHeaders(body == null ? 404 : 200, body == null ? -1 : body.length);
        exchange.getResponseBody().write(body == null ? new byte[0] : body);
        exchange.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a:single | X86_64 | web exited with code 7
            b:both   | ARM64  | web exited with code 7
            c:single | ARM64  | is built for amd64, and the task runs on arm64
            d:absent | X86_64 | The pull failed
            """)
    void anImageRunsIfItsRegistryHasABuildForTheTask(String image, String architecture, String outcome)
            throws Exception {
        ContainerStack stack = ContainerStack.of(Podman.shell("exit 7") + ", Image: \"" + host + "/" + image + "\"")
                .withTask("RuntimePlatform: {CpuArchitecture: " + architecture + "}");

        assertThat(Podman.ends(1, Podman.rehearsal(stack).env("CONTAINERS_REGISTRIES_CONF", settings)))
                .contains(outcome);
    }
}
