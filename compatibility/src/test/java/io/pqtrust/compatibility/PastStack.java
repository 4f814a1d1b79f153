package io.pqtrust.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.RunningStack;
import io.pqtrust.devstack.process.Supervisor;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/**
 * {@code pqtrust dev}, with the real programs and their clock set back. Every data set is written on one day long past,
 * and opened on the next. All in it has expired by the machine's clock already, so no later date can change the outcome.
 */
final class PastStack implements AutoCloseable {
    static final Instant WRITTEN = Instant.parse("2001-01-01T00:00:00Z");
    static final Instant OPENED = WRITTEN.plus(Duration.ofDays(1));

    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    private final Clock clock;
    private final Supervisor supervisor;
    private final RunningStack running;

    /** The stack's state is in {@code WORK/stack}. */
    PastStack(Path work, Instant now) throws IOException {
        Duration offset = Duration.between(Instant.now(), now);
        clock = Clock.offset(Clock.systemUTC(), offset);
        Path beans = Files.writeString(work.resolve("clock.xml"), clockBean(offset));
        supervisor = new Supervisor(work, IO::println);
        try {
            running = RunningStack.start(
                    work.resolve("stack"),
                    supervisor,
                    "-Xmx384m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Dspring.main.sources=" + beans.toUri());
        } catch (RuntimeException e) {
            supervisor.close();
            throw e;
        }
    }

    /** Spring takes it as a further source of beans, so the services need no setting that could move their clock. */
    private static String clockBean(Duration offset) {
        return """
                <beans xmlns="http://www.springframework.org/schema/beans" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
                       xsi:schemaLocation="http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd">
                  <bean id="pastClock" primary="true" class="java.time.Clock" factory-method="offset">
                    <constructor-arg><bean class="java.time.Clock" factory-method="systemUTC"/></constructor-arg>
                    <constructor-arg>
                      <bean class="java.time.Duration" factory-method="parse" autowire-candidate="false">
                        <constructor-arg value="%s"/>
                      </bean>
                    </constructor-arg>
                  </bean>
                </beans>""".formatted(offset);
    }

    /** An empty directory that stays after the run, with the logs. */
    static Path workDirectory(String name) {
        Path work = Release.CHECKOUT.resolve("compatibility/target/" + name);
        PrivateFiles.delete(work);
        return PrivateFiles.directory(work);
    }

    static ConditionFactory await(String what) {
        return Awaitility.await(what).atMost(TIMEOUT).pollInSameThread().pollDelay(Duration.ZERO);
    }

    RunningStack running() {
        return running;
    }

    /** An operator's, which pins the first trust list. */
    PqTrustBuilder client(Path home) {
        return PqTrust.builder()
                .environment(running.environment())
                .trust(Path.of(running.setting("PQTRUST_TRUST_LIST")))
                .home(home)
                .walletPasswords(new WalletPasswords() {
                    @Override
                    public Optional<char[]> toUnlock(String wallet) {
                        return Optional.of(DataSet.PASSWORD.toCharArray()).filter(_ -> !allowsUnencrypted(wallet));
                    }

                    @Override
                    public boolean allowsUnencrypted(String wallet) {
                        return !wallet.equals(DataSet.ENCRYPTED);
                    }
                })
                .clock(clock)
                .callTimeout(TIMEOUT)
                .anchorTimeout(TIMEOUT);
    }

    String openApi(Service service) throws IOException {
        URI url = URI.create(running.setting(service.variable(Protocol.REST)) + "/v3/api-docs");
        try (InputStream document = url.toURL().openStream()) {
            return new String(document.readAllBytes(), UTF_8);
        }
    }

    @Override
    public void close() {
        supervisor.close();
    }
}
