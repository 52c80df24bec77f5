package steady.ecs.cli.migrate.standin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.text.CaseUtils;
import steady.ecs.cli.template.syntax.Source;
import steady.ecs.cli.template.syntax.Values;

/**
 * One command line of the AWS CLI, carried out as the CLI would: options become a request, every page is fetched, and the
 * query is applied to each.
 *
 * @param words what follows {@code aws}
 */
record CliCall(CloudFormation cloudFormation, Jmespath jmespath, Path folder, List<String> words) {
    private static final Set<String> LISTS = Set.of("capabilities", "clusters", "services", "tag-keys");

    /** Returns what the command prints. */
    String run() throws IOException {
        if (words.get(0).equals("s3")) {
            return s3();
        }
        Map<String, List<String>> options = options();
        String query = Optional.ofNullable(options.remove("query"))
                .map(values -> values.get(0))
                .orElse("@");
        boolean isText = List.of("text").equals(options.remove("output"));
        boolean isEcs = words.get(0).equals("ecs");
        ObjectNode request = Values.object();
        for (Map.Entry<String, List<String>> option : options.entrySet()) {
            String member = CaseUtils.toCamelCase(option.getKey(), !isEcs, '-').replace("Url", "URL");
            request.set(member, valueOf(option.getKey(), option.getValue()));
        }
        String operation = CaseUtils.toCamelCase(words.get(1), true, '-');
        StringBuilder printed = new StringBuilder();
        do {
            JsonNode reply =
                    isEcs ? cloudFormation.account().call(operation, request) : cloudFormation.call(operation, request);
            if (isText) {
                printed.append(text(jmespath.search(query, reply)));
            } else if (!reply.isEmpty()) {
                printed.append(reply).append('\n');
            }
            request.set("NextToken", reply.get("NextToken"));
        } while (request.hasNonNull("NextToken"));
        return printed.toString();
    }

    private String s3() throws IOException {
        String address = words.get(words.size() - 1).replaceFirst("s3://([^/]+)", "https://$1.example.com");
        if (words.get(1).equals("presign")) {
            return address + "?Signature=0\n";
        }
        cloudFormation.objects.put(address, Files.readString(folder.resolve(words.get(words.size() - 2))));
        return "";
    }

    private Map<String, List<String>> options() {
        Map<String, List<String>> options = new LinkedHashMap<>();
        List<String> values = new ArrayList<>();
        for (String word : words.subList(2, words.size())) {
            if (word.startsWith("--")) {
                values = new ArrayList<>();
                options.put(word.substring(2), values);
            } else {
                values.add(word);
            }
        }
        return options;
    }

    private JsonNode valueOf(String option, List<String> values) throws IOException {
        if (option.equals("parameters")) {
            ArrayNode parameters = Values.array();
            for (String shorthand : values) {
                ObjectNode parameter = parameters.addObject();
                Stream.of(shorthand.split(",", -1))
                        .map(pair -> pair.split("=", 2))
                        .forEach(pair -> parameter.put(pair[0], pair[1]));
            }
            return parameters;
        }
        if (LISTS.contains(option)) {
            return Values.texts(values);
        }
        String value = values.get(0);
        if (option.equals("resources-to-import")) {
            return Values.literal(new Source(option, value, UTF_8, false).parse());
        }
        return Values.text(value.startsWith("file://") ? Files.readString(folder.resolve(value.substring(7))) : value);
    }

    /** The CLI's text format, for scalars and lists. */
    private static String text(JsonNode value) {
        if (value.isObject()) {
            throw new IllegalArgumentException("The text of an object is not imitated: " + value);
        }
        if (!value.isArray()) {
            return word(value) + "\n";
        }
        List<String> scalars = value.valueStream()
                .filter(JsonNode::isValueNode)
                .map(CliCall::word)
                .toList();
        return (scalars.isEmpty() ? "" : String.join("\t", scalars) + "\n")
                + value.valueStream()
                        .filter(JsonNode::isContainerNode)
                        .map(CliCall::text)
                        .collect(joining());
    }

    private static String word(JsonNode scalar) {
        return scalar.isNull() ? "None" : scalar.asText();
    }
}
