package steady.ecs.benchmarks.containers;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lombok.SneakyThrows;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.Median;

/** How long {@code ./steady rehearse --containers} takes, from its launch to its exit. It needs an engine. */
public record ContainerSpeed(Path root) implements Benchmark {
    public static final int RUNS = 3;

    private static final String IMAGE = "localhost/steady-benchmark";
    private static final String INIT = "InitProcessEnabled: true";

    /** The example, with one piece of its text replaced. */
    private record Case(String name, String from, String to, int exitCode, String verdict, int mostSeconds) {}

    private static final List<Case> CASES = List.of(
            new Case("A healthy task", INIT, INIT, 0, "The rehearsal succeeded", 75),
            new Case(
                    "A healthy task that ignores SIGTERM",
                    INIT,
                    "InitProcessEnabled: false",
                    0,
                    "The rehearsal succeeded",
                    75),
            new Case(
                    "A container that exits at once",
                    "PortMappings:",
                    "Command: ['false']\n          PortMappings:",
                    1,
                    "keeps crashing: exit code 1",
                    30));

    @Override
    public void run(MarkdownReport report) throws IOException, InterruptedException {
        Path example = root.resolve("examples/containers");
        String engine = Stream.of("docker", "podman")
                .filter(ContainerSpeed::answers)
                .findFirst()
                .orElse("");
        if (engine.isEmpty()) {
            report.paragraph("Not run, since neither docker nor podman answers.");
            return;
        }
        run(0, engine, "build", "--quiet", "--tag", IMAGE, "--file", example + "/Containerfile", example.toString());
        String template = Files.readString(example.resolve("stack.yaml"));
        Map<Case, Double> medians = new LinkedHashMap<>();
        for (Case each : CASES) {
            Path file = Files.writeString(
                    root.resolve("tools/benchmarks/target/containers.yaml"), template.replace(each.from(), each.to()));
            medians.put(each, medianSeconds(each, file));
        }
        run(0, engine, "rmi", IMAGE);
        report.table(
                List.of("Rehearsal", "Time"),
                CASES.stream()
                        .map(each -> List.of(each.name(), "%.1f s".formatted(medians.get(each))))
                        .toList());
        medians.forEach((each, seconds) ->
                report.target(each.name() + ": at most " + each.mostSeconds() + " s", seconds <= each.mostSeconds()));
    }

    @SneakyThrows(InterruptedException.class)
    private static boolean answers(String engine) {
        try {
            run(0, engine, "version");
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private double medianSeconds(Case rehearsal, Path template) throws IOException, InterruptedException {
        double[] seconds = new double[RUNS];
        for (int i = 0; i < RUNS; i++) {
            long start = System.nanoTime();
            String output = run(
                    rehearsal.exitCode(),
                    root + "/steady",
                    "rehearse",
                    template.toString(),
                    "--containers",
                    "--image",
                    "shop=" + IMAGE);
            seconds[i] = (System.nanoTime() - start) / 1e9;
            if (!output.contains(rehearsal.verdict())) {
                throw new IOException("The rehearsal ended for another reason: " + output);
            }
        }
        return Median.of(Arrays.stream(seconds));
    }

    private static String run(int exitCode, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != exitCode) {
            throw new IOException(command[0] + " exited with " + process.exitValue() + ": " + output);
        }
        return output;
    }
}
