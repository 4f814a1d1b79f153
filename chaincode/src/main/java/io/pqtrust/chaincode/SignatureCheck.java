package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.AttestationClaim;
import io.pqtrust.api.confidential.v1.AttestationInput;
import io.pqtrust.api.confidential.v1.SignatureForm;
import io.pqtrust.api.confidential.v1.StoredAttestation;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.attest.AttestationId;
import io.pqtrust.pki.attest.DocumentDigest;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.trust.Trust;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Verifies the signature of one attestation. Input that the submitter did not commit to is refused, whereas a wrong
 * signature is recorded as a result.
 */
record SignatureCheck(CallerAuthenticator callers, AttestationClaim claim, AttestationInput input) {
    /** The earliest revocation of a certificate or an issuer above it. */
    static Optional<Status> revocation(CaReader certificates, CertificateId certificate) {
        return certificates.ancestry(certificate).stream()
                .flatMap(link -> certificates.status(link.ref()).stream())
                .filter(status -> status.getState() == State.STATE_REVOKED)
                .min(Comparator.comparing(status -> Timestamps.toInstant(status.getTime())));
    }

    StoredAttestation.Builder run(Chain submitter) {
        var id = new AttestationId(input.getId());
        requireClaimed("id", id.locator(), claim.getLocator());
        DocumentDigest digest = digest();
        requireClaimed("document", id.commitTo(digest), claim.getDocumentCommitment());
        if (!claim.getListedDigest().isEmpty()) {
            requireClaimed("listed digest", digest.bytes(), claim.getListedDigest());
        }
        if (claim.getForm() == SignatureForm.SIGNATURE_FORM_OWN) {
            Records.require(
                    claim.getSignerCase() == AttestationClaim.SignerCase.SIGNER_NOT_SET,
                    "an attestation in one's own name has no other signer");
            return byIdentity(submitter, key -> {});
        }
        requireClaimed("signature", id.commitToSignature(input.getSignature()), claim.getSignatureCommitment());
        if (claim.hasSerial()) {
            CaReader certificates = callers.certificates();
            return byIdentity(
                    certificates.identity(
                            certificates.withSerial(CertificateQuery.of(claim.getSerial(), claim.getIssuerKeyHash()))),
                    this::requireSignature);
        }
        PublicKey given = givenKey(callers.consortium(submitter).trust());
        return result(given, () -> requireSignature(given));
    }

    private DocumentDigest digest() {
        return switch (claim.getForm()) {
            case SIGNATURE_FORM_OWN, SIGNATURE_FORM_DIGEST -> new DocumentDigest(input.getDigest());
            case SIGNATURE_FORM_DOCUMENT -> {
                DocumentDigest.requireFits(input.getDocument().size());
                yield DocumentDigest.of(input.getDocument().toByteArray());
            }
            default -> throw new ProblemException(ProblemCode.MALFORMED_RECORD, "an attestation needs a known form");
        };
    }

    private PublicKey givenKey(Trust trust) {
        try {
            PublicKey key = PublicKey.decode(input.getPublicKey().toByteArray());
            requireClaimed("key", ByteString.copyFrom(key.hash()), claim.getKeyHash());
            trust.requireAllowed(key.algorithm().require(Algorithm.Kind.SIGNATURE));
            return key;
        } catch (CryptoException e) {
            throw Problems.of(e);
        }
    }

    private StoredAttestation.Builder byIdentity(Chain signer, Consumer<PublicKey> signature) {
        PublicKey key = signer.certificate().publicKey();
        CertificateId id = signer.leaf().ref().toId();
        return result(key, () -> {
                    signature.accept(key);
                    signer.requireGood(
                            callers.certificates(), callers.transaction().time());
                })
                .setSigner(id)
                .setSignerRevoked(revocation(callers.certificates(), id).isPresent());
    }

    private static StoredAttestation.Builder result(PublicKey key, Runnable check) {
        return StoredAttestation.newBuilder()
                .setVersion(Records.VERSION)
                .setVerdict(Problems.verification(check))
                .setAlgorithm(key.algorithm().name())
                .setKeyHash(ByteString.copyFrom(key.hash()));
    }

    private void requireSignature(PublicKey key) {
        boolean whole = claim.getForm() == SignatureForm.SIGNATURE_FORM_DOCUMENT;
        ByteString message = whole ? input.getDocument() : input.getDigest();
        if (!key.verifies(message.toByteArray(), input.getSignature().toByteArray())) {
            throw new ProblemException(
                    ProblemCode.BAD_SIGNATURE,
                    "the signature is not one by the " + key + " over the document" + (whole ? "" : "'s digest"));
        }
    }

    private static void requireClaimed(String what, ByteString found, ByteString claimed) {
        Records.require(found.equals(claimed), "the " + what + " is not the one that the submitter signed for");
    }
}
