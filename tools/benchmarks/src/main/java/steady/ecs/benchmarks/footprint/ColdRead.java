package steady.ecs.benchmarks.footprint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.RelaxedJson;
import steady.ecs.cli.lambda.PrivateTempFolder;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;

/**
 * A read that a new JVM answers.
 *
 * @param logged whether the handler publishes logs and metrics to CloudWatch, as a registered type does
 * @param arn what the reply must hold
 */
record ColdRead(ResourceKind kind, boolean logged, URI endpoint, Request request, String arn) {
    /** The collector and compiler settings are those of Lambda's Java 17 runtime. */
    private static final List<String> JVM_OPTIONS = List.of("-Xmx200m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

    /** What a process has used since it was started. */
    record Usage(Duration cpu, Duration time) {}

    /** The usage at the end of the entry point's constructor, and at the reply. */
    record Run(Usage initialised, Usage replied) {
        double totalMillis() {
            return replied.cpu().toMillis();
        }

        double invocationMillis() {
            return totalMillis() - initialised.cpu().toMillis();
        }

        double invocationShare() {
            return invocationMillis() / totalMillis();
        }
    }

    /** Makes a cluster and a running service, and returns a read of each, without CloudWatch and with it. */
    static List<ColdRead> ofBothTypes(Account account, URI endpoint) {
        String cluster = account.call("CreateCluster", RelaxedJson.of("{clusterName: 'shop'}"))
                .at("/cluster/clusterArn")
                .asText();
        account.call("RegisterTaskDefinition", RelaxedJson.of("""
                {family: 'web', networkMode: 'awsvpc', cpu: '256', memory: '512',
                 containerDefinitions: [{name: 'web', image: 'registry.example.com/web:v1'}]}"""));
        String service = account.call("CreateService", RelaxedJson.of("""
                {cluster: 'shop', serviceName: 'web', taskDefinition: 'web', desiredCount: 2, launchType: 'FARGATE',
                 networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a']}}}"""))
                .at("/service/serviceArn")
                .asText();
        account.advance(Duration.ofMinutes(5));

        Credentials credentials = Credentials.of(account.accessKeyId());
        List<ColdRead> reads = new ArrayList<>();
        for (ResourceKind kind : ResourceKind.values()) {
            boolean isCluster = kind == ResourceKind.CLUSTER;
            String identifier = isCluster ? "{ClusterName: 'shop'}" : "{ServiceArn: '" + service + "'}";
            String arn = isCluster ? cluster : service;
            Request read =
                    Request.read(kind.typeName(), RelaxedJson.of(identifier)).withCredentials(credentials);
            reads.add(new ColdRead(kind, false, endpoint, read, arn));
            reads.add(new ColdRead(kind, true, endpoint, read.withProviderLogging(credentials, "handler-logs"), arn));
        }
        return reads;
    }

    String label() {
        return "Read a " + kind.word() + (logged ? ", with CloudWatch" : "");
    }

    /** Runs the read with this share of a core, or with no limit if that is {@link CpuLimit#NONE}. */
    Run run(UnpackedJar handler, double share, String... jvmOptions) throws IOException, InterruptedException {
        // The stock scaffold empties this folder.
        Path temp = Files.createTempDirectory(PrivateTempFolder.PREFIX);
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command(handler, temp, jvmOptions))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        CpuLimit limit = CpuLimit.on(process.toHandle(), share);
        try (limit;
                OutputStream input = process.getOutputStream();
                BufferedReader output = process.inputReader(UTF_8)) {
            requireLine(output, handler);
            Usage initialised = usage(process, start);
            input.write(request.toBytes());
            input.write('\n');
            input.flush();
            String reply = requireLine(output, handler);
            Run run = new Run(initialised, usage(process, start));
            if (!Reply.parse(reply.getBytes(UTF_8)).isSuccess() || !reply.contains(arn)) {
                throw new IOException(handler.label() + " did not read " + arn + ": " + reply);
            }
            return run;
        } finally {
            process.destroyForcibly().waitFor();
            Files.delete(temp);
        }
    }

    /** Counts the loaded classes, the JDK's included, and leaves their list in a file. Logging them takes time. */
    long classes(UnpackedJar handler, Path list) throws IOException, InterruptedException {
        run(handler, CpuLimit.NONE, "-Xlog:class+load:file=\"" + list + "\":none:filecount=0");
        try (Stream<String> lines = Files.lines(list)) {
            return lines.count();
        }
    }

    private List<String> command(UnpackedJar handler, Path temp, String... jvmOptions) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        command.addAll(List.of(jvmOptions));
        command.addAll(List.of("-Djava.io.tmpdir=" + temp, "-cp", System.getProperty("java.class.path")));
        command.add(ColdStartProcess.class.getName());
        command.addAll(List.of(handler.folder().toString(), handler.entryPoint(), endpoint.toString()));
        return command;
    }

    private static String requireLine(BufferedReader output, UnpackedJar handler) throws IOException {
        String line = output.readLine();
        if (line == null) {
            throw new IOException(handler.label() + " ended without a reply.");
        }
        return line;
    }

    private static Usage usage(Process process, long startNanos) {
        return new Usage(
                process.info().totalCpuDuration().orElseThrow(), Duration.ofNanos(System.nanoTime() - startNanos));
    }
}
