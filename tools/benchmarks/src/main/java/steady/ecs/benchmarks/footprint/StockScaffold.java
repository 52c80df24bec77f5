package steady.ecs.benchmarks.footprint;

import java.io.IOException;
import java.nio.file.Path;
import lombok.RequiredArgsConstructor;

/** The baseline: what {@code cfn init} generates, with the ECS client added. It is built on first use. */
@RequiredArgsConstructor
public final class StockScaffold {
    static final String ENTRY_POINT = "stock.ecs.cluster.HandlerWrapper::handleRequest";

    private final Path root;
    private Path jar;

    Path jar() throws IOException, InterruptedException {
        if (jar == null) {
            jar = build();
        }
        return jar;
    }

    private Path build() throws IOException, InterruptedException {
        Path module = root.resolve("tools/benchmarks");
        Path folder = module.resolve("target/stock");
        Path log = module.resolve("target/stock.log");
        Process process = new ProcessBuilder(
                        root.resolve(".venv/cfn/bin/python").toString(),
                        module.resolve("stock/scaffold.py").toString(),
                        folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        if (process.waitFor() != 0) {
            throw new IOException("The stock scaffold did not build. See " + log);
        }
        return folder.resolve("target/stock-ecs-cluster-handler-1.0-SNAPSHOT.jar");
    }
}
