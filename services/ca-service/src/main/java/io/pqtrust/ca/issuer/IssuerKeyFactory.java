package io.pqtrust.ca.issuer;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.ca.profile.Durations;
import io.pqtrust.ca.signing.Signers;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificatePolicy;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.springframework.stereotype.Component;

/** Gives an issuer a key: self-signed, signed by another issuer, or waiting for an outside CA. */
@Component
final class IssuerKeyFactory {
    static final String ROOT_FIELD = "rootSha256";

    private static final int ROOT_DAYS = 7305;
    private static final int INTERMEDIATE_DAYS = 3652;
    private static final Duration LONGEST = Duration.ofDays(36_525);

    /** What the key is to be. An empty validity means the usual one. */
    record KeySpec(String issuer, Name subject, Algorithm algorithm, Optional<Duration> validity) {
        KeySpec {
            algorithm.require(Algorithm.Kind.SIGNATURE);
        }

        KeySpec(String issuer, Name subject, Algorithm algorithm, String validity) {
            this(
                    issuer,
                    subject,
                    algorithm,
                    validity.isEmpty()
                            ? Optional.empty()
                            : Optional.of(Durations.parse("validity", validity, LONGEST)));
        }
    }

    private final Issuers issuers;
    private final IssuerPolicies policies;
    private final Signers keys;
    private final IssuerSnapshots snapshots;
    private final Clock clock;

    IssuerKeyFactory(Issuers issuers, IssuerPolicies policies, Signers keys, IssuerSnapshots snapshots, Clock clock) {
        this.issuers = issuers;
        this.policies = policies;
        this.keys = keys;
        this.snapshots = snapshots;
        this.clock = clock;
    }

    IssuerKey root(KeySpec wanted, CallContext call) {
        Signers.GeneratedKey key = generate(wanted, call);
        Certificate root = draft(wanted, key, OptionalInt.empty(), ROOT_DAYS)
                .conforming(List.of())
                .selfSign(key.signer());
        noteRoot(root, call);
        return issuers.addKey(wanted.issuer(), Optional.empty(), Registration.root(root), key, call);
    }

    /** Until a trust list names it, only the audit log tells an operator's root from an intruder's. */
    static void noteRoot(Certificate root, CallContext call) {
        call.audit(ROOT_FIELD, Sha256.hex(root.der()));
    }

    IssuerKey under(IssuerKey parent, KeySpec wanted, CallContext call) {
        Records.requireCertificateFits(
                wanted.algorithm(), parent.signer().publicKey().algorithm());
        Signers.GeneratedKey key = generate(wanted, call);
        // Where it can, one more CA may follow, so that a user's identity can sign that user's KEM certificate.
        OptionalInt pathLength = OptionalInt.of(Math.clamp(parent.certificate().pathLength() - 1L, 0, 1));
        Registration signed = snapshots
                .of(parent, call)
                .prepare(draft(wanted, key, pathLength, INTERMEDIATE_DAYS)
                        .underPolicies(CertificatePolicy.passedOnBy(parent.certificate())))
                .sign();
        return issuers.addKey(wanted.issuer(), Optional.of(parent), signed, key, call);
    }

    void requestFromOutside(KeySpec wanted, CallContext call) {
        if (wanted.validity().isPresent()) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "the outside CA chooses the validity, so give none");
        }
        Signers.GeneratedKey key = generate(wanted, call);
        issuers.await(
                wanted.issuer(),
                new Issuers.PendingKey(
                        CertificateRequest.createForAuthority(wanted.subject(), key.signer()), key.handle()));
    }

    /** Two keys of one name would leave a verifier to guess which of their CRLs covers a certificate. */
    void requireUnused(Name subject, CallContext call) {
        issuers.allKeys(call).stream()
                .filter(key -> key.certificate().subject().matches(subject))
                .findFirst()
                .ifPresent(key -> {
                    throw new ProblemException(
                            ProblemCode.ALREADY_EXISTS,
                            "the issuer " + key.name() + " has a key with the subject " + subject
                                    + "; choose another subject");
                });
    }

    private Signers.GeneratedKey generate(KeySpec wanted, CallContext call) {
        policies.requireOwnAlgorithm(
                wanted.issuer(),
                wanted.algorithm(),
                issuers.row(wanted.issuer(), call).keys().isEmpty(),
                call);
        requireUnused(wanted.subject(), call);
        return keys.generate(wanted.algorithm(), call);
    }

    private CertificateDraft draft(KeySpec wanted, Signers.GeneratedKey key, OptionalInt pathLength, int usualDays) {
        Instant start = clock.instant().minus(IssuerKey.BACKDATING);
        return CertificateDraft.authority(
                wanted.subject(),
                key.signer().publicKey(),
                pathLength,
                start,
                start.plus(wanted.validity().orElse(Duration.ofDays(usualDays))));
    }
}
