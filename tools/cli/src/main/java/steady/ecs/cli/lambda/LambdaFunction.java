package steady.ecs.cli.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.function.Consumer;
import lombok.SneakyThrows;
import steady.ecs.simulator.cloudformation.Provider;

/** A handler jar, run as Lambda runs it: in a class loader of its own, one invocation at a time. */
public final class LambdaFunction implements Provider, AutoCloseable {
    private static final String RUNTIME = "com.amazonaws.services.lambda.runtime.";
    private static final int INVOCATION_MILLIS = 60_000;

    private interface HandlerCall {
        void run() throws ReflectiveOperationException;
    }

    private final URLClassLoader loader;
    private final String className;
    private final String methodName;
    private final URI endpoint;
    private final Consumer<String> log;

    private Object instance;
    private Method method;
    private Object context;

    /**
     * Nothing is loaded until it is needed.
     *
     * @param entryPoint the handler, as {@code class::method}
     * @param endpoint where all of the function's AWS calls go
     * @param log gets each message that Lambda would log
     */
    @SneakyThrows(MalformedURLException.class)
    public LambdaFunction(Path jar, String entryPoint, URI endpoint, Consumer<String> log) {
        PrivateTempFolder.require();
        String[] parts = entryPoint.split("::", 2);
        this.className = parts[0];
        this.methodName = parts[1];
        this.endpoint = endpoint;
        this.log = log;
        this.loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
    }

    /** Runs Lambda's init phase alone. Otherwise the first invocation does. */
    public synchronized void initialise() {
        withInstance(() -> {});
    }

    @Override
    public synchronized byte[] invoke(byte[] request) {
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        withInstance(() -> method.invoke(instance, new ByteArrayInputStream(request), reply, context));
        return reply.toByteArray();
    }

    private void withInstance(HandlerCall call) {
        // Clients are built lazily, so any invocation may be the one that reads these settings.
        SdkSettings.confineTo(endpoint);
        Thread thread = Thread.currentThread();
        ClassLoader callers = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            if (instance == null) {
                start();
            }
            call.run();
        } catch (InvocationTargetException e) {
            throw new IllegalStateException(className + " threw " + e.getCause(), e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot call " + className + "::" + methodName, e);
        } finally {
            thread.setContextClassLoader(callers);
        }
    }

    /** Gives the next invocation a new instance of the handler. The classes stay loaded. */
    public synchronized void discardInstance() {
        instance = null;
    }

    @Override
    @SneakyThrows(IOException.class)
    public void close() {
        loader.close();
    }

    private void start() throws ReflectiveOperationException {
        Object logger = implement("LambdaLogger", (self, called, args) -> {
            log.accept(args[0] instanceof byte[] bytes ? new String(bytes, UTF_8) : String.valueOf(args[0]));
            return null;
        });
        context = implement("Context", (self, called, args) -> switch (called.getName()) {
            case "getLogger" -> logger;
            case "getRemainingTimeInMillis" -> INVOCATION_MILLIS;
            default -> throw new UnsupportedOperationException("Context." + called.getName());
        });
        Class<?> handler = loader.loadClass(className);
        method = handler.getMethod(
                methodName, InputStream.class, OutputStream.class, loader.loadClass(RUNTIME + "Context"));
        instance = handler.getConstructor().newInstance();
    }

    /** Lambda's interfaces are inside the jar, so they can be implemented only at run time. */
    private Object implement(String name, InvocationHandler behaviour) throws ClassNotFoundException {
        return Proxy.newProxyInstance(loader, new Class<?>[] {loader.loadClass(RUNTIME + name)}, behaviour);
    }
}
