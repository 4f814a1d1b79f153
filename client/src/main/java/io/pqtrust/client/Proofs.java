package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.CreateProofRequest;
import io.pqtrust.api.confidential.v1.CredentialGrant;
import io.pqtrust.api.confidential.v1.GetProofRequest;
import io.pqtrust.api.confidential.v1.Presentation;
import io.pqtrust.api.confidential.v1.Proof;
import io.pqtrust.api.confidential.v1.ProofServiceGrpc;
import io.pqtrust.api.confidential.v1.RangeClaim;
import io.pqtrust.api.confidential.v1.RangeCredential;
import io.pqtrust.client.internal.confidential.ContractConnection;
import io.pqtrust.client.internal.trust.PinnedTrust;
import io.pqtrust.client.internal.wallet.SpentCredentials;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.pki.proof.Challenge;
import io.pqtrust.pki.proof.SignedCredential;
import io.pqtrust.pki.record.PartyNames;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Answers to a verifier's {@link Challenge}, judged and recorded by chaincode.
 *
 * <p><b>Range proofs are experimental</b>: they have had no outside review. The issuer knows the number and is trusted
 * for it, and every member of the channel sees the holder, the issuer, the attribute and the threshold.
 */
public final class Proofs {
    private static final int GRANT_ID_BYTES = 16;

    private final ContractConnection contract;

    Proofs(ContractConnection contract) {
        this.contract = contract;
    }

    /** Returns a copy that uses this channel. The default is ledger-adapter's first. */
    public Proofs onChannel(String channel) {
        Arguments.required(channel, "channel");
        return new Proofs(contract.on(channel));
    }

    /**
     * Returns a credential for one proof, on any device that the holder has now. It is sealed so that only the holder can
     * read it. Nothing goes on the ledger.
     */
    public byte[] grant(Session issuer, VerifiedUser holder, String attribute, long value, Duration lifetime) {
        Arguments.required(issuer, "issuer");
        Arguments.required(holder, "holder");
        Arguments.required(attribute, "attribute");
        Arguments.required(lifetime, "lifetime");
        if (lifetime.toSeconds() < 1 || lifetime.toDays() > 3650) {
            throw Arguments.invalid("a credential lasts from 1 second to 3650 days");
        }
        RangeCredential.Builder terms = RangeCredential.newBuilder()
                .setChannel(contract.channel().getName())
                .setIssuer(issuer.wallet().identity().registration().ref().toId())
                .setAttribute(attribute)
                .setExpiresAt(Timestamps.of(contract.now().plus(lifetime)));
        holder.requireKem();
        if (holder.devices().size() > 1) {
            terms.setGrantId(ByteString.copyFrom(Randomness.bytes(GRANT_ID_BYTES)));
        }
        // Devices do not know of each other's proofs, and two proofs from one seed would say more than either.
        List<CredentialGrant> grants = RefusedException.checking(() -> holder.devices().stream()
                .map(device -> SignedCredential.grant(
                        contract.channel().getConsortium(),
                        terms.setHolderKeyHash(ByteString.copyFrom(
                                device.identity().publicKey().hash())),
                        value,
                        issuer.user().identityKey()))
                .toList());
        CredentialGrant grant = grants.get(0).toBuilder()
                .addAllOtherDevices(grants.subList(1, grants.size()))
                .build();
        var sealed = new ByteArrayOutputStream();
        try {
            SealedFiles.seal(grant.toByteString().newInput(), sealed, List.of(holder));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return sealed.toByteArray();
    }

    /** Opens what {@link #grant} made. It needs no service. */
    public HeldCredential open(Session holder, byte[] sealed) {
        Arguments.required(holder, "holder");
        Arguments.required(sealed, "sealed");
        ByteString content = SealedFiles.open(sealed, holder.user());
        try {
            CredentialGrant grant = Records.parse(CredentialGrant.parser(), content, "credential");
            return new HeldCredential(grant.getOtherDevicesList().stream()
                    .filter(other -> SignedCredential.of(other.getCredential())
                            .isFor(holder.wallet().identity().certificate()))
                    .findFirst()
                    .orElse(grant));
        } catch (ProblemException e) {
            throw new RefusedException(
                    ProblemCode.WRONG_KIND_OF_FILE.text(), "this sealed file is not a credential: " + e.detail(), e);
        }
    }

    /** Whether this copy of the wallet has used the credential. */
    public boolean isSpent(Session holder, HeldCredential credential) {
        Arguments.required(holder, "holder");
        Arguments.required(credential, "credential");
        return new SpentCredentials(holder.wallet()).contains(credential.signed);
    }

    /** Proves possession of the user's certified identity key. */
    public ProofOutcome provePossession(Session holder, Challenge challenge) {
        Arguments.required(holder, "holder");
        Arguments.required(challenge, "challenge");
        return present(holder, challenge, contract.trust(), Presentation.newBuilder());
    }

    /**
     * Proves that the credential's number is at least this, and spends it, even if the call then fails. Only the very same
     * call can be repeated. If the number is less, nothing is sent or spent.
     */
    public ProofOutcome proveAtLeast(Session holder, Challenge challenge, HeldCredential credential, long threshold) {
        Arguments.required(holder, "holder");
        Arguments.required(challenge, "challenge");
        Arguments.required(credential, "credential");
        PinnedTrust trust = contract.trust();
        ByteString proof = RefusedException.checking(() -> {
            credential.signed.requireFor(
                    holder.wallet().identity().certificate(), contract.channel().getName());
            credential.signed.requireUnexpired(contract.now());
            return credential
                    .secrets
                    .prove(threshold)
                    .orElseThrow(() -> new ProblemException(
                            ProblemCode.BELOW_THRESHOLD,
                            "the credential's " + credential.attribute() + " is less than " + threshold
                                    + ", so there is no proof; nothing was sent"));
        });
        if (!isSpent(holder, credential)) {
            requireUnanswered(challenge);
        }
        new SpentCredentials(holder.wallet()).spend(credential.signed, challenge, threshold);
        return present(
                holder,
                challenge,
                trust,
                Presentation.newBuilder()
                        .setRange(RangeClaim.newBuilder()
                                .setCredential(credential.signed.signed())
                                .setAtLeast(threshold)
                                .setProof(proof)));
    }

    /** For the verifier. Anyone who saw the challenge may have answered it, so ask the outcome who did, and with what. */
    public ProofOutcome outcome(Challenge challenge) {
        Arguments.required(challenge, "challenge");
        Proof answer = contract.call(
                ProofServiceGrpc.getGetProofMethod(),
                GetProofRequest.newBuilder()
                        .setVerifier(challenge.verifier())
                        .setNonce(challenge.nonce())
                        .setChannel(contract.channel().getName())
                        .build());
        return checked(answer, challenge, contract.trust());
    }

    /** The contract would refuse the answer, and the credential would have been spent on nothing. */
    private void requireUnanswered(Challenge challenge) {
        try {
            outcome(challenge);
        } catch (RefusedException e) {
            if (e.is(ProblemCode.UNKNOWN_PROOF)) {
                return;
            }
            throw e;
        }
        throw new RefusedException(
                ProblemCode.ALREADY_EXISTS,
                "that challenge has been answered; ask the verifier for another. The credential is not spent");
    }

    private ProofOutcome present(
            Session holder, Challenge challenge, PinnedTrust trust, Presentation.Builder presentation) {
        presentation
                .setCall(contract.callBy(holder))
                .setVerifier(challenge.verifier())
                .setNonce(challenge.nonce());
        Proof answer = contract.call(
                ProofServiceGrpc.getCreateProofMethod(),
                CreateProofRequest.newBuilder()
                        .setPresentation(contract.sign(Purpose.PRESENTATION, presentation.build(), holder))
                        .build());
        return checked(answer, challenge, trust);
    }

    /** Whatever was signed is taken from the signed bytes, and not from the adapter's rendering of them. */
    private ProofOutcome checked(Proof answer, Challenge challenge, PinnedTrust trust) {
        return RefusedException.checking(() -> {
            Presentation presentation = Purpose.PRESENTATION.peek(answer.getPresentation(), Presentation.parser());
            ContractConnection.requireConsistent(
                    Challenge.answeredBy(presentation).equals(challenge), "the proof for another challenge");
            VerifiedUser holder = trust.verifyCaller(
                    Purpose.PRESENTATION,
                    answer.getPresentation(),
                    presentation.getCall(),
                    contract.channel(),
                    answer.getEvidence());
            Proof.Builder details = answer.toBuilder()
                    .setVerifier(challenge.verifier())
                    .setNonce(challenge.nonce())
                    .setHolder(PartyNames.of(holder.identity()))
                    .setAlgorithm(holder.identity().publicKey().algorithm().name())
                    .clearRange();
            if (!presentation.hasRange()) {
                return new ProofOutcome(details.build(), holder, Optional.empty());
            }
            RangeClaim range = presentation.getRange();
            SignedCredential credential = SignedCredential.of(range.getCredential());
            VerifiedUser issuer = trust.verifyChain(credential.issuer(), answer.getEvidence());
            credential.requireSignedBy(issuer.identity(), contract.channel().getConsortium());
            credential.requireFor(holder.identity(), contract.channel().getName());
            if (answer.getValid()) {
                credential.requireUnexpired(Timestamps.toInstant(answer.getTime()));
                credential.requireProof(range.getAtLeast(), range.getProof());
            }
            details.getRangeBuilder()
                    .setIssuer(PartyNames.of(issuer.identity()))
                    .setAttribute(credential.attribute())
                    .setAtLeast(range.getAtLeast());
            return new ProofOutcome(details.build(), holder, Optional.of(issuer));
        });
    }
}
