package io.pqtrust.client;

import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Waits for records to reach the ledger. A service that goes away and comes back in time does not end the wait. */
record Anchoring(Duration timeout) {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(30);

    /** Returns the first answer that shows the record as anchored. */
    <T> T await(String kind, Object id, Supplier<T> fetch, Function<T, Anchor> anchorOf) {
        return poll(id, kind + " " + id + " was not anchored", () -> {
            T answer = fetch.get();
            Anchor anchor = anchorOf.apply(answer);
            if (anchor.getState() == AnchorState.ANCHOR_STATE_REJECTED) {
                throw new RefusedException(
                        RefusedException.REJECTED,
                        "the ledger rejected " + kind + " " + id + ": " + anchor.getReason(),
                        null);
            }
            return anchor.getState() == AnchorState.ANCHOR_STATE_ANCHORED ? Optional.of(answer) : Optional.empty();
        });
    }

    /** Returns the first result there is. {@code failure} says what did not happen, should the time run out. */
    <T> T poll(Object id, String failure, Supplier<Optional<T>> attempt) {
        var backoff = new Backoff(FIRST_PAUSE, timeout);
        while (true) {
            UnreachableException outage = null;
            try {
                Optional<T> result = attempt.get();
                if (result.isPresent()) {
                    return result.get();
                }
            } catch (UnreachableException e) {
                outage = e;
            }
            if (!backoff.pause()) {
                throw new NotAnchoredException(
                        id.toString(),
                        "%s within %d s, though that may still happen; %s"
                                .formatted(
                                        failure,
                                        timeout.toSeconds(),
                                        outage == null
                                                ? "check ledger-adapter with `pqtrust ledger status`"
                                                : outage.getMessage()),
                        outage);
            }
        }
    }
}
