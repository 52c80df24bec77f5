package steady.ecs.cli.check;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import steady.ecs.cli.surroundings.DeclaredResource;
import steady.ecs.cli.surroundings.DeclaredStack;
import steady.ecs.cli.template.stacks.CloudAssembly;
import steady.ecs.cli.template.syntax.Node.Scalar;

/** Finds the CDK construct that a resource was made from. */
final class ConstructPaths {
    private final Map<Path, Optional<CloudAssembly>> assembliesByFolder = new HashMap<>();
    private final Map<Path, Map<String, List<String>>> pathsByTemplate = new HashMap<>();

    Optional<String> of(DeclaredResource resource) {
        return resource.declaration()
                .find("Metadata")
                .flatMap(metadata -> metadata.findScalar("aws:cdk:path"))
                .map(Scalar::text)
                .or(() -> inManifest(resource));
    }

    /**
     * A manifest lists a stack's constructs together with those of its nested stacks. Of those with one logical id, the
     * resource's own is the shortest path under its stack's.
     */
    private Optional<String> inManifest(DeclaredResource resource) {
        String stackPath = resource.stack()
                .nestedAs()
                .flatMap(this::of)
                .map(path -> path.replaceFirst("\\.NestedStack/[^/]*$", "/"))
                .orElse("");
        return pathsIn(resource.stack()).getOrDefault(resource.logicalId(), List.of()).stream()
                .filter(path -> path.startsWith(stackPath))
                .min(Comparator.comparing(String::length));
    }

    private Map<String, List<String>> pathsIn(DeclaredStack stack) {
        if (stack.nestedAs().isPresent()) {
            return pathsIn(stack.nestedAs().get().stack());
        }
        return pathsByTemplate.computeIfAbsent(
                Path.of(stack.definition().template().source().name()),
                template -> assembliesByFolder
                        .computeIfAbsent(template.resolveSibling(""), CloudAssembly::in)
                        .map(assembly -> assembly.constructPaths(template))
                        .orElse(Map.of()));
    }
}
