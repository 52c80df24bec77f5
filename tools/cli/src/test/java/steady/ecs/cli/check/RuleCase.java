package steady.ecs.cli.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.stacks.GivenValues;
import steady.ecs.cli.template.stacks.StackTemplate;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Source;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.core.check.result.CheckResult;

/**
 * One item of a file in {@code check/cases}: a sound stack with some {@link EditedTemplates edits}, and what a rule must
 * say of it. Its keys are {@code case}, {@code rule}, {@code base}, {@code set}, {@code expect} (error, warning, unknown
 * or fine), for a finding {@code resource} and {@code says}, and optionally the whole {@code fix}, {@code region} and {@code account}. The
 * verdicts are model-labelled from AWS's documentation.
 */
public record RuleCase(Mapping description) {
    public static List<RuleCase> all() {
        try (Stream<Path> files = Files.list(EditedTemplates.FOLDER.resolve("cases"))) {
            return files.sorted()
                    .flatMap(file -> Source.read(file).parse().asList("the cases").stream())
                    .map(item -> new RuleCase(item.asMapping("a case")))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String get(String key) {
        return find(key).orElseThrow(() -> description.error("the case has no " + key));
    }

    Optional<String> find(String key) {
        return description.findScalar(key).map(Node.Scalar::text);
    }

    public Mapping template() {
        return EditedTemplates.build(description);
    }

    /** The text of a template, as JSON. */
    public static String text(Mapping template) {
        return Values.literal(template).toPrettyString();
    }

    public GivenValues given() {
        return new GivenValues(Optional.empty(), find("region"), find("account"), Map.of(), Map.of());
    }

    /** The results for a template, which is this case's own or one made from it. */
    public List<CheckResult> check(Mapping template) {
        Template read = Template.of(Source.decode("case.json", text(template).getBytes(UTF_8)));
        return TemplateChecks.run(List.of(StackTemplate.of(read)), given()).checked().stream()
                .flatMap(checked -> checked.results().stream())
                .toList();
    }

    @Override
    public String toString() {
        return Path.of(description.span().file()).getFileName() + ":"
                + description.span().line() + " " + get("case");
    }
}
