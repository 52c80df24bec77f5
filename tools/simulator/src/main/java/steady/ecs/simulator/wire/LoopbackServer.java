package steady.ecs.simulator.wire;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ServerSocketFactory;

/**
 * A small HTTP/1.1 server with keep-alive, on 127.0.0.1. The JDK's own would overwrite the {@code Date} header, which
 * here is the virtual clock.
 */
public final class LoopbackServer implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(LoopbackServer.class.getName());
    private static final int BACKLOG = 512;
    private static final int BUFFER = 32 * 1024;

    private final ServerSocket listener;
    private final AwsEndpoint endpoint;
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();

    private LoopbackServer(ServerSocket listener, AwsEndpoint endpoint) {
        this.listener = listener;
        this.endpoint = endpoint;
    }

    public static LoopbackServer start(ServerSocketFactory sockets, AwsEndpoint endpoint) {
        try {
            InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
            LoopbackServer server = new LoopbackServer(sockets.createServerSocket(0, BACKLOG, loopback), endpoint);
            inBackground(server::accept);
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot listen on 127.0.0.1", e);
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    @Override
    public void close() {
        closeQuietly(listener);
        connections.forEach(LoopbackServer::closeQuietly);
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Socket socket = listener.accept();
                connections.add(socket);
                inBackground(() -> serve(socket));
            } catch (IOException e) {
                LOG.log(System.Logger.Level.DEBUG, "No connection accepted", e);
            }
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(socket.getInputStream());
            OutputStream out = new BufferedOutputStream(socket.getOutputStream(), BUFFER);
            boolean open = true;
            while (open && !listener.isClosed()) {
                open = exchange(in, out);
            }
        } catch (IOException e) {
            LOG.log(System.Logger.Level.DEBUG, "The client left", e);
        } finally {
            connections.remove(socket);
        }
    }

    /** Serves one request, and tells whether the connection can carry another. */
    private boolean exchange(InputStream in, OutputStream out) throws IOException {
        try {
            HttpRequest request = new HttpRequest(in, out);
            return endpoint.serve(request, in, out)
                    && !request.header("Connection").equalsIgnoreCase("close");
        } catch (ProtocolException e) {
            new HttpReply(400, "text/plain", e.getMessage().getBytes(StandardCharsets.UTF_8))
                    .header("Connection", "close")
                    .write(out);
            return false;
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "embedded-ecs");
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.log(System.Logger.Level.DEBUG, "Already closed", e);
        }
    }
}
