package steady.ecs.cli.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;

/** What is in the shipped jars, and what is not. */
class ShippedJarsIT {
    private static final long MAX_BYTES = 24_000_000;
    private static final String SERVICES = "software.amazon.awssdk.services.";
    private static final Pattern REFERENCE = Pattern.compile("(?m)^\\s+(\\S+)\\s+-> (\\S+)");

    private final Installation installation = Installation.locate();

    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void isSmallAndHoldsNoSimulator(ResourceKind kind) throws IOException {
        assertThat(Files.size(installation.jar(kind))).isLessThanOrEqualTo(MAX_BYTES);
        assertThat(classes(installation.jar(kind)))
                .filteredOn(name -> name.startsWith("steady."))
                .isNotEmpty()
                .allMatch(name -> name.matches("steady\\.ecs\\.(core|provider|" + kind.word() + ")\\..*"));
    }

    @Test
    void theClustersJarHoldsNothingThatOnlyServicesNeed() throws IOException {
        assertThat(classes(installation.jar(ResourceKind.CLUSTER)))
                .filteredOn(name -> name.matches("steady\\.ecs\\.core\\.(diagnosis|rollout|watch|check)\\..*")
                        || name.matches(Pattern.quote(SERVICES) + "(ecr|ec2|iam)\\..*"))
                .isEmpty();
    }

    /** The build leaves out most operations of every service but ECS. If this fails, add what it names to operations.properties. */
    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void holdsEveryClassOfEveryAwsOperationThatItUses(ResourceKind kind) throws IOException {
        Set<String> present = classes(installation.jar(kind));
        Map<String, Set<String>> references = references(installation.jar(kind));
        Deque<String> pending = new ArrayDeque<>();
        present.stream().filter(name -> !name.startsWith(SERVICES)).forEach(pending::add);

        Set<String> needed = new TreeSet<>();
        while (!pending.isEmpty()) {
            String name = pending.remove();
            if (needed.add(name)) {
                references.getOrDefault(name, Set.of()).stream()
                        .filter(reference -> reference.startsWith(SERVICES))
                        .forEach(pending::add);
            }
        }

        assertThat(needed).contains(SERVICES + "cloudwatch.transform.PutMetricDataRequestMarshaller");
        needed.removeAll(present);
        assertThat(needed).isEmpty();
    }

    @Test
    void theCommandHoldsNoHandlerClass() throws IOException {
        assertThat(classes(Program.ROOT.resolve("tools/cli/target/steady.jar")))
                .noneMatch(name -> name.matches(
                        "(steady\\.ecs\\.(provider|cluster|service)|software\\.amazon\\.cloudformation)\\..*"));
    }

    @Test
    void theCommandCarriesTheNoticesOfItsLibraries() throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(Program.ROOT.resolve("tools/cli/target/steady.jar"))) {
            assertThat(Files.readString(jar.getPath("META-INF/NOTICE"))).contains("Jackson");
            assertThat(Files.readString(jar.getPath("META-INF/NOTICE.txt"))).contains("Commons Text", "Commons Lang");
            assertThat(Files.readString(jar.getPath("META-INF/THIRD-PARTY.txt")))
                    .contains("networknt", "IPAddress", "SLF4J");
        }
    }

    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void theSamTemplateNamesTheRealHandlerAndJar(ResourceKind kind) throws IOException {
        Object yaml = new Load(LoadSettings.builder().build())
                .loadFromString(Files.readString(Program.ROOT.resolve("template.yml")));
        JsonNode function =
                new ObjectMapper().valueToTree(yaml).at("/Resources/" + kind.functionName() + "/Properties");

        assertThat(function.path("Handler").asText()).isEqualTo(installation.entryPoint(kind));
        assertThat(Program.ROOT.resolve(function.path("CodeUri").asText())).isEqualTo(installation.jar(kind));
    }

    private static Map<String, Set<String>> references(Path jar) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output);
        int exitCode = ToolProvider.findFirst("jdeps")
                .orElseThrow()
                .run(writer, writer, "-verbose:class", "-filter:none", "--multi-release", "base", jar.toString());
        assertThat(exitCode).isZero();
        Map<String, Set<String>> references = new HashMap<>();
        REFERENCE
                .matcher(output.toString())
                .results()
                .forEach(match -> references
                        .computeIfAbsent(match.group(1), name -> new HashSet<>())
                        .add(match.group(2)));
        return references;
    }

    private static Set<String> classes(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return new HashSet<>(zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".class"))
                    .map(name -> name.substring(0, name.lastIndexOf('.')).replace('/', '.'))
                    .toList());
        }
    }
}
