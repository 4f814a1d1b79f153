package io.pqtrust.kit.queue;

import io.pqtrust.kit.StartupException;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param calls how many calls a replica may have in progress at once
 * @param threads how many operations of one queued algorithm run at once. 0 means half the processors
 * @param longestWait an algorithm's queue is full when the work in it would take this long
 */
@ConfigurationProperties("pqtrust.queue")
record QueueSettings(
        @DefaultValue("256") int calls,
        @DefaultValue("0") int threads,
        @DefaultValue("5s") Duration longestWait) {
    QueueSettings {
        if (calls < 4 || threads < 0 || !longestWait.isPositive()) {
            throw new StartupException(
                    "A setting of the queues is out of range.",
                    "Set PQTRUST_QUEUE_CALLS to 4 or more, PQTRUST_QUEUE_THREADS to 0 or more, and PQTRUST_QUEUE_LONGEST_WAIT like 5s.");
        }
        threads = threads > 0 ? threads : Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    }
}
