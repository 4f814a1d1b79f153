package io.pqtrust.adapter.submission;

import io.pqtrust.kit.StartupException;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How records become transactions.
 *
 * @param records the most records in one transaction, up to 2,000
 * @param bytes the most bytes in one transaction, up to 20,000,000. A larger record goes alone. A block holds some
 *     records twice, so the default keeps a transaction within gRPC's default limit of 4 MB
 * @param delay the longest that fewer than 16 ordinary records wait for more, up to 1 s. They wait only while another
 *     transaction is in flight
 * @param inFlight the most transactions under way at once for each contract on each channel, up to 64. Urgent records
 *     have as many again
 */
@ConfigurationProperties("pqtrust.batch")
public record BatchSettings(
        @DefaultValue("200") int records,
        @DefaultValue("1500000") int bytes,
        @DefaultValue("1s") Duration delay,
        @DefaultValue("4") int inFlight) {

    public BatchSettings {
        require("RECORDS", records, 1, 2000, "");
        require("BYTES", bytes, 1, 20_000_000, "");
        require("DELAY", delay.toMillis(), 0, 1000, " ms");
        require("IN_FLIGHT", inFlight, 1, 64, "");
    }

    /** The longest prefix of these records that fits one transaction, and at least the first record. */
    public List<PendingRecord> fitting(List<PendingRecord> waiting) {
        long size = 0;
        int count = 0;
        for (PendingRecord pending : waiting) {
            size += pending.record().getSerializedSize();
            if (count == records || (count > 0 && size > bytes)) {
                break;
            }
            count++;
        }
        return waiting.subList(0, count);
    }

    private static void require(String name, long value, long least, long most, String unit) {
        if (value < least || value > most) {
            throw new StartupException(
                    "PQTRUST_BATCH_" + name + " cannot be " + value + unit + ".",
                    "Set it from " + least + " to " + most + unit + ".");
        }
    }
}
