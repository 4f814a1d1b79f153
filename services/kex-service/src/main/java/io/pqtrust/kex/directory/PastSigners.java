package io.pqtrust.kex.directory;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.BulkStatement;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.chain.Supersession;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.Statuses;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Validates the signer of an earlier signature. Since then the certificate may have expired or been superseded, or its
 * holder may have left the organisation.
 */
@Component
public final class PastSigners {
    private static final BulkStatement NOTE = new BulkStatement(
            "INSERT INTO supersessions (certificate, signed) SELECT * FROM unnest(?::text[], ?::bytea[]) ON CONFLICT DO NOTHING");

    private final Directory directory;
    private final UserResolver users;
    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final Clock clock;

    PastSigners(Directory directory, UserResolver users, JdbcClient jdbc, JdbcTemplate bulk, Clock clock) {
        this.directory = directory;
        this.users = users;
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.clock = clock;
    }

    /** Stores, with their signatures, those verified statuses that clients will need as evidence. */
    public void noteAll(List<Signed> statuses) {
        NOTE.run(
                bulk,
                statuses.stream()
                        .filter(signed -> Supersession.sparesEarlierSignatures(Statuses.read(signed)))
                        .toList(),
                signed -> new Object[] {
                    CertificateRef.of(Statuses.read(signed).getCertificate()).toString(),
                    Records.bare(signed).toByteArray()
                });
    }

    /** What {@link EvidenceVerifier#verifyPastSigner} needs. */
    public Evidence evidence(CertificateRef signer, Instant signed, CallContext call) {
        RecordRules rules = directory.current(call);
        Chain chain = directory.chain(signer, call).requireIdentity();
        Instant time = Supersession.judgedAt(chain, signed, clock.instant());
        Optional<Signed> excuse = rules.registry()
                .status(signer)
                .filter(status -> Supersession.excuses(status, signer, signed))
                .flatMap(status -> noted(signer));
        if (excuse.isEmpty() && !clock.instant().isAfter(chain.certificate().notAfter())) {
            return directory.evidence(chain.requireGood(rules.registry(), time), call);
        }
        List<Chain> identities = speakingFor(chain, call);
        requireDeviceNotHeld(identities, rules);
        requireNotWithdrawnSince(chain, signed, users.identitiesOf(Person.of(chain), call), rules);
        chain.requireGood(excuse.isEmpty() ? rules.registry() : new Excusing(rules.registry(), signer), time);
        Evidence.Builder evidence = directory
                .evidence(chain, excuse.isEmpty() ? chain.supervised() : Supersession.stillSupervised(chain), call)
                .toBuilder();
        excuse.ifPresent(evidence::setSupersession);
        addLaterDeparture(chain, identities, rules, evidence);
        return evidence.build();
    }

    /**
     * The identities whose holds and departures bear on a signer, newest first: its own device's, and the others' too once the user
     * has no device left. Until then, what happens to one device says nothing of another.
     */
    private List<Chain> speakingFor(Chain signer, CallContext call) {
        List<Chain> all = users.identitiesOf(Person.of(signer), call);
        return all.stream().allMatch(identity -> users.hasEnded(identity, call))
                ? all
                : all.stream()
                        .filter(identity -> Device.of(identity).equals(Device.of(signer)))
                        .toList();
    }

    /** A signer counts as having left if the newest identity of one of these devices was revoked for that reason. */
    private void addLaterDeparture(Chain signer, List<Chain> identities, RecordRules rules, Evidence.Builder evidence) {
        Set<Device> seen = new HashSet<>();
        identities.stream()
                .filter(identity -> seen.add(Device.of(identity)))
                .filter(newest -> rules.registry()
                        .status(newest.leaf().ref())
                        .filter(Supersession::isDeparture)
                        .isPresent())
                .findFirst()
                .filter(left -> !left.leaf().equals(signer.leaf()))
                .ifPresent(left -> noted(left.leaf().ref()).ifPresent(departure -> {
                    evidence.setDeparture(departure);
                    left.dependencies().stream()
                            .filter(link -> !signer.dependencies().contains(link))
                            .forEach(link -> evidence.addCertificates(link.toProto()));
                }));
    }

    /**
     * An expired or superseded certificate cannot be put on hold, so a hold on its device applies to it. Otherwise a
     * thief could sign, and then rekey so that no hold affects that signature.
     */
    private void requireDeviceNotHeld(List<Chain> identities, RecordRules rules) {
        for (Chain other : identities) {
            if (other.certificate().notAfter().isAfter(clock.instant())) {
                rules.registry()
                        .status(other.leaf().ref())
                        .filter(status -> status.getState() == State.STATE_HELD)
                        .ifPresent(hold -> Statuses.requireActive(
                                hold,
                                "the signer's other certificate "
                                        + other.certificate().serial()));
            }
        }
    }

    /**
     * Likewise, a revocation applies to an identity that has ended if it is of a later identity of the same device, or
     * of another device and dated after the signature. Key compromise is left out, since the CA itself revokes every
     * certificate that it affects.
     */
    private static void requireNotWithdrawnSince(
            Chain signer, Instant signed, List<Chain> newestFirst, RecordRules rules) {
        boolean later = true;
        for (Chain other : newestFirst) {
            later &= !other.leaf().equals(signer.leaf());
            boolean sameDevice = Device.of(other).equals(Device.of(signer));
            if (sameDevice && !later) {
                continue;
            }
            rules.registry()
                    .status(other.leaf().ref())
                    .filter(status -> status.getState() == State.STATE_REVOKED
                            && !Supersession.sparesEarlierSignatures(status)
                            && !Statuses.isCompromise(status.getReason()))
                    .filter(status -> sameDevice
                            || !signed.isAfter(
                                    Timestamps.toInstant(status.getTime()).plus(Heartbeats.MAX_CLOCK_SKEW)))
                    .ifPresent(status -> Statuses.requireActive(
                            status,
                            "the signer's " + (sameDevice ? "later" : "other") + " certificate "
                                    + other.certificate().serial()));
        }
    }

    /** Release 0.1.0 did not keep departures, so one is missing until the ledger has been read again. */
    private Optional<Signed> noted(CertificateRef signer) {
        return jdbc.sql("SELECT signed FROM supersessions WHERE certificate = ?")
                .param(signer.toString())
                .query(Sql.message(Signed.parser()))
                .optional();
    }

    private record Excusing(Registry registry, CertificateRef excused) implements Registry {
        @Override
        public Optional<Registration> certificate(CertificateRef ref) {
            return registry.certificate(ref);
        }

        @Override
        public Optional<Status> status(CertificateRef ref) {
            return ref.equals(excused) ? Optional.empty() : registry.status(ref);
        }
    }
}
