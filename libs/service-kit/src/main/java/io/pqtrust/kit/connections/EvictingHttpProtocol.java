package io.pqtrust.kit.connections;

import io.pqtrust.kit.limit.ClientAddresses;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.coyote.AbstractProtocol;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.tomcat.util.net.NioEndpoint;
import org.springframework.boot.tomcat.TomcatWebServerFactory;

/**
 * Tomcat's HTTP/1.1, except that at the connection limit it closes idle and slow connections, and goes on accepting.
 */
public final class EvictingHttpProtocol extends Http11NioProtocol {
    /** Connections that the kernel holds until they are accepted. They cost no heap. */
    static final int BACKLOG = 4096;

    /** For Tomcat, which is given this class by its name. */
    public EvictingHttpProtocol() {
        super(new Endpoint());
    }

    public static void install(TomcatWebServerFactory server, int connections) {
        server.setProtocol(EvictingHttpProtocol.class.getName());
        server.addConnectorCustomizers(connector -> {
            var http = (AbstractProtocol<?>) connector.getProtocolHandler();
            http.setMaxConnections(connections);
            http.setAcceptCount(BACKLOG);
        });
    }

    private static final class Endpoint extends NioEndpoint {
        /** Each connection, from when the port was first found full with it. Only the acceptor's thread uses this. */
        private final Map<SocketChannel, EvictionPolicy.Wait> seen = new HashMap<>();

        @Override
        protected void countUpOrAwaitConnection() throws InterruptedException {
            while (isRunning() && !isPaused() && getConnectionCount() >= getMaxConnections()) {
                evict();
                Thread.sleep(EvictionPolicy.INTERVAL);
            }
            super.countUpOrAwaitConnection();
        }

        private void evict() {
            long now = System.nanoTime();
            seen.keySet().retainAll(connections.keySet());
            for (SocketChannel socket : connections.keySet()) {
                seen.computeIfAbsent(
                        socket,
                        _ -> new EvictionPolicy.Wait(
                                ClientAddresses.network(socket.socket().getInetAddress()), now));
            }
            List<Map.Entry<SocketChannel, EvictionPolicy.Wait>> waiting = seen.entrySet().stream()
                    .filter(connection -> awaited(connection.getKey()) != 0)
                    .toList();
            for (var chosen : EvictionPolicy.choose(waiting, Map.Entry::getValue, getMaxConnections())) {
                if (EvictionPolicy.isPastGrace(chosen.getValue().since(), getMaxConnections())) {
                    shutDown(chosen.getKey());
                }
            }
        }

        /**
         * What Tomcat polls the socket for: to read in a handshake, headers, a body or between requests, and to write
         * when the client does not read. While the service is at work on a call, or a stream is quiet, it is nothing.
         */
        private int awaited(SocketChannel socket) {
            return connections.get(socket) instanceof NioSocketWrapper wrapper ? wrapper.interestOps() : 0;
        }

        /** Tomcat then closes it on its own thread. A request that has only just arrived in full is still answered. */
        private void shutDown(SocketChannel socket) {
            try {
                if ((awaited(socket) & SelectionKey.OP_WRITE) != 0) {
                    socket.shutdownOutput();
                }
                socket.shutdownInput();
            } catch (IOException alreadyClosed) {
                // Its place is free as it is.
            }
        }
    }
}
