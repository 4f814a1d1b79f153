package io.pqtrust.client.confidential;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.Attestation;
import io.pqtrust.api.confidential.v1.AttestationClaim;
import io.pqtrust.api.confidential.v1.AttestationInput;
import io.pqtrust.api.confidential.v1.AttestationServiceGrpc;
import io.pqtrust.api.confidential.v1.CreateAttestationRequest;
import io.pqtrust.api.confidential.v1.FindAttestationsRequest;
import io.pqtrust.api.confidential.v1.FindAttestationsResponse;
import io.pqtrust.api.confidential.v1.GetAttestationRequest;
import io.pqtrust.api.confidential.v1.SignatureForm;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Session;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.internal.Pages;
import io.pqtrust.client.internal.confidential.ContractConnection;
import io.pqtrust.client.internal.trust.PinnedTrust;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.attest.AttestationId;
import io.pqtrust.pki.attest.DocumentDigest;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.PartyNames;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Has chaincode verify signatures over documents and record the results, which anyone can then look up.
 *
 * <p>Who submitted an attestation, and for which document, is verified here against the pinned trust. The endorsers and
 * ledger-adapter are trusted for the verdict on a detached signature, the time and the revocations.
 */
public final class Attestations {
    private final ContractConnection contract;
    private final boolean listed;

    /** Only the SDK calls this. */
    public Attestations(ContractConnection contract) {
        this(contract, false);
    }

    private Attestations(ContractConnection contract, boolean listed) {
        this.contract = contract;
        this.listed = listed;
    }

    /** Returns a copy that uses this channel. The default is ledger-adapter's first. */
    public Attestations onChannel(String channel) {
        Arguments.required(channel, "channel");
        return new Attestations(contract.on(channel), listed);
    }

    /**
     * Returns a copy that puts each new attestation's document digest on the ledger. {@link #find} then finds it, and
     * anyone can test a guess at the document.
     */
    public Attestations listed() {
        return new Attestations(contract, true);
    }

    /** Records the user's own signature over a document. Keep the result's id: it is the only way to an unlisted one. */
    public Attestation sign(Session user, DocumentDigest document) {
        Arguments.required(user, "user");
        Arguments.required(document, "document");
        return create(
                user,
                document,
                AttestationClaim.newBuilder().setForm(SignatureForm.SIGNATURE_FORM_OWN),
                AttestationInput.newBuilder().setDigest(document.bytes()));
    }

    /**
     * Records whether this identity made the signature, and whether it is valid now. A wrong signature is recorded too.
     */
    public Attestation verify(Session submitter, DetachedSignature signature, Serial signer) {
        Arguments.required(submitter, "submitter");
        Arguments.required(signature, "signature");
        return verify(submitter, signature, CertificateQuery.of(signer));
    }

    /**
     * Verifies and records a signature, with the issuer's key hash to tell apart two CAs' certificates with one serial.
     */
    public Attestation verify(Session submitter, DetachedSignature signature, CertificateQuery signer) {
        Arguments.required(submitter, "submitter");
        Arguments.required(signature, "signature");
        Arguments.required(signer, "signer");
        return verify(
                submitter,
                signature,
                AttestationClaim.newBuilder()
                        .setSerial(signer.serial().toString())
                        .setIssuerKeyHash(signer.issuerKeyHash()),
                AttestationInput.newBuilder());
    }

    /** Records whether this user made the signature, on whichever of their devices. */
    public Attestation verify(Session submitter, DetachedSignature signature, VerifiedUser signer) {
        Arguments.required(submitter, "submitter");
        Arguments.required(signature, "signature");
        Arguments.required(signer, "signer");
        VerifiedUser device = signer.devices().stream()
                .filter(candidate -> signature.isBy(candidate.identity().publicKey()))
                .findFirst()
                .orElse(signer);
        return verify(submitter, signature, CertificateQuery.of(device.ref()));
    }

    /** Verifies and records a signature under a bare public key. */
    public Attestation verify(Session submitter, DetachedSignature signature, PublicKey signer) {
        Arguments.required(submitter, "submitter");
        Arguments.required(signature, "signature");
        Arguments.required(signer, "signer");
        return verify(
                submitter,
                signature,
                AttestationClaim.newBuilder().setKeyHash(ByteString.copyFrom(signer.hash())),
                AttestationInput.newBuilder().setPublicKey(ByteString.copyFrom(signer.encoded())));
    }

    /** Gets an attestation. The result does not show which document was attested. */
    public Attestation get(AttestationId id) {
        Arguments.required(id, "id");
        return checked(fetch(id), contract.trust(), claim -> claim.getLocator().equals(id.locator()));
    }

    /** Gets an attestation, and refuses with {@code altered-file} unless it is for this document. */
    public Attestation get(AttestationId id, DocumentDigest document) {
        Arguments.required(id, "id");
        Arguments.required(document, "document");
        Attestation attestation = get(id);
        if (!claimOf(attestation).getDocumentCommitment().equals(id.commitTo(document))) {
            throw new RefusedException(
                    ProblemCode.ALTERED_FILE, "attestation " + id + " is of another document than this one");
        }
        return attestation;
    }

    /** A document's listed attestations, valid or not, by anyone within the pinned trust. */
    public Iterable<Attestation> find(DocumentDigest document) {
        Arguments.required(document, "document");
        PinnedTrust trust = contract.trust();
        return Pages.of(
                cursor -> contract.call(
                        AttestationServiceGrpc.getFindAttestationsMethod(),
                        FindAttestationsRequest.newBuilder()
                                .setDigest(document.toString())
                                .setChannel(contract.channel().getName())
                                .setCursor(cursor)
                                .build()),
                page -> page.getAttestationsList().stream()
                        .filter(found -> isVerifiable(found, trust, document))
                        .map(Attestations::unlessRevokedFirst)
                        .toList(),
                FindAttestationsResponse::getNextCursor);
    }

    private Attestation verify(
            Session submitter,
            DetachedSignature signature,
            AttestationClaim.Builder claim,
            AttestationInput.Builder input) {
        return create(
                submitter,
                signature.digest,
                claim.setForm(signature.form),
                input.setDocument(signature.document)
                        .setDigest(signature.digest.bytes())
                        .setSignature(signature.signature));
    }

    private Attestation create(
            Session submitter,
            DocumentDigest document,
            AttestationClaim.Builder claim,
            AttestationInput.Builder input) {
        // Read first, so that a missing file does not lose the id of what has been recorded.
        PinnedTrust trust = contract.trust();
        AttestationId id = AttestationId.random();
        claim.setCall(contract.callBy(submitter))
                .setLocator(id.locator())
                .setDocumentCommitment(id.commitTo(document))
                .setListedDigest(listed ? document.bytes() : ByteString.EMPTY);
        if (claim.getForm() != SignatureForm.SIGNATURE_FORM_OWN) {
            claim.setSignatureCommitment(id.commitToSignature(input.getSignature()));
        }
        CreateAttestationRequest request = CreateAttestationRequest.newBuilder()
                .setClaim(contract.sign(Purpose.ATTESTATION, claim.build(), submitter))
                .setInput(input.setId(id.toString()))
                .build();
        Attestation recorded = ContractConnection.withRecordId(
                "attestation", id, () -> contract.call(AttestationServiceGrpc.getCreateAttestationMethod(), request));
        try {
            return checked(recorded.toBuilder().setId(id.toString()).build(), trust, claim.build()::equals);
        } catch (RefusedException e) {
            throw new RefusedException(
                    e.code(), "attestation " + id + " was recorded, but cannot be verified here: " + e.getMessage(), e);
        }
    }

    /** Anyone can list an attestation of any document, so one from beyond the pinned trust must not hide the rest. */
    private boolean isVerifiable(Attestation found, PinnedTrust trust, DocumentDigest document) {
        try {
            checked(found, trust, claim -> claim.getListedDigest().equals(document.bytes()));
            return true;
        } catch (RefusedException unverified) {
            return false;
        }
    }

    /** Fetches by the id's hash, since a URL may be logged and the id is a secret. */
    private Attestation fetch(AttestationId id) {
        GetAttestationRequest request = GetAttestationRequest.newBuilder()
                .setId(Records.hex(id.locator()))
                .setChannel(contract.channel().getName())
                .build();
        return contract.call(AttestationServiceGrpc.getGetAttestationMethod(), request).toBuilder()
                .setId(id.toString())
                .build();
    }

    private Attestation checked(Attestation answer, PinnedTrust trust, Predicate<AttestationClaim> asked) {
        return RefusedException.checking(() -> {
            AttestationClaim claim = claimOf(answer);
            ContractConnection.requireConsistent(asked.test(claim), "another attestation than was asked for");
            VerifiedUser submitter = trust.verifyCaller(
                    Purpose.ATTESTATION, answer.getClaim(), claim.getCall(), contract.channel(), answer.getEvidence());
            Optional<Certificate> signer =
                    signer(claim, submitter, trust, answer.getEvidence()).map(VerifiedUser::identity);
            ByteString keyHash = signer.map(
                            found -> ByteString.copyFrom(found.publicKey().hash()))
                    .orElse(claim.getKeyHash());
            ContractConnection.requireConsistent(
                    answer.getForm() == claim.getForm()
                            && answer.getSubmitter().equals(PartyNames.of(submitter.identity()))
                            && answer.getKeyHash().equals(Records.hex(keyHash))
                            && signer.map(found -> PartyNames.of(found).equals(answer.getSigner()))
                                    .orElse(!answer.hasSigner()),
                    "an attestation that differs from the claim that was signed");
            return unlessRevokedFirst(answer);
        });
    }

    /** A revocation may reach the ledger late, after a thief's signature. Its own time is cut to the second. */
    private static Attestation unlessRevokedFirst(Attestation recorded) {
        Instant revoked = Timestamps.toInstant(recorded.getRevocation().getTime());
        if (!recorded.getValid()
                || !recorded.hasRevocation()
                || revoked.plusSeconds(1).isAfter(Timestamps.toInstant(recorded.getTime()))) {
            return recorded;
        }
        return recorded.toBuilder()
                .setValid(false)
                .setCode(ProblemCode.CERTIFICATE_REVOKED.text())
                .setReason("the signer was revoked at " + revoked
                        + ", before this was recorded, though the ledger heard of that later")
                .build();
    }

    private static Optional<VerifiedUser> signer(
            AttestationClaim claim, VerifiedUser submitter, PinnedTrust trust, Evidence evidence) {
        if (claim.getForm() == SignatureForm.SIGNATURE_FORM_OWN) {
            return Optional.of(submitter);
        }
        if (!claim.hasSerial()) {
            return Optional.empty();
        }
        CertificateQuery serial = CertificateQuery.of(claim.getSerial(), claim.getIssuerKeyHash());
        List<CertificateRef> named = evidence.getCertificatesList().stream()
                .map(record -> CertificateRef.of(record.getId()))
                .filter(serial::matches)
                .toList();
        ContractConnection.requireConsistent(named.size() == 1, "no one certificate for the signer " + serial);
        return Optional.of(trust.verifyChain(named.get(0), evidence));
    }

    private static AttestationClaim claimOf(Attestation attestation) {
        return RefusedException.checking(
                () -> Purpose.ATTESTATION.peek(attestation.getClaim(), AttestationClaim.parser()));
    }
}
