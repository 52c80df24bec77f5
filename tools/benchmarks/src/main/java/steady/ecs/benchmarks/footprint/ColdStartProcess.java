package steady.ecs.benchmarks.footprint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Path;
import steady.ecs.cli.lambda.LambdaFunction;

/**
 * The JVM that {@link ColdRead} measures from outside. Like Lambda's runtime, it constructs the handler, says so with a
 * line, and then answers one line of request with one of reply. It ends when its input does.
 */
final class ColdStartProcess {
    /** The arguments are the unpacked jar, its entry point and the AWS endpoint. */
    public static void main(String[] args) throws IOException {
        // A line that the handler prints must not be taken for its reply.
        PrintStream output = System.out;
        System.setOut(System.err);
        LambdaFunction function = new LambdaFunction(Path.of(args[0]), args[1], URI.create(args[2]), message -> {});
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        function.initialise();
        output.println();
        output.write(function.invoke(input.readLine().getBytes(UTF_8)));
        output.println();
        input.readLine();
        // Lambda freezes the process after the reply, so no shutdown hook runs.
        Runtime.getRuntime().halt(0);
    }
}
