package io.pqtrust.ca.revocation;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.IssuerKeyStore;
import io.pqtrust.ca.store.StatusNumbers;
import io.pqtrust.ca.store.StatusStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.StoredStatus;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.chain.Supersession;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Prepares, numbers and signs status records. Like a certificate, a record is signed first and stored at the commit. */
@Component
public final class StatusSigner {
    /** A state that a certificate is to be in. */
    record Change(StoredCertificate certificate, State state, RevocationReason reason) {}

    private final Issuers issuers;
    private final CertificateStore certificates;
    private final StatusStore statuses;
    private final ConsortiumId consortium;
    private final Clock clock;
    private final IssuerKeyStore keys;
    private final StatusNumbers numbers;

    StatusSigner(
            Issuers issuers,
            CertificateStore certificates,
            StatusStore statuses,
            ConsortiumId consortium,
            Clock clock,
            IssuerKeyStore keys,
            StatusNumbers numbers) {
        this.issuers = issuers;
        this.certificates = certificates;
        this.statuses = statuses;
        this.consortium = consortium;
        this.clock = clock;
        this.keys = keys;
        this.numbers = numbers;
    }

    /**
     * Has a key go on after the records that it is known to have numbered, and returns how many of those are lost. Members
     * vouch only while they have every number, so each lost one is given to a record that says nothing: that a serial which
     * was never issued is active.
     */
    public int fillGaps(IssuerKey key, long count) {
        List<Long> lost = statuses.gaps(key.serial(), keys.raiseStatusCount(key.serial(), count));
        for (long number : lost) {
            Status.Builder filler = Status.newBuilder()
                    .setCertificate(CertificateId.newBuilder()
                            .setIssuerKeyHash(ByteString.copyFrom(
                                    key.certificate().publicKey().hash()))
                            .setSerial(Serial.random().toString()))
                    .setSequence(1)
                    .setState(State.STATE_ACTIVE)
                    .setTime(Timestamps.of(clock.instant().truncatedTo(ChronoUnit.SECONDS)))
                    .setNumber(number);
            sign(filler, key, CallContext.internal());
        }
        return lost.size();
    }

    /** Returns the certificates whose status has changed. The caller has guarded their renewal chains. */
    List<StoredCertificate> apply(List<Change> changes, CallContext call) {
        List<StoredCertificate> changed = new ArrayList<>();
        Map<Serial, List<Status>> byKey = new HashMap<>();
        Instant now = clock.instant();
        for (Change change : changes) {
            StoredCertificate certificate = change.certificate();
            prepare(
                            change,
                            statuses.inForce(certificate.registration().ref(), call)
                                    .map(StoredStatus::status),
                            now)
                    .ifPresent(next -> {
                        changed.add(certificate);
                        certificates.expedite(certificate, call);
                        byKey.computeIfAbsent(certificate.metadata().authority(), _ -> new ArrayList<>())
                                .add(next);
                    });
        }
        Map<Serial, Integer> amounts = new HashMap<>();
        byKey.forEach((serial, prepared) -> amounts.put(serial, prepared.size()));
        numbers.reserve(amounts, call).forEach((serial, first) -> {
            IssuerKey key = issuers.withSerial(serial, call);
            call.prioritize(
                    key.signer().publicKey().algorithm(),
                    () -> signAll(requireNonNull(byKey.get(serial)), first, key, call));
        });
        return changed;
    }

    /** The first revocation's reason and time stand, except that a compromise replaces the reason. */
    private static Optional<Status> prepare(Change change, Optional<Status> inForce, Instant now) {
        Status current =
                inForce.orElse(Status.newBuilder().setState(State.STATE_ACTIVE).build());
        boolean worse = Supersession.givesWayTo(current, change.reason());
        if (!worse && (current.getState() == State.STATE_REVOKED || current.getState() == change.state())) {
            return Optional.empty();
        }
        return Optional.of(Status.newBuilder()
                .setCertificate(change.certificate().registration().ref().toId())
                .setSequence(current.getSequence() + 1)
                .setState(change.state())
                .setReason(change.reason())
                .setTime(worse ? current.getTime() : Timestamps.of(now.truncatedTo(ChronoUnit.SECONDS)))
                .build());
    }

    private void signAll(List<Status> prepared, long first, IssuerKey key, CallContext call) {
        long number = first;
        for (Status status : prepared) {
            sign(status.toBuilder().setNumber(number++), key, call);
        }
    }

    private void sign(Status.Builder status, IssuerKey key, CallContext call) {
        statuses.saveAndAnnounce(
                Purpose.STATUS.sign(
                        consortium.value(),
                        status.setSigner(key.registration().ref().toId()).build(),
                        key.signer()),
                call);
    }
}
