package steady.ecs.benchmarks.footprint;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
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
import steady.ecs.cli.lambda.PrivateTempFolder;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;

/** What a new JVM spends before it has read a cluster. */
public record ColdStart(Installation installation, StockScaffold stock) implements Benchmark {
    private static final int RUNS = 11;
    private static final double MAX_CPU_RATIO = 0.7;
    private static final int MAX_CLASSES = 4800;

    /** The collector and compiler settings are those of Lambda's Java 17 runtime. */
    private static final List<String> JVM_OPTIONS = List.of("-Xmx200m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

    private record Function(String label, UnpackedJar code, String entryPoint, URI endpoint) {}

    /** @param cpuMillis one for each run, in ascending order */
    private record Cost(List<Long> cpuMillis, long classes) {
        long median() {
            return cpuMillis.get(cpuMillis.size() / 2);
        }
    }

    private record Comparison(Cost stock, Cost steady) {
        double ratio() {
            return (double) steady.median() / stock.median();
        }
    }

    @Override
    public String name() {
        return "cold-start";
    }

    @Override
    public String description() {
        return "From JVM start to the reply to a cluster read, in a 200 MB heap. Real CPU time, median of " + RUNS
                + ".";
    }

    @Override
    public void run(MarkdownReport report) throws IOException, InterruptedException {
        try (EmbeddedEcs ecs = EmbeddedEcs.start();
                UnpackedJar stockCode = UnpackedJar.of(stock.jar());
                UnpackedJar steadyCode = UnpackedJar.of(installation.jar(ResourceKind.CLUSTER))) {
            Function baseline = new Function("stock", stockCode, StockScaffold.ENTRY_POINT, ecs.endpoint());
            Function steady =
                    new Function("steady", steadyCode, installation.entryPoint(ResourceKind.CLUSTER), ecs.endpoint());
            Account account = ecs.newAccount();
            account.call("CreateCluster", "{\"clusterName\": \"shop\"}");
            Credentials credentials = Credentials.of(account.accessKeyId());
            Request read = Request.read(
                            ResourceKind.CLUSTER.typeName(),
                            JsonNodeFactory.instance.objectNode().put("ClusterName", "shop"))
                    .withCredentials(credentials);

            Comparison plain = compare(baseline, steady, read);
            Comparison logged = compare(baseline, steady, read.withProviderLogging(credentials, "handler-logs"));

            report.table(
                    List.of("Request", "Stock CPU", "Steady CPU", "Ratio", "Stock classes", "Steady classes"),
                    List.of(row("Read", plain), row("Read, with CloudWatch logs and metrics", logged)));
            report.target("a read takes at most " + MAX_CPU_RATIO + "x the CPU time", plain.ratio() <= MAX_CPU_RATIO);
            report.target(
                    "a read loads at most %,d classes".formatted(MAX_CLASSES),
                    plain.steady().classes() <= MAX_CLASSES);
        }
    }

    /** The two take turns, so that a busy moment on the machine costs both. */
    private Comparison compare(Function baseline, Function steady, Request request)
            throws IOException, InterruptedException {
        List<Long> baselineMillis = new ArrayList<>();
        List<Long> steadyMillis = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            baselineMillis.add(cpuMillis(baseline, request));
            steadyMillis.add(cpuMillis(steady, request));
        }
        return new Comparison(
                new Cost(baselineMillis.stream().sorted().toList(), classes(baseline, request)),
                new Cost(steadyMillis.stream().sorted().toList(), classes(steady, request)));
    }

    /** Counted in a run of its own, since logging them takes time. The JDK's classes count too. */
    private long classes(Function function, Request request) throws IOException, InterruptedException {
        Path log = installation.root().resolve("tools/benchmarks/target/" + function.label() + "-classes.log");
        cpuMillis(function, request, "-Xlog:class+load:file=\"" + log + "\":none:filecount=0");
        try (Stream<String> lines = Files.lines(log)) {
            // What follows is loaded after the reply, to read the CPU time.
            return lines.takeWhile(line -> !line.startsWith(ProcessHandle.class.getName() + " "))
                    .count();
        }
    }

    private static long cpuMillis(Function function, Request request, String... extraOptions)
            throws IOException, InterruptedException {
        // The stock scaffold empties this folder.
        Path temp = Files.createTempDirectory(PrivateTempFolder.PREFIX);
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        command.addAll(List.of(extraOptions));
        command.addAll(List.of("-Djava.io.tmpdir=" + temp, "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(
                ColdStartProcess.class.getName(), function.code().folder().toString(), function.entryPoint()));
        command.add(function.endpoint().toString());

        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (OutputStream input = process.getOutputStream()) {
            input.write(request.toBytes());
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        int exitCode = process.waitFor();
        Files.delete(temp);

        List<String> lines = output.lines().toList();
        if (exitCode != 0 || !readTheCluster(lines.get(lines.size() - 1))) {
            throw new IOException(function.label() + " did not read the cluster: " + output);
        }
        return Long.parseLong(lines.get(lines.size() - 2));
    }

    private static boolean readTheCluster(String json) {
        Reply reply = Reply.parse(json.getBytes(StandardCharsets.UTF_8));
        return reply.isSuccess() && reply.model().path("Arn").asText().endsWith(":cluster/shop");
    }

    private static List<String> row(String label, Comparison comparison) {
        return List.of(
                label,
                time(comparison.stock()),
                time(comparison.steady()),
                "%.2f".formatted(comparison.ratio()),
                "%,d".formatted(comparison.stock().classes()),
                "%,d".formatted(comparison.steady().classes()));
    }

    private static String time(Cost cost) {
        return "%,d ms (%,d to %,d)"
                .formatted(
                        cost.median(), cost.cpuMillis().get(0), cost.cpuMillis().get(RUNS - 1));
    }
}
