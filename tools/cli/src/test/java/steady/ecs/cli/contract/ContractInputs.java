package steady.ecs.cli.contract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** A type's {@code inputs} folder. */
record ContractInputs(ResourceKind kind) {
    static final Pattern VARIABLE = Pattern.compile("\\{\\{(\\w+)}}");
    static final Map<String, String> BUILT_IN =
            Map.of("region", Arns.REGION, "account", Arns.ACCOUNT, "partition", "aws");

    Path dependencies() {
        return Installation.locate().project(kind).resolve("inputs/dependencies.yml");
    }

    /** The files whose names end like this, in order. */
    List<Path> files(String ending) throws IOException {
        try (Stream<Path> files = Files.list(dependencies().getParent())) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    /** The name under which each output of the dependencies is exported. */
    Map<String, String> exportNames() {
        return Template.read(dependencies()).section("Outputs").entries().stream()
                .collect(Collectors.toMap(Entry::name, output -> {
                    JsonNode declaration = Values.literal(output.value());
                    return declaration.requiredAt("/Export/Name").asText();
                }));
    }

    static ObjectNode read(Path file, Map<String, String> variables) throws IOException {
        String text = VARIABLE.matcher(Files.readString(file))
                .replaceAll(found ->
                        Matcher.quoteReplacement(Objects.requireNonNull(variables.get(found.group(1)), found.group())));
        return (ObjectNode) Json.MAPPER.readTree(text);
    }
}
