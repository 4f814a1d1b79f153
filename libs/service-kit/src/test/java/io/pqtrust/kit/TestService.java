package io.pqtrust.kit;

import io.grpc.CallOptions;
import io.grpc.ClientInterceptors;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.pqtrust.api.Headers;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Secret;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.kit.auth.BearerToken;
import io.pqtrust.kit.time.RetentionClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * A service inside the test's JVM, on real PostgreSQL and a clock that the test moves. Kafka is down unless the test
 * starts a broker on {@link #kafkaPort}, and the trust list is absent until the test pins one.
 */
public final class TestService implements AutoCloseable {
    private final Class<?> application;
    private final Map<String, String> settings = new HashMap<>();
    private MovingClock clock = new MovingClock();
    private final int port = FreePorts.find();
    private final Path trustList = TestDatabases.scratch("service").resolve("trust-list.pem");
    private final String adminToken = BearerToken.random("").reveal();
    private ConfigurableApplicationContext context;
    private ManagedChannel channel;
    private boolean jumps;

    public TestService(Class<?> application) {
        this.application = application;
        Database database = TestDatabases.create();
        settings.put("spring.config.import", "classpath:service-kit.yaml");
        settings.put("spring.main.register-shutdown-hook", "false");
        settings.put("spring.datasource.url", database.jdbcUrl());
        settings.put("spring.datasource.username", database.username());
        settings.put("spring.datasource.password", database.password());
        settings.put("spring.kafka.bootstrap-servers", "127.0.0.1:" + kafkaPort());
        settings.put(
                "pqtrust.master-key",
                Base64.getEncoder().encodeToString(Secret.random().reveal()));
        settings.put("pqtrust.admin-token", adminToken);
        settings.put("pqtrust.trust-list", trustList.toString());
        settings.put("server.port", String.valueOf(port));
        settings.put("spring.grpc.server.port", String.valueOf(port + 1));
        settings.put("logging.level.root", "error");
        settings.put("logging.level.org.apache.kafka", "off");
    }

    /** Another replica of this service: the same database, clock, secrets and trust list, on ports of its own. */
    public TestService replica() {
        var replica = new TestService(application);
        replica.clock = clock;
        replica.jumps = jumps;
        settings.forEach((name, value) -> {
            if (!name.endsWith(".port")) {
                replica.with(name, value);
            }
        });
        return replica;
    }

    public TestService with(String setting, String value) {
        settings.put(setting, value);
        return this;
    }

    /** Moving the clock is then a jump, of which the service is as wary as in production. Otherwise it is time passing. */
    public TestService withJumpingClock() {
        jumps = true;
        return this;
    }

    public TestService pin(String trustListFile) {
        try {
            Files.writeString(trustList, trustListFile);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    public TestService start() {
        context = new SpringApplicationBuilder(application)
                .initializers((GenericApplicationContext beans) -> {
                    beans.registerBean(
                            "testClock", Clock.class, () -> clock, definition -> definition.setPrimary(true));
                    if (!jumps) {
                        beans.registerBean(
                                "testRetention",
                                RetentionClock.class,
                                () -> new TrustedClock(clock),
                                definition -> definition.setPrimary(true));
                    }
                })
                .run(settings.entrySet().stream()
                        .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                        .toArray(String[]::new));
        channel = Grpc.newChannelBuilderForAddress("127.0.0.1", grpcPort(), InsecureChannelCredentials.create())
                .build();
        return this;
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    ConfigurableApplicationContext context() {
        return context;
    }

    public JdbcClient jdbc() {
        return bean(JdbcClient.class);
    }

    public void inTransaction(Runnable work) {
        bean(TransactionTemplate.class).executeWithoutResult(transaction -> work.run());
    }

    /** Runs each of the service's scheduled tasks now, its sweeps among them. */
    public void runScheduledTasks() {
        bean(ScheduledAnnotationBeanPostProcessor.class)
                .getScheduledTasks()
                .forEach(task -> task.getTask().getRunnable().run());
    }

    public MovingClock clock() {
        return clock;
    }

    public URI url(String path) {
        return URI.create("http://127.0.0.1:" + port + path);
    }

    public int grpcPort() {
        return port + 1;
    }

    /** The next port is free too, for the broker's controller. */
    public int kafkaPort() {
        return port + 2;
    }

    public String adminToken() {
        return settings.get("pqtrust.admin-token");
    }

    /** Calls as the admin. */
    public <Q, R> R call(MethodDescriptor<Q, R> method, Q request) {
        return call(method, request, adminToken());
    }

    /** Calls over gRPC, and throws a refusal as its {@link ProblemException}. The token may be null. */
    public <Q, R> R call(MethodDescriptor<Q, R> method, Q request, String token) {
        var headers = new Metadata();
        if (token != null) {
            headers.put(Headers.AUTHORIZATION, "Bearer " + token);
        }
        try {
            return ClientCalls.blockingUnaryCall(
                    ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers)),
                    method,
                    CallOptions.DEFAULT.withDeadlineAfter(2, TimeUnit.MINUTES),
                    request);
        } catch (StatusRuntimeException e) {
            String code = e.getTrailers() == null ? null : e.getTrailers().get(Headers.PROBLEM_CODE);
            throw new ProblemException(
                    ProblemCode.parse(code).orElseThrow(() -> e), e.getStatus().getDescription(), e);
        }
    }

    @Override
    public void close() {
        if (context != null) {
            channel.shutdownNow();
            context.close();
            context = null;
        }
    }

    private record TrustedClock(Clock clock) implements RetentionClock {
        @Override
        public Instant earliest() {
            return clock.instant();
        }

        @Override
        public Instant latest() {
            return clock.instant();
        }
    }
}
