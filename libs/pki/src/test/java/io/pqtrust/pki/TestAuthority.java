package io.pqtrust.pki;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.StatusTree;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;

/** A CA of a {@link TestConsortium}. It remembers the statuses it has signed, and its heartbeats cover them. */
public final class TestAuthority {
    private final TestConsortium consortium;
    private final Registration registration;
    private final PrivateKey key;
    private final Map<CertificateRef, Status> inForce = new HashMap<>();
    private final Map<CertificateRef, Long> sequences = new HashMap<>();
    private long statusCount;

    TestAuthority(TestConsortium consortium, Registration registration, PrivateKey key) {
        this.consortium = consortium;
        this.registration = registration;
        this.key = key;
    }

    public Registration registration() {
        return registration;
    }

    public Certificate certificate() {
        return registration.certificate();
    }

    public PrivateKey key() {
        return key;
    }

    public LedgerRecord record() {
        return registration.toRecord();
    }

    /** Signs any draft. */
    public Registration issue(CertificateDraft draft) {
        return consortium.remember(registration.child(draft.sign(certificate(), key)));
    }

    /** A CA below this one, with no limit on the path's length. */
    public TestAuthority subordinate(String subject) {
        PrivateKey own = PrivateKey.generate(Catalogue.ML_DSA_65);
        Registration issued = issue(CertificateDraft.authority(
                Name.parse(subject),
                own.publicKey(),
                OptionalInt.empty(),
                certificate().notBefore(),
                certificate().notAfter()));
        return consortium.remember(new TestAuthority(consortium, issued, own));
    }

    /** New keys and certificates with the same subject and ids, as a renewal gives or another CA could copy. */
    public TestUser again(TestUser user) {
        return onDevice(user, user.identity().certificate().deviceId());
    }

    /** Another device of the same user, as an invitation gives. */
    public TestUser device(TestUser user) {
        return onDevice(user, Optional.of(UUID.randomUUID()));
    }

    private TestUser onDevice(TestUser user, Optional<UUID> device) {
        Certificate old = user.identity().certificate();
        PrivateKey identityKey = PrivateKey.generate(Catalogue.ML_DSA_65);
        PrivateKey kemKey = PrivateKey.generate(Catalogue.ML_KEM_768);
        Registration identity = issue(CertificateDraft.identity(
                        old.subject(),
                        identityKey.publicKey(),
                        old.userId().orElseThrow(),
                        old.notBefore(),
                        old.notAfter())
                .onDevice(device));
        Registration kem = issue(CertificateDraft.kem(
                        identity.certificate(), kemKey.publicKey(), old.notBefore(), old.notAfter()))
                .boundTo(identity);
        return new TestUser(this, identity, identityKey, consortium.remember(kem), kemKey);
    }

    /** A user who is valid from an hour ago for a year. The subject is a distinguished name, or a bare common name. */
    public TestUser user(String subject) {
        Instant now = consortium.now();
        return user(subject, now.minus(Duration.ofHours(1)), now.plus(Duration.ofDays(365)));
    }

    /** A user whose identity has this serial. */
    public TestUser user(String subject, Serial serial) {
        Instant now = consortium.now();
        return user(subject, now.minus(Duration.ofHours(1)), now.plus(Duration.ofDays(365)), serial);
    }

    public TestUser user(String subject, Instant notBefore, Instant notAfter) {
        return user(subject, notBefore, notAfter, Serial.boundTo(key().publicKey()));
    }

    private TestUser user(String subject, Instant notBefore, Instant notAfter, Serial serial) {
        PrivateKey identityKey = PrivateKey.generate(Catalogue.ML_DSA_65);
        PrivateKey kemKey = PrivateKey.generate(Catalogue.ML_KEM_768);
        Name name = Name.parse(subject.contains("=") ? subject : "CN=" + subject);
        Registration identity =
                issue(CertificateDraft.identity(name, identityKey.publicKey(), UUID.randomUUID(), notBefore, notAfter)
                        .numbered(serial));
        Registration kem = issue(CertificateDraft.kem(identity.certificate(), kemKey.publicKey(), notBefore, notAfter))
                .boundTo(identity);
        return new TestUser(this, identity, identityKey, consortium.remember(kem), kemKey);
    }

    /** Revokes for key compromise. */
    public LedgerRecord revoke(Registration subject) {
        return status(subject, State.STATE_REVOKED, RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
    }

    public LedgerRecord hold(Registration subject) {
        return status(subject, State.STATE_HELD, RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD);
    }

    public LedgerRecord release(Registration subject) {
        return status(subject, State.STATE_ACTIVE, RevocationReason.REVOCATION_REASON_UNSPECIFIED);
    }

    /** The certificate's next status, with this CA's next number. */
    public synchronized LedgerRecord status(Registration subject, State state, RevocationReason reason) {
        Status status = Status.newBuilder()
                .setCertificate(subject.ref().toId())
                .setSequence(sequences.merge(subject.ref(), 1L, Long::sum))
                .setState(state)
                .setReason(reason)
                .setTime(Timestamps.of(consortium.now()))
                .setSigner(registration.ref().toId())
                .setNumber(++statusCount)
                .build();
        inForce.merge(subject.ref(), status, (old, next) -> old.getState() == State.STATE_REVOKED ? old : next);
        return sign(status);
    }

    /** Signs any status, without remembering it. */
    public LedgerRecord sign(Status status) {
        return LedgerRecord.newBuilder()
                .setStatus(Purpose.STATUS.sign(consortium.id(), status, key))
                .build();
    }

    public LedgerRecord heartbeat() {
        return heartbeat(consortium.now());
    }

    public synchronized LedgerRecord heartbeat(Instant time) {
        return sign(Heartbeat.newBuilder()
                .setSigner(registration.ref().toId())
                .setTime(Timestamps.of(time))
                .setStatusCount(statusCount)
                .setStatusRoot(statusTree().root())
                .build());
    }

    /** Signs any heartbeat. */
    public LedgerRecord sign(Heartbeat heartbeat) {
        return LedgerRecord.newBuilder()
                .setHeartbeat(Purpose.HEARTBEAT.sign(consortium.id(), heartbeat, key))
                .build();
    }

    public synchronized StatusTree statusTree() {
        return new StatusTree(inForce.keySet().stream()
                .filter(ref -> inForce.get(ref).getState() != State.STATE_ACTIVE)
                .toList());
    }

    synchronized Optional<Status> statusOf(CertificateRef ref) {
        return Optional.ofNullable(inForce.get(ref));
    }
}
