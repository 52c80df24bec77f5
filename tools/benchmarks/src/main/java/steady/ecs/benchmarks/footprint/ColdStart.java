package steady.ecs.benchmarks.footprint;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.RelaxedJson;
import steady.ecs.cli.lambda.PrivateTempFolder;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;

/** The CPU time that a new JVM uses, and the classes that it loads, to read a cluster. */
public record ColdStart(Installation installation, StockScaffold stock) implements Benchmark {
    public static final int RUNS = 11;
    private static final double MAX_CPU_RATIO = 0.7;

    /** The collector and compiler settings are those of Lambda's Java 17 runtime. */
    private static final List<String> JVM_OPTIONS = List.of("-Xmx200m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

    /** @param cpuMillis one for each run, in ascending order */
    private record Cost(List<Long> cpuMillis, long classes) {
        long median() {
            return cpuMillis.get(cpuMillis.size() / 2);
        }

        String medianAndRange() {
            return "%,d ms (%,d to %,d)".formatted(median(), cpuMillis.get(0), cpuMillis.get(RUNS - 1));
        }
    }

    private record Comparison(Cost stock, Cost steady) {
        double ratio() {
            return (double) steady.median() / stock.median();
        }

        List<String> row(String label) {
            return List.of(
                    label,
                    stock.medianAndRange(),
                    steady.medianAndRange(),
                    "%.2f".formatted(ratio()),
                    "%,d".formatted(stock.classes()),
                    "%,d".formatted(steady.classes()));
        }
    }

    @Override
    public void run(MarkdownReport report) throws IOException, InterruptedException {
        String entryPoint = installation.entryPoint(ResourceKind.CLUSTER);
        try (EmbeddedEcs ecs = EmbeddedEcs.start();
                UnpackedJar baseline = UnpackedJar.of("stock", stock.jar(), StockScaffold.ENTRY_POINT);
                UnpackedJar steady = UnpackedJar.of("steady", installation.jar(ResourceKind.CLUSTER), entryPoint)) {
            Account account = ecs.newAccount();
            account.call("CreateCluster", "{\"clusterName\": \"shop\"}");
            Credentials credentials = Credentials.of(account.accessKeyId());
            Request read = Request.read(ResourceKind.CLUSTER.typeName(), RelaxedJson.of("{ClusterName: 'shop'}"))
                    .withCredentials(credentials);
            Request loggedRead = read.withProviderLogging(credentials, "handler-logs");

            Comparison plain = compare(baseline, steady, ecs.endpoint(), read);
            Comparison logged = compare(baseline, steady, ecs.endpoint(), loggedRead);

            report.table(
                    List.of("Request", "Stock CPU", "Steady CPU", "Ratio", "Stock classes", "Steady classes"),
                    List.of(plain.row("Read"), logged.row("Read, with CloudWatch logs and metrics")));
            report.target("a read takes at most " + MAX_CPU_RATIO + "x the CPU time", plain.ratio() <= MAX_CPU_RATIO);
        }
    }

    /** The two handlers run alternately, so that other load on the machine slows both alike. */
    private Comparison compare(UnpackedJar baseline, UnpackedJar steady, URI endpoint, Request request)
            throws IOException, InterruptedException {
        List<Long> baselineMillis = new ArrayList<>();
        List<Long> steadyMillis = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            baselineMillis.add(cpuMillis(baseline, endpoint, request));
            steadyMillis.add(cpuMillis(steady, endpoint, request));
        }
        return new Comparison(
                new Cost(baselineMillis.stream().sorted().toList(), classes(baseline, endpoint, request)),
                new Cost(steadyMillis.stream().sorted().toList(), classes(steady, endpoint, request)));
    }

    /** Counts the loaded classes, the JDK's included, in a separate run, because logging them takes time. */
    private long classes(UnpackedJar handler, URI endpoint, Request request) throws IOException, InterruptedException {
        Path log = installation.root().resolve("tools/benchmarks/target/" + handler.label() + "-classes.log");
        cpuMillis(handler, endpoint, request, "-Xlog:class+load:file=\"" + log + "\":none:filecount=0");
        try (Stream<String> lines = Files.lines(log)) {
            // ProcessHandle and the classes after it are loaded after the reply, only to read the CPU time.
            return lines.takeWhile(line -> !line.startsWith(ProcessHandle.class.getName() + " "))
                    .count();
        }
    }

    private static long cpuMillis(UnpackedJar handler, URI endpoint, Request request, String... extraOptions)
            throws IOException, InterruptedException {
        // The stock scaffold empties this folder.
        Path temp = Files.createTempDirectory(PrivateTempFolder.PREFIX);
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        command.addAll(List.of(extraOptions));
        command.addAll(List.of("-Djava.io.tmpdir=" + temp, "-cp", System.getProperty("java.class.path")));
        command.add(ColdStartProcess.class.getName());
        command.addAll(List.of(handler.folder().toString(), handler.entryPoint(), endpoint.toString()));

        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (OutputStream input = process.getOutputStream()) {
            input.write(request.toBytes());
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        int exitCode = process.waitFor();
        Files.delete(temp);

        List<String> lines = output.lines().toList();
        if (exitCode != 0 || !describesTheCluster(lines.get(lines.size() - 1))) {
            throw new IOException(handler.label() + " did not read the cluster: " + output);
        }
        return Long.parseLong(lines.get(lines.size() - 2));
    }

    private static boolean describesTheCluster(String json) {
        Reply reply = Reply.parse(json.getBytes(StandardCharsets.UTF_8));
        return reply.isSuccess() && reply.model().path("Arn").asText().endsWith(":cluster/shop");
    }
}
