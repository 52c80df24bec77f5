package steady.ecs.benchmarks.footprint;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipFile;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;

/** The size of each jar, which Lambda must fetch before a handler can start. */
public record JarSize(Installation installation, StockScaffold stock) implements Benchmark {
    private static final double MEGABYTE = 1_000_000;
    private static final int MAX_MEGABYTES = 24;

    @Override
    public void run(MarkdownReport report) throws IOException, InterruptedException {
        List<List<String>> rows = new ArrayList<>();
        rows.add(row("Stock scaffold", stock.jar()));
        long largest = 0;
        for (ResourceKind kind : ResourceKind.values()) {
            rows.add(row(kind.typeName(), installation.jar(kind)));
            largest = Math.max(largest, Files.size(installation.jar(kind)));
        }
        report.table(List.of("Jar", "Size", "Classes"), rows);
        report.target("each jar is at most " + MAX_MEGABYTES + " MB", largest <= MAX_MEGABYTES * MEGABYTE);
    }

    private static List<String> row(String label, Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            long classes = zip.stream()
                    .filter(entry -> entry.getName().endsWith(".class"))
                    .count();
            return List.of(label, "%.1f MB".formatted(Files.size(jar) / MEGABYTE), "%,d".formatted(classes));
        }
    }
}
