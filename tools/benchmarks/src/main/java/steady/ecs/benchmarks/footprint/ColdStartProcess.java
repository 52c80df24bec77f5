package steady.ecs.benchmarks.footprint;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import steady.ecs.cli.lambda.LambdaFunction;

/**
 * The JVM that {@link ColdStart} measures. It answers the request on standard input, then prints the CPU milliseconds
 * that the whole process has used and, on the next line, the reply.
 */
final class ColdStartProcess {
    /** The arguments are the unpacked jar, its entry point and the AWS endpoint. */
    public static void main(String[] args) throws IOException {
        LambdaFunction function = new LambdaFunction(Path.of(args[0]), args[1], URI.create(args[2]), message -> {});
        byte[] reply = function.invoke(System.in.readAllBytes());
        Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        System.out.println(cpu.toMillis());
        System.out.write(reply);
        System.out.flush();
        // Lambda freezes the process after the reply, so shutdown hooks must not count.
        Runtime.getRuntime().halt(0);
    }
}
