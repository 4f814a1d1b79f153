package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeEvent;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.WatchExchangesRequest;
import io.pqtrust.client.internal.Backoff;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.transport.EventQueue;
import io.pqtrust.client.internal.transport.UserConnection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A user's inbox, and then each envelope as it arrives. It resumes by itself after a broken connection or an ended
 * token, without a gap or a repeat. One thread reads it, and any may close it.
 */
public final class InboxWatch implements AutoCloseable {
    /** Three of the service's keep-alive intervals. */
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);

    private static final Duration SLICE = Duration.ofMillis(250);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);

    private final Supplier<UserConnection> kex;
    private final Settings settings;
    private WatchExchangesRequest request;
    private volatile @Nullable EventQueue<ExchangeEvent> stream;
    private volatile boolean closed;
    private @Nullable Backoff outage;
    private long heard;

    InboxWatch(Supplier<UserConnection> kex, Settings settings, WatchExchangesRequest request) {
        this.kex = kex;
        this.settings = settings;
        this.request = request;
    }

    /**
     * Waits for the next envelope, which is unverified until it is received. Its cursor resumes a later watch.
     *
     * @return empty if none comes in time, or the watch is closed
     * @throws UnreachableException if the service has been away for a call's whole deadline; a further call tries again
     */
    public Optional<Exchange> next(Duration wait) {
        Arguments.required(wait, "wait");
        long began = System.nanoTime();
        do {
            Duration left = wait.minusNanos(System.nanoTime() - began);
            Optional<ExchangeEvent> event =
                    poll(Collections.min(List.of(left, SLICE))).filter(ExchangeEvent::hasExchange);
            if (event.isPresent()) {
                request = request.toBuilder().setCursor(event.get().getCursor()).build();
                return event.map(ExchangeEvent::getExchange);
            }
        } while (!closed && wait.compareTo(Duration.ofNanos(System.nanoTime() - began)) > 0);
        return Optional.empty();
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }

    private Optional<ExchangeEvent> poll(Duration wait) {
        if (closed) {
            return Optional.empty();
        }
        try {
            Optional<ExchangeEvent> event = connected().poll(wait);
            if (event.isPresent()) {
                outage = null;
                heard = System.nanoTime();
            } else if (System.nanoTime() - heard > IDLE_TIMEOUT.toNanos()) {
                throw new UnreachableException("kex-service's stream has fallen silent", null);
            }
            return event;
        } catch (PqTrustException e) {
            disconnect();
            outage = Objects.requireNonNullElseGet(
                    outage, () -> new Backoff(FIRST_PAUSE, settings.timeouts().call()));
            if (!closed && !(mayPass(e) && outage.pause())) {
                outage = null;
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Each connection gets a new token. If the user has been revoked, logging in gives that reason. */
    private EventQueue<ExchangeEvent> connected() {
        EventQueue<ExchangeEvent> current = stream;
        if (current == null) {
            current = kex.get().stream(ExchangeServiceGrpc.getWatchExchangesMethod(), request);
            stream = current;
            heard = System.nanoTime();
            if (closed) {
                current.close();
            }
        }
        return current;
    }

    private void disconnect() {
        EventQueue<ExchangeEvent> current = stream;
        stream = null;
        if (current != null) {
            current.close();
        }
    }

    private static boolean mayPass(PqTrustException failure) {
        return failure instanceof UnreachableException
                || (failure instanceof RefusedException refused
                        && (refused.is(ProblemCode.INVALID_TOKEN) || refused.is(ProblemCode.STALE_STATUS)));
    }
}
