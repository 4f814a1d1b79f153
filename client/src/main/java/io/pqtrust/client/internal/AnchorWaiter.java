package io.pqtrust.client.internal;

import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.api.v1.ChannelAnchor;
import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.UnreachableException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;

/** Waits for records to reach the ledger. A service that goes away and comes back in time does not end the wait. */
public record AnchorWaiter(Duration timeout) {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(30);

    /** Returns the first answer that shows the record as anchored, on any channel. */
    public <T> T await(String kind, Object id, Supplier<T> fetch, Function<T, Anchor> anchorOf) {
        return poll(id, kind + " " + id + " was not anchored", () -> {
            T answer = fetch.get();
            Anchor anchor = anchorOf.apply(answer);
            if (anchor.getState() == AnchorState.ANCHOR_STATE_REJECTED) {
                throw rejected("the ledger", kind, id, anchor.getReason());
            }
            return anchor.getState() == AnchorState.ANCHOR_STATE_ANCHORED ? Optional.of(answer) : Optional.empty();
        });
    }

    /** Returns the first answer that shows all of these records as anchored, each on every channel. */
    public <T> T awaitEverywhere(String kind, Object id, Supplier<T> fetch, Function<T, List<Anchor>> anchorsOf) {
        var behind = new AtomicReference<List<String>>(List.of());
        Supplier<String> failure = () -> kind + " " + id + " was not anchored"
                + (behind.get().isEmpty() ? "" : " on " + String.join(" and ", behind.get()));
        return poll(id, failure, () -> {
            T answer = fetch.get();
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

    private static RefusedException rejected(String by, String kind, Object id, String reason) {
        return new RefusedException(
                RefusedException.REJECTED, by + " rejected " + kind + " " + id + ": " + reason, null);
    }

    /** Returns the first result there is. {@code failure} says what did not happen, should the time run out. */
    public <T> T poll(Object id, String failure, Supplier<Optional<T>> attempt) {
        return poll(id, () -> failure, attempt);
    }

    private <T> T poll(Object id, Supplier<String> failure, Supplier<Optional<T>> attempt) {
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
                                        failure.get(),
                                        timeout.toSeconds(),
                                        outage == null
                                                ? "check ledger-adapter with `pqtrust ledger status`"
                                                : outage.getMessage()),
                        outage);
            }
        }
    }
}
