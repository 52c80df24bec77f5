package steady.ecs.provider.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.json.JSONObject;
import software.amazon.cloudformation.resource.Validator;
import steady.ecs.provider.properties.Json;

/** Replies of the real ECS, in the folder recordings under the path that steady.reference gives. */
public final class Recordings {
    /** The names of the recordings, without .json, that match a pattern. */
    public static List<String> named(String pattern) throws IOException {
        try (Stream<Path> files = Files.list(folder())) {
            return files.map(file -> file.getFileName().toString().replace(".json", ""))
                    .filter(name -> name.matches(pattern))
                    .sorted()
                    .toList();
        }
    }

    public static ObjectNode read(String name) {
        try {
            return (ObjectNode) Json.parse(Files.readString(folder().resolve(name + ".json")))
                    .orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Fails unless the RPDK's validator accepts the model. */
    public static void assertFitsSchema(JsonNode model, Handlers handlers) {
        new Validator()
                .validateObject(
                        new JSONObject(model.toString()),
                        new JSONObject(handlers.type().schema().toString()));
    }

    private static Path folder() {
        return Path.of(System.getProperty("steady.reference"), "recordings");
    }
}
