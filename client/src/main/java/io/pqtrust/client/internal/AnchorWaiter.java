package io.pqtrust.client.internal;

import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.api.v1.ChannelAnchor;
import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.UnreachableException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Waits for records to reach the ledger, in calls that the service holds until it has news. Each function that it takes
 * makes such a call, and is given the milliseconds for which the service may hold it. A service that goes away and comes
 * back in time does not end the wait.
 */
public record AnchorWaiter(Settings.Timeouts timeouts) {
    private static final Duration LONGEST_CALL = Duration.ofSeconds(10);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(30);

    /** For how long a service may hold the call that submits a record. */
    public int firstWaitMillis() {
        return waitMillis(timeouts.anchor());
    }

    /** Returns the first answer that shows the record as anchored, on any channel. */
    public <T> T await(String kind, Object id, IntFunction<T> fetch, Function<T, Anchor> anchorOf) {
        return until(
                id, kind + " " + id + " was not anchored", wait -> ifAnchored(kind, id, fetch.apply(wait), anchorOf));
    }

    /** As {@link #await}, after the call that submitted the record, which began at this time of {@link System#nanoTime}. */
    public <T> T resume(
            String kind, Object id, long began, T submitted, IntFunction<T> fetch, Function<T, Anchor> anchorOf) {
        return ifAnchored(kind, id, submitted, anchorOf)
                .orElseGet(() -> until(
                        id,
                        () -> kind + " " + id + " was not anchored",
                        timeouts.anchor().minusNanos(System.nanoTime() - began),
                        wait -> ifAnchored(kind, id, fetch.apply(wait), anchorOf)));
    }

    private static <T> Optional<T> ifAnchored(String kind, Object id, T answer, Function<T, Anchor> anchorOf) {
        Anchor anchor = anchorOf.apply(answer);
        if (anchor.getState() == AnchorState.ANCHOR_STATE_REJECTED) {
            throw rejected("the ledger", kind, id, anchor.getReason());
        }
        return anchor.getState() == AnchorState.ANCHOR_STATE_ANCHORED ? Optional.of(answer) : Optional.empty();
    }

    /** Returns the first answer that shows all of these records as anchored, each on every channel. */
    public <T> T awaitEverywhere(String kind, Object id, IntFunction<T> fetch, Function<T, List<Anchor>> anchorsOf) {
        var behind = new AtomicReference<List<String>>(List.of());
        Supplier<String> failure = () -> kind + " " + id + " was not anchored"
                + (behind.get().isEmpty() ? "" : " on " + String.join(" and ", behind.get()));
        return until(id, failure, timeouts.anchor(), wait -> {
            T answer = fetch.apply(wait);
            List<Anchor> anchors = anchorsOf.apply(answer);
            List<ChannelAnchor> unanchored = anchors.stream()
                    .flatMap(anchor -> anchor.getChannelsList().stream())
                    .filter(channel -> channel.getState() != AnchorState.ANCHOR_STATE_ANCHORED)
                    .toList();
            for (Anchor anchor : anchors) {
                if (anchor.getState() == AnchorState.ANCHOR_STATE_REJECTED) {
                    throw rejected("the ledger", kind, id, anchor.getReason());
                }
            }
            for (ChannelAnchor channel : unanchored) {
                if (channel.getState() == AnchorState.ANCHOR_STATE_REJECTED) {
                    throw rejected("the channel " + channel.getChannel(), kind, id, channel.getReason());
                }
            }
            behind.set(unanchored.stream()
                    .map(ChannelAnchor::getChannel)
                    .distinct()
                    .toList());
            return Optional.of(answer)
                    .filter(found -> unanchored.isEmpty()
                            && anchors.stream()
                                    .allMatch(anchor -> anchor.getState() == AnchorState.ANCHOR_STATE_ANCHORED));
        });
    }

    /** Leaves half of a call's deadline for the call itself. */
    private int waitMillis(Duration left) {
        return (int) Collections.min(List.of(left, LONGEST_CALL, timeouts.call().dividedBy(2)))
                .toMillis();
    }

    private static RefusedException rejected(String by, String kind, Object id, String reason) {
        return new RefusedException(
                RefusedException.REJECTED, by + " rejected " + kind + " " + id + ": " + reason, null);
    }

    /** Returns the first result there is. {@code failure} says what did not happen, should the time run out. */
    public <T> T until(Object id, String failure, IntFunction<Optional<T>> attempt) {
        return until(id, () -> failure, timeouts.anchor(), attempt);
    }

    private <T> T until(Object id, Supplier<String> failure, Duration limit, IntFunction<Optional<T>> attempt) {
        var backoff = new Backoff(FIRST_PAUSE, limit);
        while (true) {
            UnreachableException outage = null;
            int wait = waitMillis(backoff.remaining());
            long began = System.nanoTime();
            try {
                Optional<T> result = attempt.apply(wait);
                if (result.isPresent()) {
                    return result.get();
                }
            } catch (UnreachableException e) {
                outage = e;
            }
            // An answer that comes early with no result is that of a service that is failing, or shutting down.
            boolean held = outage == null && wait > 0 && System.nanoTime() - began >= wait * 1_000_000L;
            if (held ? backoff.remaining().isZero() : !backoff.pause()) {
                throw new NotAnchoredException(
                        id.toString(),
                        "%s within %d s, though that may still happen; %s"
                                .formatted(
                                        failure.get(),
                                        timeouts.anchor().toSeconds(),
                                        outage == null
                                                ? "check ledger-adapter with `pqtrust ledger status`"
                                                : outage.getMessage()),
                        outage);
            }
        }
    }
}
