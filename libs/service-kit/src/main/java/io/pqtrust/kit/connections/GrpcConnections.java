package io.pqtrust.kit.connections;

import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.pqtrust.kit.limit.ClientAddresses;
import java.net.SocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Limits the gRPC port's connections, from before their handshake. At the limit it closes those on which no call is
 * being served. gRPC has no limit and gives no hold on a connection, so this supplies the channel that accepts them.
 */
public final class GrpcConnections implements ServerInterceptor, AutoCloseable {
    private record Ends(
            @Nullable SocketAddress remote, @Nullable SocketAddress local) {}

    private final EventLoopGroup acceptor = eventLoops("grpc-acceptor", 1);
    /** Zero threads is Netty's default number. */
    private final EventLoopGroup workers = eventLoops("grpc-worker", 0);

    private final Map<Ends, Connection> open = new ConcurrentHashMap<>();
    private final int places;

    public GrpcConnections(int places) {
        this.places = places;
    }

    public void install(NettyServerBuilder server) {
        server.bossEventLoopGroup(acceptor)
                .workerEventLoopGroup(workers)
                .withOption(ChannelOption.SO_BACKLOG, EvictingHttpProtocol.BACKLOG)
                .channelFactory(() -> {
                    var listener = new NioServerSocketChannel();
                    listener.pipeline().addLast(new Admission());
                    return listener;
                })
                .intercept(this);
    }

    /** A call is being served from when its request has arrived until its answer is handed to the transport. */
    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        Connection connection = open.get(new Ends(
                call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR),
                call.getAttributes().get(Grpc.TRANSPORT_ATTR_LOCAL_ADDR)));
        if (connection == null) {
            return next.startCall(call, headers);
        }
        var watched = new SimpleForwardingServerCall<>(call) {
            @Override
            public void close(Status status, Metadata trailers) {
                connection.served(call);
                super.close(status, trailers);
            }
        };
        return new SimpleForwardingServerCallListener<>(next.startCall(watched, headers)) {
            @Override
            public void onHalfClose() {
                connection.serving.add(call);
                super.onHalfClose();
            }

            @Override
            public void onCancel() {
                connection.served(call);
                super.onCancel();
            }

            @Override
            public void onComplete() {
                connection.served(call);
                super.onComplete();
            }
        };
    }

    @Override
    public void close() {
        var _ = acceptor.shutdownGracefully(0, 1, TimeUnit.SECONDS);
        var _ = workers.shutdownGracefully(0, 1, TimeUnit.SECONDS);
    }

    private static EventLoopGroup eventLoops(String name, int threads) {
        return new MultiThreadIoEventLoopGroup(
                threads, new DefaultThreadFactory(name, true), NioIoHandler.newFactory());
    }

    /** Sees each accepted connection before gRPC does, on the acceptor's thread. */
    private final class Admission extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext listener, Object accepted) {
            var channel = (SocketChannel) accepted;
            var ends = new Ends(channel.remoteAddress(), channel.localAddress());
            var connection = new Connection(channel);
            open.put(ends, connection);
            listener.fireChannelRead(channel);
            var _ = channel.closeFuture().addListener(_ -> open.remove(ends, connection));
            if (listener.channel().config().isAutoRead()) {
                acceptWhenThereIsRoom(listener.channel());
            }
        }

        private void acceptWhenThereIsRoom(Channel listener) {
            boolean full = open.size() >= places;
            listener.config().setAutoRead(!full);
            if (full && listener.isOpen()) {
                List<Connection> waiting = open.values().stream()
                        .filter(connection -> connection.serving.isEmpty())
                        .toList();
                EvictionPolicy.choose(waiting, Connection::waited, places).stream()
                        .filter(connection -> EvictionPolicy.isPastGrace(connection.opened, places))
                        .forEach(Connection::close);
                var _ = acceptor.schedule(
                        () -> acceptWhenThereIsRoom(listener), EvictionPolicy.INTERVAL.toNanos(), TimeUnit.NANOSECONDS);
            }
        }
    }

    private static final class Connection {
        private final Set<ServerCall<?, ?>> serving = ConcurrentHashMap.newKeySet();
        private final long opened = System.nanoTime();
        private final Channel channel;
        private final String address;
        private volatile long idleSince = opened;

        Connection(SocketChannel channel) {
            this.channel = channel;
            address = ClientAddresses.network(channel.remoteAddress().getAddress());
        }

        EvictionPolicy.Wait waited() {
            return new EvictionPolicy.Wait(address, idleSince);
        }

        void served(ServerCall<?, ?> call) {
            if (serving.remove(call)) {
                idleSince = System.nanoTime();
            }
        }

        /** Goes past gRPC's handler, which would first wait for the calls that are still arriving. */
        void close() {
            ChannelHandlerContext first = channel.pipeline().firstContext();
            var _ = first == null ? channel.close() : first.close();
        }
    }
}
