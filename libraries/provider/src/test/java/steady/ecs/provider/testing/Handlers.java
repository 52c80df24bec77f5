package steady.ecs.provider.testing;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.LambdaLogger;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.mockito.Mockito;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.cloudformation.ResourceType;

/** A type's handlers in this JVM, entered as Lambda enters them, with the embedded ECS as their AWS. */
public final class Handlers {
    /** One server for all tests. Each test has an account of its own on it. */
    public static final EmbeddedEcs ECS = EmbeddedEcs.start();

    static {
        System.setProperty("aws.endpointUrl", ECS.endpoint().toString());
    }

    private final ResourceType type;
    private Consumer<String> log = message -> {};

    public Handlers(RequestStreamHandler entryPoint, String schemaFile) {
        LambdaLogger logger = new LambdaLogger() {
            @Override
            public void log(String message) {
                log.accept(message);
            }

            @Override
            public void log(byte[] message) {
                log(new String(message, StandardCharsets.UTF_8));
            }
        };
        // A stub keeps no record of its calls, of which a test run makes a great many.
        Context context = mock(Context.class, Mockito.withSettings().stubOnly());
        when(context.getLogger()).thenReturn(logger);
        try {
            type = new ResourceType(
                    new ObjectMapper().readTree(entryPoint.getClass().getResourceAsStream("/" + schemaFile)),
                    request -> invoke(entryPoint, request, context));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public ResourceType type() {
        return type;
    }

    void logTo(Consumer<String> sink) {
        log = sink;
    }

    private static byte[] invoke(RequestStreamHandler entryPoint, byte[] request, Context context) {
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        try {
            entryPoint.handleRequest(new ByteArrayInputStream(request), reply, context);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return reply.toByteArray();
    }
}
