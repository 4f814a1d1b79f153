package io.pqtrust.ca.certificate;

import com.google.protobuf.ByteString;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.ca.digest.BatchStore;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.CertificateViews;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.kit.outbox.Anchors;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/** Lets a call wait until the ledger has answered for a certificate or for its revocation. */
@Component
final class AnchorWaits {
    private final CertificateStore store;
    private final CertificateViews views;
    private final Anchors anchors;
    private final Wakeups wakeups;

    AnchorWaits(CertificateStore store, CertificateViews views, Anchors anchors, Wakeups wakeups) {
        this.store = store;
        this.views = views;
        this.anchors = anchors;
        this.wakeups = wakeups;
    }

    /** Returns the certificate as it is after the wait. */
    StoredCertificate forCertificate(StoredCertificate stored, int millis, CallContext call) {
        return millis == 0 ? stored : await(stored, List.of(), millis, AnchorWaits::isAnswered, call);
    }

    /** The same, but for what holds or revokes the certificate, if anything does. */
    StoredCertificate forStatus(StoredCertificate stored, int millis, boolean anyChannel, CallContext call) {
        Predicate<Anchor> done =
                anchor -> isAnswered(anchor) || (anyChannel && anchor.getState() == AnchorState.ANCHOR_STATE_ANCHORED);
        return millis == 0 ? stored : await(stored, views.revocationRecords(stored, call), millis, done, call);
    }

    private StoredCertificate await(
            StoredCertificate stored, List<ByteString> statuses, int millis, Predicate<Anchor> done, CallContext call) {
        Duration limit = Wakeups.limit(millis);
        long start = System.nanoTime();
        List<ByteString> records =
                statuses.isEmpty() ? recordOf(stored, limit, call).stream().toList() : statuses;
        records.forEach(id -> anchors.await(id, limit.minusNanos(System.nanoTime() - start), call, done));
        return store.get(stored.serial(), call);
    }

    /** A digest has a record only once a batch covers it. */
    private Optional<ByteString> recordOf(StoredCertificate stored, Duration limit, CallContext call) {
        return stored.recordId()
                .or(() -> wakeups.await(
                        BatchStore.WAKE_KEY,
                        limit,
                        call,
                        () -> store.get(stored.serial(), call).recordId()));
    }

    private static boolean isAnswered(Anchor anchor) {
        return anchor.getChannelsList().stream()
                .noneMatch(state -> state.getState() == AnchorState.ANCHOR_STATE_PENDING);
    }
}
