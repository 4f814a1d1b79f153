package io.pqtrust.kit.tls;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.ServerCredentials;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.NettySslContextServerCredentials;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.grpc.server.autoconfigure.GrpcServerProperties;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.grpc.server.NettyGrpcServerFactory;
import org.springframework.grpc.server.ServerBuilderCustomizer;
import org.springframework.grpc.server.lifecycle.GrpcServerLifecycle;
import org.springframework.grpc.server.service.GrpcServiceConfigurer;
import org.springframework.grpc.server.service.GrpcServiceDiscoverer;

/** The gRPC server where TLS is on. Spring Boot's own takes keys but no context, so it could only use the JDK's TLS. */
@Configuration(proxyBeanMethods = false)
class GrpcTls {
    @Bean
    NettyGrpcServerFactory tlsGrpcServerFactory(
            ServerTls tls,
            GrpcServerProperties properties,
            List<ServerBuilderCustomizer<NettyServerBuilder>> customizers,
            GrpcServiceDiscoverer discoverer,
            GrpcServiceConfigurer configurer) {
        var http2 = new ApplicationProtocolConfig(
                ApplicationProtocolConfig.Protocol.ALPN,
                ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                ApplicationProtocolNames.HTTP_2);
        ServerCredentials credentials = NettySslContextServerCredentials.create(new JdkSslContext(
                tls.context(), false, null, IdentityCipherSuiteFilter.INSTANCE, http2, ClientAuth.NONE, null, false));
        var address = new InetSocketAddress(properties.getAddress(), requireNonNull(properties.getPort()));
        var factory =
                new NettyGrpcServerFactory(
                        address.getHostString() + ":" + address.getPort(), customizers, null, null, null) {
                    @Override
                    protected NettyServerBuilder newServerBuilder() {
                        return limited(NettyServerBuilder.forAddress(address, credentials), properties);
                    }
                };
        discoverer.findServices().forEach(service -> factory.addService(configurer.configure(service, factory)));
        return factory;
    }

    @Bean
    GrpcServerLifecycle tlsGrpcServerLifecycle(
            NettyGrpcServerFactory factory, GrpcServerProperties properties, ApplicationEventPublisher events) {
        return new GrpcServerLifecycle(factory, properties.getShutdown().getGracePeriod(), events);
    }

    /** Keeps Spring Boot's settings for connections working. */
    private static NettyServerBuilder limited(NettyServerBuilder server, GrpcServerProperties properties) {
        GrpcServerProperties.Keepalive keepalive = properties.getKeepalive();
        set(keepalive.getTime(), server::keepAliveTime);
        set(keepalive.getTimeout(), server::keepAliveTimeout);
        set(keepalive.getPermit().getTime(), server::permitKeepAliveTime);
        set(keepalive.getConnection().getMaxIdleTime(), server::maxConnectionIdle);
        set(keepalive.getConnection().getMaxAge(), server::maxConnectionAge);
        set(keepalive.getConnection().getGracePeriod(), server::maxConnectionAgeGrace);
        return server.permitKeepAliveWithoutCalls(keepalive.getPermit().isWithoutCalls());
    }

    private static void set(@Nullable Duration value, BiConsumer<Long, TimeUnit> setting) {
        if (value != null) {
            setting.accept(value.toNanos(), NANOSECONDS);
        }
    }
}
