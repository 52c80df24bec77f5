package steady.ecs.cli.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where the shipped files are. A built checkout and an unpacked release have the same layout. */
public record Installation(Path root) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String REMEDY = "Run 'mvn package' in a checkout, or unpack the release again.";

    /** The installation that the launcher, or the build, names in the system property {@code steady.root}. */
    public static Installation locate() {
        String root = System.getProperty("steady.root", "");
        if (root.isEmpty()) {
            throw new BadInputException("Start Steady with its 'steady' launcher, which says where its files are.");
        }
        return new Installation(Path.of(root).toAbsolutePath());
    }

    /** The type's folder, which is an ordinary {@code cfn} project. */
    public Path project(ResourceKind kind) {
        return root.resolve("aws-ecs-" + kind.word());
    }

    public Path schemaFile(ResourceKind kind) {
        return root.resolve("schemas").resolve(kind.fileName() + ".json");
    }

    public JsonNode schema(ResourceKind kind) {
        return read(schemaFile(kind));
    }

    /** The Lambda handler, as {@code class::method}. */
    public String entryPoint(ResourceKind kind) {
        return read(project(kind).resolve(".rpdk-config"))
                .required("entrypoint")
                .asText();
    }

    public Path jar(ResourceKind kind) {
        Path folder = project(kind).resolve("target");
        String pattern = kind.fileName() + "-*.jar";
        List<Path> jars = list(folder, pattern);
        if (jars.isEmpty()) {
            throw new BadInputException("There is no %s in %s. %s".formatted(pattern, folder, REMEDY));
        }
        if (jars.size() > 1) {
            throw new BadInputException("There are several %s in %s. Remove the old ones.".formatted(pattern, folder));
        }
        return jars.get(0);
    }

    /** The input sets of AWS's contract tests, and the template of what they refer to. */
    public List<Path> contractInputs(ResourceKind kind) {
        return list(project(kind).resolve("inputs"), "*.{json,yml}");
    }

    private static List<Path> list(Path folder, String pattern) {
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> matches = Files.newDirectoryStream(folder, pattern)) {
            matches.forEach(files::add);
        } catch (IOException e) {
            throw unreadable(folder, e);
        }
        return files;
    }

    /** The bytes of one of the installation's files. */
    public static byte[] content(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    private static BadInputException unreadable(Path path, IOException e) {
        return new BadInputException("Cannot read %s. %s".formatted(path, REMEDY), e);
    }

    private static JsonNode read(Path file) {
        try {
            return JSON.readTree(file.toFile());
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }
}
