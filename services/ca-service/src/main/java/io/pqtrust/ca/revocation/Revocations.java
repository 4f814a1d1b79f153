package io.pqtrust.ca.revocation;

import com.google.protobuf.ByteString;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.Issuer;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.Lines;
import io.pqtrust.ca.store.StatusStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.StoredStatus;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.queue.Queues;
import io.pqtrust.pki.chain.Supersession;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Signs status records. What depends on a revoked certificate is found from its ancestors, and never stored. */
@Component
public final class Revocations {
    private static final Set<RevocationReason> NOT_FOR_HOLDERS = EnumSet.of(
            RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD,
            RevocationReason.REVOCATION_REASON_CA_COMPROMISE,
            RevocationReason.REVOCATION_REASON_PRIVILEGE_WITHDRAWN);

    private final Issuers issuers;
    private final CertificateStore certificates;
    private final Lines lines;
    private final StatusStore statuses;
    private final CaRegistry registry;
    private final ConsortiumId consortium;
    private final JdbcClient jdbc;
    private final Clock clock;

    Revocations(
            Issuers issuers,
            CertificateStore certificates,
            Lines lines,
            StatusStore statuses,
            CaRegistry registry,
            ConsortiumId consortium,
            JdbcClient jdbc,
            Clock clock) {
        this.issuers = issuers;
        this.certificates = certificates;
        this.lines = lines;
        this.statuses = statuses;
        this.registry = registry;
        this.consortium = consortium;
        this.jdbc = jdbc;
        this.clock = clock;
    }

    /** Revoking twice changes nothing: the first reason and time stand, unless a superseded key proves compromised. */
    public void revoke(StoredCertificate certificate, RevocationReason reason) {
        requireKnown(reason);
        boolean hold = reason == RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD;
        if (hold
                && certificate.filing().authority().equals(certificate.serial())
                && !certificate.registration().isRoot()) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "only the outside CA that signed " + certificate.certificate() + " can hold it");
        }
        certificates.lockLine(lines.signerOf(certificate));
        boolean alone = reason == RevocationReason.REVOCATION_REASON_SUPERSEDED && !certificate.isAuthority();
        (alone ? List.of(certificate) : withRenewals(certificate))
                .forEach(member -> state(member, hold ? State.STATE_HELD : State.STATE_REVOKED, reason));
    }

    /** Revokes for the holder. A key that has been replaced has no say over its successor. */
    public void surrender(StoredCertificate certificate, RevocationReason reason) {
        if (NOT_FOR_HOLDERS.contains(reason)) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN, "only an operator may give the reason " + FieldText.of(reason));
        }
        certificates.lockLine(lines.signerOf(certificate));
        PublicKey key = certificate.certificate().publicKey();
        List<StoredCertificate> line = lines.of(certificate);
        boolean holdsNewestKey = line.getLast().certificate().publicKey().equals(key);
        if (holdsNewestKey) {
            revoke(certificate, reason);
        } else {
            line.stream()
                    .filter(member -> member.certificate().publicKey().equals(key))
                    .forEach(member -> state(member, State.STATE_REVOKED, reason));
        }
    }

    public void release(StoredCertificate certificate) {
        certificates.lockLine(lines.signerOf(certificate));
        withRenewals(certificate)
                .forEach(member -> state(member, State.STATE_ACTIVE, RevocationReason.REVOCATION_REASON_UNSPECIFIED));
        registry.worstStatus(certificate.registration())
                .map(StoredStatus::status)
                .ifPresent(still -> {
                    String cause = still.getCertificate().getSerial();
                    String through =
                            cause.equals(certificate.serial().toString()) ? "" : " through certificate " + cause;
                    throw still.getState() == State.STATE_REVOKED
                            ? new ProblemException(
                                    ProblemCode.CERTIFICATE_REVOKED,
                                    certificate.certificate() + " is revoked" + through + ", which is final")
                            : new ProblemException(
                                    ProblemCode.CERTIFICATE_HELD,
                                    certificate.certificate() + " is held" + through + "; release that");
                });
    }

    /**
     * Has a key go on after the records that it is known to have numbered, and returns how many of those are lost. Members
     * vouch only while they have every number, so each lost one is given to a record that says nothing: that a serial which
     * was never issued is active.
     */
    public int numberFrom(Issuer key, long count) {
        long reached = jdbc.sql(
                        "UPDATE issuer_keys SET status_count = greatest(status_count, ?) WHERE serial = ? RETURNING status_count")
                .params(count, key.serial().toString())
                .query(Long.class)
                .single();
        List<Long> lost = statuses.gaps(key.serial(), reached);
        for (long number : lost) {
            Status filler = Status.newBuilder()
                    .setCertificate(CertificateId.newBuilder()
                            .setIssuerKeyHash(ByteString.copyFrom(
                                    key.certificate().publicKey().hash()))
                            .setSerial(Serial.random().toString()))
                    .setSequence(1)
                    .setState(State.STATE_ACTIVE)
                    .setTime(Timestamps.of(clock.instant().truncatedTo(ChronoUnit.SECONDS)))
                    .setSigner(key.registration().ref().toId())
                    .setNumber(number)
                    .build();
            statuses.saveAndAnnounce(Purpose.STATUS.sign(consortium.value(), filler, key.key()));
        }
        return lost.size();
    }

    /**
     * Otherwise whoever stole a key could outlast its revocation by renewing first. A root's line holds the
     * cross-certificates for its key, which go with the root but not the root with them. The order is that in which
     * issuers' keys are locked.
     */
    private List<StoredCertificate> withRenewals(StoredCertificate certificate) {
        Instant now = clock.instant();
        return certificate.filing().profile().equals(ProfileRules.CROSS)
                ? List.of(certificate)
                : lines.of(certificate).stream()
                        .filter(member -> member.serial().equals(certificate.serial())
                                || member.certificate().notAfter().isAfter(now))
                        .sorted(Comparator.comparing(
                                member -> member.filing().authority().value()))
                        .toList();
    }

    private void state(StoredCertificate certificate, State state, RevocationReason reason) {
        CertificateRef subject = certificate.registration().ref();
        Status current = statuses.inForce(subject)
                .map(StoredStatus::status)
                .orElse(Status.newBuilder().setState(State.STATE_ACTIVE).build());
        boolean worse = Supersession.givesWayTo(current, reason);
        if (!worse && (current.getState() == State.STATE_REVOKED || current.getState() == state)) {
            return;
        }
        Issuer issuer = issuers.authorityOver(certificate);
        Status.Builder next = Status.newBuilder()
                .setCertificate(subject.toId())
                .setSequence(current.getSequence() + 1)
                .setState(state)
                .setReason(reason)
                .setTime(
                        worse
                                ? current.getTime()
                                : Timestamps.of(clock.instant().truncatedTo(ChronoUnit.SECONDS)))
                .setSigner(issuer.registration().ref().toId());
        Queues.ahead(issuer.key().publicKey().algorithm(), () -> numberAndSign(next, issuer));
    }

    /** The row's lock numbers a key's records without gaps, across replicas, and does not hold up issuance. */
    private void numberAndSign(Status.Builder status, Issuer issuer) {
        long number = jdbc.sql(
                        "UPDATE issuer_keys SET status_count = status_count + 1 WHERE serial = ? RETURNING status_count")
                .param(issuer.serial().toString())
                .query(Long.class)
                .single();
        statuses.saveAndAnnounce(
                Purpose.STATUS.sign(consortium.value(), status.setNumber(number).build(), issuer.key()));
    }

    public static void requireKnown(RevocationReason reason) {
        if (reason == RevocationReason.UNRECOGNIZED) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "the reason must be one of " + FieldText.choices(RevocationReason.getDescriptor()));
        }
    }
}
