package io.pqtrust.e2e.faults;

import io.pqtrust.devstack.FreePorts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Stands between a client and a server on loopback, and fails their connections when it is told to. */
final class FaultProxy implements AutoCloseable {
    /** What becomes of traffic. */
    enum Mode {
        OPEN,
        /** Connections are reset. */
        CUT,
        /** Requests arrive, and their answers do not. */
        MUTE
    }

    /** How one connection's bytes are passed on. Each method returns when its direction has ended. */
    interface Protocol {
        void requests() throws IOException;

        void answers() throws IOException;
    }

    /** One connection. */
    final class Connection {
        final Socket client;
        volatile Socket server = new Socket();
        private volatile boolean stranded;

        private Connection(Socket client) {
            this.client = client;
        }

        FaultProxy link() {
            return FaultProxy.this;
        }

        void request(byte[] bytes, int length) throws IOException {
            server.getOutputStream().write(bytes, 0, length);
        }

        void answer(byte[] bytes, int length) throws IOException {
            if (mode != Mode.MUTE) {
                client.getOutputStream().write(bytes, 0, length);
            }
        }

        void cut() {
            connections.remove(this);
            quietly(server);
            if (!stranded) {
                quietly(client);
            }
        }
    }

    final WriteFaults writes = new WriteFaults();
    private final ServerSocket listener;
    private final int target;
    private final Function<Connection, Protocol> dialect;
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
    private final Set<Socket> abandoned = ConcurrentHashMap.newKeySet();
    private final List<Integer> servers = new CopyOnWriteArrayList<>();
    private final AtomicInteger turn = new AtomicInteger();
    private volatile Mode mode = Mode.OPEN;

    FaultProxy(int target, Function<Connection, Protocol> dialect) {
        this.target = target;
        servers.add(target);
        this.dialect = dialect;
        try {
            listener = new ServerSocket(FreePorts.find(), 200, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Thread.ofVirtual().start(this::accept);
    }

    /** For a protocol that is not looked into. */
    static Protocol opaque(Connection connection) {
        return new Protocol() {
            @Override
            public void requests() throws IOException {
                byte[] bytes = new byte[32 * 1024];
                for (int read; (read = connection.client.getInputStream().read(bytes)) > 0; ) {
                    connection.request(bytes, read);
                }
            }

            @Override
            public void answers() throws IOException {
                byte[] bytes = new byte[32 * 1024];
                for (int read; (read = connection.server.getInputStream().read(bytes)) > 0; ) {
                    connection.answer(bytes, read);
                }
            }
        };
    }

    int port() {
        return listener.getLocalPort();
    }

    int target() {
        return target;
    }

    /** Spreads new connections over one more server too, as a load balancer does. */
    void addServer(int port) {
        servers.add(port);
    }

    /** A connection that has lost bytes is of no more use, so the end of a silence resets them all, as a cut does. */
    void set(Mode next) {
        boolean reset = next == Mode.CUT || mode == Mode.MUTE;
        if (reset) {
            mode = Mode.CUT;
            connections.forEach(Connection::cut);
        }
        mode = next;
    }

    /** The server loses every connection, and the client is never told, as when a host vanishes. New ones work. */
    void strand() {
        for (Connection connection : connections) {
            connection.stranded = true;
            abandoned.add(connection.client);
            connection.cut();
        }
    }

    @Override
    public void close() {
        quietly(listener);
        set(Mode.CUT);
        abandoned.forEach(FaultProxy::quietly);
    }

    private void accept() {
        try {
            while (true) {
                var connection = new Connection(listener.accept());
                Thread.ofVirtual().start(() -> serve(connection));
            }
        } catch (IOException closed) {
            quietly(listener);
        }
    }

    private void serve(Connection connection) {
        connections.add(connection);
        pump(connection, () -> {
            if (mode != Mode.CUT) {
                connection.client.setTcpNoDelay(true);
                connect(connection);
                Protocol speaker = dialect.apply(connection);
                Thread.ofVirtual().start(() -> pump(connection, speaker::answers));
                speaker.requests();
            }
        });
    }

    /** Tries each server once, in turn. */
    private void connect(Connection connection) throws IOException {
        int first = turn.getAndIncrement();
        for (int attempt = 1; ; attempt++) {
            int port = servers.get((first + attempt) % servers.size());
            try {
                connection.server.setTcpNoDelay(true);
                connection.server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
                return;
            } catch (ConnectException refused) {
                if (attempt == servers.size()) {
                    throw refused;
                }
                connection.server = new Socket();
            }
        }
    }

    private interface Pump {
        void run() throws IOException;
    }

    private static void pump(Connection connection, Pump pump) {
        try {
            pump.run();
        } catch (IOException ended) {
            // One side has gone, and the other follows.
        } finally {
            connection.cut();
        }
    }

    private static void quietly(AutoCloseable socket) {
        try {
            socket.close();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
