package steady.ecs.benchmarks.check;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.ProcessCost;

/** The CPU time and memory of {@code ./steady check}, with its launcher. */
public record CheckSpeed(Path root, Optional<Path> template) implements Benchmark {
    public static final int RUNS = 9;

    private static final String EXAMPLE = "examples/check/shop.yaml";
    private static final int FEW_SERVICES = 5;
    private static final int MOST_RESOURCES = 500;
    private static final int MOST_MEGABYTES = 300;

    /** cfn-lint's exit code is a sum of 2, 4 and 8 for the kinds of finding. */
    private static final Set<Integer> LINT_EXIT_CODES = Set.of(0, 2, 4, 6, 8, 10, 12, 14);

    @Override
    public void run(MarkdownReport report) throws IOException, InterruptedException {
        besideCfnLint(template.orElse(root.resolve(EXAMPLE)), report);
        onLargerTemplates(report);
    }

    /** The two take turns, so that a change in the machine's load affects both. */
    private void besideCfnLint(Path file, MarkdownReport report) throws IOException, InterruptedException {
        String linter = ProcessCost.outputOf(List.of(root + "/scripts/python-env", "cfn")) + "/cfn-lint";
        List<String> lint = List.of(linter, "--template", file.toString());
        Files.deleteIfExists(root.resolve("tools/cli/target/steady.jsa.stamp"));
        ProcessCost first = check(file);
        ProcessCost.of(lint, LINT_EXIT_CODES);
        List<ProcessCost> checks = new ArrayList<>();
        List<ProcessCost> lints = new ArrayList<>();
        for (int i = 0; i < RUNS; i++) {
            checks.add(check(file));
            lints.add(ProcessCost.of(lint, LINT_EXIT_CODES));
        }
        ProcessCost steady = ProcessCost.overRuns(checks);
        ProcessCost baseline = ProcessCost.overRuns(lints);
        report.table(
                List.of("On " + file.getFileName(), "CPU time", "Resident memory"),
                List.of(
                        baseline.row(ProcessCost.outputOf(List.of(linter, "--version"))),
                        steady.row("`steady check`"),
                        first.row("`steady check`, the first run after an install")));
        double ratio = steady.seconds() / baseline.seconds();
        report.target("at most half of cfn-lint's CPU time (%.2f)".formatted(ratio), ratio <= 0.5);
    }

    private void onLargerTemplates(MarkdownReport report) throws IOException, InterruptedException {
        ScaledTemplate scaled = new ScaledTemplate(Files.readString(root.resolve(EXAMPLE)));
        ProcessCost few = measure("few-services", scaled.withServices(FEW_SERVICES));
        ProcessCost many = measure("many-services", scaled.withServices(10 * FEW_SERVICES));
        ProcessCost largest = measure("most-resources", scaled.withResources(MOST_RESOURCES));
        report.table(
                List.of("`steady check` on", "CPU time", "Resident memory"),
                List.of(
                        few.row(FEW_SERVICES + " services"),
                        many.row(10 * FEW_SERVICES + " services"),
                        largest.row(MOST_RESOURCES + " resources")));
        report.target("ten times the services take at most ten times as long", many.seconds() <= 10 * few.seconds());
        report.target(
                MOST_RESOURCES + " resources stay under " + MOST_MEGABYTES + " MB",
                largest.megabytes() < MOST_MEGABYTES);
    }

    private ProcessCost measure(String name, String text) throws IOException, InterruptedException {
        Path file = Files.writeString(root.resolve("tools/benchmarks/target/" + name + ".yaml"), text);
        List<ProcessCost> runs = new ArrayList<>();
        for (int i = 0; i < RUNS; i++) {
            runs.add(check(file));
        }
        return ProcessCost.overRuns(runs);
    }

    private ProcessCost check(Path file) throws IOException, InterruptedException {
        return ProcessCost.of(List.of(root + "/steady", "check", file.toString()), Set.of(0, 1));
    }
}
