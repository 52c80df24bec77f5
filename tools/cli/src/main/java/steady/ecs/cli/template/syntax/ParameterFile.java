package steady.ecs.cli.template.syntax;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Node.Sequence;

/**
 * Reads parameter values in the forms that the usual tools take: the AWS CLI's list of {@code ParameterKey} and
 * {@code ParameterValue}, a list of {@code Key=Value}, CodePipeline's and Git sync's {@code Parameters} mapping, a
 * plain mapping, and lines of {@code Key=Value}.
 */
public final class ParameterFile {
    private static final Pattern ASSIGNMENT = Pattern.compile("\\w+\\s*=.*");

    private final Map<String, String> values = new LinkedHashMap<>();

    private ParameterFile() {}

    public static Map<String, String> read(Path path) {
        Source source = Source.read(path);
        ParameterFile file = new ParameterFile();
        List<String> lines = source.text().lines().map(String::strip).toList();
        if (lines.stream().filter(ParameterFile::hasContent).limit(1).allMatch(ASSIGNMENT.asMatchPredicate())) {
            for (int i = 0; i < lines.size(); i++) {
                if (hasContent(lines.get(i))) {
                    file.addAssignment(lines.get(i), Span.ofLine(source.name(), i + 1));
                }
            }
        } else {
            file.addDocument(source.parse());
        }
        return file.values;
    }

    private static boolean hasContent(String line) {
        return !line.isEmpty() && !line.startsWith("#");
    }

    private void addDocument(Node document) {
        if (document instanceof Sequence list) {
            list.items().forEach(this::addItem);
            return;
        }
        Mapping mapping = document.asMapping("a parameters file");
        Node nested =
                mapping.find("Parameters").or(() -> mapping.find("parameters")).orElse(null);
        if (nested == null || nested instanceof Scalar) {
            mapping.entries().forEach(entry -> add(entry.name(), entry.value()));
        } else {
            addDocument(nested);
        }
    }

    private void addItem(Node item) {
        if (item instanceof Scalar assignment) {
            addAssignment(assignment.text(), item.span());
            return;
        }
        Mapping pair = item.asMapping("a parameter");
        String key = pair.find("ParameterKey")
                .orElseThrow(() -> item.error("ParameterKey is missing"))
                .asText("ParameterKey");
        if (pair.has("ParameterValue")) {
            add(key, pair.find("ParameterValue").orElseThrow());
        } else if (!pair.has("UsePreviousValue")) {
            throw item.error("the ParameterValue of " + key + " is missing");
        }
    }

    private void addAssignment(String assignment, Span where) {
        int equals = assignment.indexOf('=');
        if (equals < 1) {
            throw where.error("expected Key=Value");
        }
        String value = assignment.substring(equals + 1).strip().replaceFirst("^([\"'])(.*)\\1$", "$2");
        add(assignment.substring(0, equals).strip(), new Scalar(value, false, where));
    }

    private void add(String key, Node value) {
        String text = value.oneOrMany().stream()
                .map(item -> item.asText("the value of " + key))
                .collect(Collectors.joining(","));
        if (values.put(key, text) != null) {
            throw value.error("parameter " + key + " is given twice");
        }
    }
}
