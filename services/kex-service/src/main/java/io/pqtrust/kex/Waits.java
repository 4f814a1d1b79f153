package io.pqtrust.kex;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Anchors;
import java.time.Duration;

/** How long a call waits for the ledger. */
public final class Waits {
    /** Well within the usual timeout of a client or proxy. */
    public static final Duration LONGEST = Duration.ofSeconds(10);

    private Waits() {}

    /** The wait that a request's {@code waitMillis} asks for, up to the longest. */
    public static Duration of(int millis) {
        return Duration.ofMillis(Math.min(millis, LONGEST.toMillis()));
    }

    /**
     * Waits for a record that the call has just committed. A refusal would tell the caller that nothing was stored, so if
     * the token ends meanwhile, or too many calls wait already, the record is reported as pending.
     */
    public static Anchor afterCommit(Anchors anchors, ByteString recordId, int millis, CallContext call) {
        try {
            return anchors.await(recordId, of(millis), call);
        } catch (ProblemException cutShort) {
            return anchors.pending();
        }
    }
}
