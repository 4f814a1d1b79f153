package io.pqtrust.kex;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.pqtrust.kit.pipeline.CallPipeline;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;

/** Collects the SQL that a service runs for some work, without that of the kit's background workers. */
final class StatementLog {
    private static final String PREFIX = "Executing prepared SQL statement [";

    private StatementLog() {}

    static List<String> during(Runnable work) {
        List<String> statements = new CopyOnWriteArrayList<>();
        Thread test = Thread.currentThread();
        var appender = new AppenderBase<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent event) {
                String message = event.getFormattedMessage();
                if (message.startsWith(PREFIX) && (Thread.currentThread().equals(test) || isInCall())) {
                    statements.add(message.substring(PREFIX.length(), message.length() - 1));
                }
            }
        };
        var logger = (Logger) LoggerFactory.getLogger(JdbcTemplate.class);
        appender.start();
        logger.setAdditive(false);
        logger.addAppender(appender);
        logger.setLevel(Level.DEBUG);
        try {
            work.run();
        } finally {
            logger.setLevel(null);
            logger.detachAppender(appender);
            logger.setAdditive(true);
        }
        return statements;
    }

    private static boolean isInCall() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals(CallPipeline.class.getName())));
    }
}
