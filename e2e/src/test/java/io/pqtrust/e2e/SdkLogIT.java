package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Protocol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.slf4j.LoggerFactory;

/** An application that has Logback, and has not configured it, logs everything from DEBUG up. */
@StackTest
@Isolated
class SdkLogIT {
    @Test
    void a_call_over_grpc_leaves_no_token_in_the_applications_log(Stack stack) {
        var logger = (Logger) LoggerFactory.getLogger("io.grpc");
        var log = new ListAppender<ILoggingEvent>();
        log.start();
        logger.addAppender(log);
        logger.setAdditive(false);
        logger.setLevel(Level.DEBUG);
        try (PqTrust client = stack.clientSettings().protocol(Protocol.GRPC).build()) {
            assertThat(client.profiles().get("identity").getName()).isEqualTo("identity");
        } finally {
            logger.setLevel(null);
            logger.setAdditive(true);
            logger.detachAppender(log);
        }

        synchronized (log) {
            assertThat(log.list)
                    .map(ILoggingEvent::getFormattedMessage)
                    .noneMatch(line -> line.contains(stack.adminToken()));
        }
    }
}
