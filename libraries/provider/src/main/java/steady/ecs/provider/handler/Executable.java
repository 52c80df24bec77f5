package steady.ecs.provider.handler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import software.amazon.cloudformation.loggers.LogPublisher;

/**
 * Runs one invocation as a program, as cfn does in a container. The request is the only argument, the reply goes to
 * standard output between the two lines that cfn looks for, and the log goes to standard error.
 */
public final class Executable {
    /** Returns the exit code. A reply of FAILED is still an answer, so its code is 0. */
    public static int run(ResourceEntryPoint<?, ?> entryPoint, String[] args) throws IOException {
        if (args.length != 1) {
            System.err.println("Give one argument: the handler's request, as JSON.");
            return 1;
        }
        entryPoint.logTo(new LogPublisher() {
            @Override
            protected void publishMessage(String message) {
                System.err.println(message.stripTrailing());
            }
        });
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        entryPoint.processRequest(new ByteArrayInputStream(args[0].getBytes(UTF_8)), reply);

        PrintStream out = new PrintStream(System.out, true, UTF_8);
        out.println("__CFN_RESOURCE_START_RESPONSE__");
        out.println(reply.toString(UTF_8));
        out.println("__CFN_RESOURCE_END_RESPONSE__");
        return out.checkError() ? 1 : 0;
    }
}
