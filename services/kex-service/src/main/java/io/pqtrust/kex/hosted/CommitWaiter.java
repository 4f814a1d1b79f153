package io.pqtrust.kex.hosted;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Anchors;
import java.time.Duration;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Waits for the ledger on behalf of a client that makes one call. It holds no transaction or connection meanwhile. */
@Component
final class CommitWaiter {
    /** Shorter than the usual timeout of a client or proxy. */
    private static final Duration LIMIT = Duration.ofSeconds(25);

    private final Anchors anchors;

    CommitWaiter(Anchors anchors) {
        this.anchors = anchors;
    }

    /** Returns once the record is anchored or rejected. */
    Anchor await(ByteString recordId, String what, CallContext call) {
        return awaitAtMost(recordId, LIMIT, call)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNAVAILABLE,
                        what + " has not reached the ledger in " + LIMIT.toSeconds() + " s; try again"));
    }

    /** Empty if the record is still pending by then. */
    Optional<Anchor> awaitAtMost(ByteString recordId, Duration limit, CallContext call) {
        return Optional.of(anchors.await(recordId, limit, call))
                .filter(anchor -> anchor.getState() != AnchorState.ANCHOR_STATE_PENDING);
    }
}
