package io.pqtrust.ca.code;

import io.pqtrust.kit.time.RetentionClock;
import java.time.Duration;
import java.time.Instant;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Erases what invitations carry, once no device can need it. */
@Component
final class AttachmentEraser {
    /** How long a device has to finish an enrolment that was interrupted. */
    private static final Duration KEPT_AFTER_USE = Duration.ofDays(7);

    private final CodeStore codes;
    private final RetentionClock retention;

    AttachmentEraser(CodeStore codes, RetentionClock retention) {
        this.codes = codes;
        this.retention = retention;
    }

    @Scheduled(initialDelayString = "1m", fixedDelayString = "1m")
    void erase() {
        Instant now = retention.earliest();
        codes.eraseAttachments(now, now.minus(KEPT_AFTER_USE));
    }
}
