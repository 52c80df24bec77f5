package steady.ecs.simulator.wire;

import java.io.IOException;
import java.net.InetSocketAddress;
import javax.net.ServerSocketFactory;
import org.apache.hc.core5.http.ExceptionListener;
import org.apache.hc.core5.http.HttpConnection;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpRequestMapper;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.bootstrap.HttpServer;
import org.apache.hc.core5.http.impl.bootstrap.ServerBootstrap;
import org.apache.hc.core5.http.io.HttpRequestHandler;
import org.apache.hc.core5.http.io.HttpServerConnection;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.http.protocol.DefaultHttpProcessor;
import org.apache.hc.core5.http.protocol.HttpProcessor;
import org.apache.hc.core5.http.protocol.ResponseContent;
import org.apache.hc.core5.http.protocol.ResponseDate;
import org.apache.hc.core5.util.Timeout;

/** Sets up HttpCore's server. The JDK's own would overwrite the {@code Date} header, which is the virtual clock. */
public final class HttpServers {
    public static final String LOOPBACK = "127.0.0.1";

    private static final System.Logger LOG = System.getLogger(HttpServers.class.getName());
    private static final SocketConfig SOCKETS = SocketConfig.custom()
            .setBacklogSize(512)
            // A large reply takes two writes, and the second would otherwise wait some 40 ms for an ACK.
            .setTcpNoDelay(true)
            .setSoReuseAddress(true)
            .setSoTimeout(Timeout.DISABLED)
            .build();
    private static final Http1Config LIMITS = Http1Config.custom()
            .setBufferSize(32 * 1024)
            .setMaxLineLength(16 * 1024)
            .setMaxHeaderCount(200)
            .build();

    /** HttpCore's default would also close the connection after each HTTP 400, which is how ECS sends its errors. */
    private static final HttpProcessor HEADERS =
            new DefaultHttpProcessor(ResponseContent.INSTANCE, new ResponseDate(false));

    /** Gives every request to the router, whatever its {@code Host} header. Port 0 takes any free port. */
    public static HttpServer start(
            ServerSocketFactory sockets, InetSocketAddress address, HttpRequestMapper<HttpRequestHandler> router)
            throws IOException {
        HttpServer server = ServerBootstrap.bootstrap()
                .setServerSocketFactory(sockets)
                .setLocalAddress(address.getAddress())
                .setListenerPort(address.getPort())
                // Without a name, HttpCore looks this machine's up in DNS.
                .setCanonicalHostName(LOOPBACK)
                .setSocketConfig(SOCKETS)
                .setHttp1Config(LIMITS)
                .setHttpProcessor(HEADERS)
                .setRequestRouter(router)
                .setExceptionListener(new ConnectionCloser())
                .create();
        server.start();
        return server;
    }

    /** A handler throws this to close the connection without a reply: at once, or when the client gives up. */
    static final class NoReplyException extends IOException {
        private static final long serialVersionUID = 1L;

        private final boolean holdOpen;

        NoReplyException(boolean holdOpen) {
            this.holdOpen = holdOpen;
        }
    }

    /** Closes in the orderly way. HttpCore would reset the connection, which clients report as another error. */
    private static final class ConnectionCloser implements ExceptionListener {
        @Override
        public void onError(HttpConnection connection, Exception error) {
            try (connection) {
                if (error instanceof NoReplyException noReply && noReply.holdOpen) {
                    // The client is waiting for its reply and sends nothing, so this read ends when it disconnects.
                    ((HttpServerConnection) connection).receiveRequestHeader();
                }
            } catch (IOException | HttpException e) {
                error.addSuppressed(e);
            }
            onError(error);
        }

        @Override
        public void onError(Exception error) {
            LOG.log(System.Logger.Level.DEBUG, "A connection ended", error);
        }
    }
}
