package steady.ecs.cli.migrate;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.Corpus;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.TestTemplates;
import steady.ecs.cli.template.syntax.Source;

/** cfn-lint, given our schemas, on the examples and on the templates of plans. */
class CfnLintIT {
    @TempDir
    private Path folder;

    private static Program.Result lint(List<Path> templates) throws Exception {
        List<Object> command = new ArrayList<>(List.of(Program.pythonTool("cfn", "cfn-lint"), "--format", "parseable"));
        command.addAll(List.of("--registry-schemas", Program.ROOT.resolve("schemas"), "--template"));
        command.addAll(templates);
        return Program.of(command.toArray()).run();
    }

    private static List<Path> examples() throws IOException {
        try (Stream<Path> files = Files.list(TestTemplates.example(""))) {
            return files.filter(file -> file.toString().endsWith(".yaml")).toList();
        }
    }

    /** Writes a plan and returns its templates. */
    private List<Path> plan(Template template, Direction direction) throws IOException {
        Path plan = Files.createTempDirectory(folder, "plan");
        List<Path> templates = new ArrayList<>();
        for (Map.Entry<String, byte[]> file :
                MigrationPlanTest.plan(template, direction, Map.of()).entrySet()) {
            if (file.getKey().matches("(abort/)?\\d-.*")) {
                templates.add(Files.write(plan.resolve(file.getKey().replace('/', '-')), file.getValue()));
            }
        }
        return templates;
    }

    @Test
    void acceptsEveryExampleAndEveryStepOfAPlanInEitherDirection() throws Exception {
        List<Path> templates = new ArrayList<>(examples());
        assertThat(templates).hasSizeGreaterThanOrEqualTo(4);
        for (String example : List.of("web.yaml", "spot.yaml", "daemon.yaml")) {
            templates.addAll(plan(Template.read(TestTemplates.example(example)), Direction.TO_NATIVE));
        }
        templates.addAll(plan(MigrationPlanTest.nativeTemplate(), Direction.TO_STEADY));
        templates.addAll(plan(TestTemplates.of("Resources: {C: {Type: AWS::ECS::Cluster}}"), Direction.TO_STEADY));

        assertThat(lint(templates)).isEqualTo(new Program.Result(0, ""));
    }

    @Test
    @Tag("thorough")
    void rejectsAMisspeltProperty() throws Exception {
        String misspelt = Source.read(TestTemplates.example("spot.yaml")).text().replace("SoakSeconds", "SoakSecnods");

        Program.Result result = lint(List.of(Files.writeString(folder.resolve("t.yaml"), misspelt)));

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.output()).contains("E3002", "SoakSecnods");
    }

    /** Most of them have findings as published, such as a retired Lambda runtime. */
    @Test
    @Tag("thorough")
    void findsNothingInThePlanOfARealTemplateThatItDoesNotFindInTheOriginal() throws Exception {
        List<Path> originals = new ArrayList<>();
        List<List<Path>> plans = new ArrayList<>();
        for (Path original : Corpus.templates()) {
            try {
                // An abort's templates are made in the same way, and would double the time.
                plans.add(plan(Template.read(original), Direction.TO_STEADY).subList(0, 4));
                originals.add(original);
            } catch (BadInputException e) {
                assertThat(e).hasMessageContaining("has not been packaged");
            }
        }
        assertThat(originals).hasSizeGreaterThan(Corpus.templates().size() / 2);

        String report = lint(Stream.concat(originals.stream(), plans.stream().flatMap(List::stream))
                        .toList())
                .output();

        assertThat(report.lines().filter(line -> !line.isBlank())).allMatch(line -> line.matches(".*:[EW]\\d{4}:.*"));
        Map<Path, Set<String>> rules = report.lines()
                .filter(line -> !line.isBlank())
                .map(line -> line.split(":", 7))
                .collect(groupingBy(fields -> Path.of(fields[0]), mapping(fields -> fields[5], toSet())));
        for (int i = 0; i < originals.size(); i++) {
            Set<String> known = rules.getOrDefault(originals.get(i), Set.of());
            for (Path step : plans.get(i)) {
                assertThat(rules.getOrDefault(step, Set.of()))
                        .as("%s of %s", step.getFileName(), originals.get(i))
                        .isSubsetOf(known);
            }
        }
    }
}
