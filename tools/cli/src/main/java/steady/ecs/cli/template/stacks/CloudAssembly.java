package steady.ecs.cli.template.stacks;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Source;

/** A {@code cdk.out}, or the folder of a stage in it, as its manifest describes it. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class CloudAssembly {
    private static final String STACK = "aws:cloudformation:stack";
    private static final Pattern ENVIRONMENT = Pattern.compile("aws://([^/]+)/([^/]+)");

    /** Manifests hold stack traces, so they can be far larger than a template. */
    private static final int MOST_MEGABYTES = 64;

    private final Path manifest;
    private final JsonNode artifacts;

    /** Empty for a folder without a manifest, or with some other program's. */
    public static Optional<CloudAssembly> in(Path folder) {
        Path manifest = folder.resolve("manifest.json");
        // The CDK puts a file of this name in every assembly.
        boolean isMarked = Files.isRegularFile(folder.resolve("cdk.out"));
        if (!Files.isRegularFile(manifest)) {
            return Optional.empty();
        }
        try {
            CloudAssembly assembly =
                    new CloudAssembly(manifest, readJson(manifest).path("artifacts"));
            return Optional.of(assembly).filter(read -> isMarked || read.hasStacksOrStages());
        } catch (BadInputException e) {
            if (isMarked) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private boolean hasStacksOrStages() {
        return artifactsOf(STACK).findAny().isPresent() || !stageFolders().isEmpty();
    }

    /** The stacks that the manifest lists. The CDK leaves the templates of removed stacks in the folder. */
    List<StackTemplate> stacks() {
        return artifactsOf(STACK)
                .map(artifact -> stack(artifact.getKey(), artifact.getValue()))
                .flatMap(Optional::stream)
                .toList();
    }

    List<Path> stageFolders() {
        return artifactsOf("cdk:cloud-assembly")
                .map(artifact -> beside(manifest, artifact.getValue().path("properties"), "directoryName"))
                .toList();
    }

    /** Empty for a stack with no resources, which the CDK synthesises and does not deploy. */
    private Optional<StackTemplate> stack(String id, JsonNode artifact) {
        JsonNode properties = artifact.path("properties");
        Matcher environment = ENVIRONMENT.matcher(artifact.path("environment").asText());
        boolean hasEnvironment = environment.matches();
        Source source = Source.read(beside(manifest, properties, "templateFile"));
        Mapping root = source.parse().asMapping("a template");
        if (root.section("Resources").entries().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new StackTemplate(
                Template.of(source, root),
                Optional.of(properties.path("stackName").asText(id)),
                hasEnvironment ? given(environment.group(2)) : Optional.empty(),
                hasEnvironment ? given(environment.group(1)) : Optional.empty()));
    }

    private static Optional<String> given(String accountOrRegion) {
        return Optional.of(accountOrRegion).filter(value -> !value.startsWith("unknown-"));
    }

    /** The paths of the constructs that have each logical id, in the stack of this template and its nested stacks. */
    public Map<String, List<String>> constructPaths(Path template) {
        Map<String, List<String>> paths = new HashMap<>();
        artifactsOf(STACK)
                .map(Map.Entry::getValue)
                .filter(stack -> template.endsWith(
                        stack.path("properties").path("templateFile").asText()))
                .flatMap(this::metadataOf)
                .flatMap(metadata -> metadata.properties().stream())
                .forEach(construct -> construct.getValue().forEach(entry -> {
                    if (entry.path("type").asText().equals("aws:cdk:logicalId")) {
                        paths.computeIfAbsent(entry.path("data").asText(), id -> new ArrayList<>())
                                .add(construct.getKey().replaceFirst("^/", ""));
                    }
                }));
        return paths;
    }

    /** Older versions of the CDK keep it in the manifest, and newer ones in a file of its own. */
    private Stream<JsonNode> metadataOf(JsonNode stack) {
        Stream<JsonNode> apart = Stream.of("additionalMetadataFile")
                .filter(stack::has)
                .map(member -> beside(manifest, stack, member))
                .filter(Files::isRegularFile)
                .map(CloudAssembly::readJson);
        return Stream.concat(Stream.of(stack.path("metadata")), apart);
    }

    /** The file that the asset manifests of a folder give for a hash. */
    static Optional<Path> assetFile(Path folder, String hash) {
        for (Path file : TemplateFolder.list(folder)) {
            if (file.toString().endsWith(".assets.json") && Files.isRegularFile(file)) {
                JsonNode source = readJson(file).path("files").path(hash).path("source");
                if (source.has("path")) {
                    return Optional.of(beside(file, source, "path"));
                }
            }
        }
        return Optional.empty();
    }

    private Stream<Map.Entry<String, JsonNode>> artifactsOf(String type) {
        return artifacts.properties().stream()
                .filter(artifact -> artifact.getValue().path("type").asText().equals(type));
    }

    /** The file or folder that a member of a manifest names. */
    private static Path beside(Path manifest, JsonNode owner, String member) {
        String name = owner.path(member).asText("");
        try {
            Path path = manifest.resolveSibling(name);
            if (name.isEmpty() || Source.isStandardInput(path)) {
                throw new BadInputException(manifest + ": an artifact has no " + member);
            }
            return path;
        } catch (InvalidPathException e) {
            throw new BadInputException(manifest + ": the " + member + " " + name + " is not a path", e);
        }
    }

    private static JsonNode readJson(Path file) {
        try {
            if (Files.size(file) > MOST_MEGABYTES << 20) {
                throw new BadInputException(file + ": larger than the limit of " + MOST_MEGABYTES + " MB");
            }
            return Mapper.INSTANCE.readTree(file.toFile());
        } catch (JsonProcessingException e) {
            throw new BadInputException(file + ": not valid JSON; run cdk synth again", e);
        } catch (IOException e) {
            throw new BadInputException(file + ": cannot be read: " + e.getMessage(), e);
        }
    }

    /** A mapper is slow to make, and most runs read no manifest. */
    private static final class Mapper {
        static final ObjectMapper INSTANCE = new ObjectMapper();
    }
}
