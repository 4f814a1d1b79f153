package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.Presentation;
import io.pqtrust.api.confidential.v1.Proof;
import io.pqtrust.api.confidential.v1.RangeClaim;
import io.pqtrust.api.confidential.v1.StoredProof;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.proof.Challenge;
import io.pqtrust.pki.proof.SignedCredential;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The contract that verifies responses to challenges: proof of possession of a certified key, or that a credential's
 * number is at least a threshold. The range proofs are experimental, and have had no outside review.
 */
public final class PqProof implements Contract {
    public static final String NAME = "pqproof";

    /** Takes a {@code Signed} presentation. */
    public static final String PROVE = "Prove";

    /** Takes a challenge's locator as hex, and gives the {@code Proof}. */
    public static final String QUERY = "QueryProof";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public ByteString invoke(WorldState transaction, String function, List<ByteString> arguments) {
        var callers = new CallerAuthenticator(transaction);
        return switch (function) {
            case PROVE -> prove(callers, Arguments.signed(arguments));
            case QUERY -> show(callers, Arguments.text(arguments)).toByteString();
            default -> throw Arguments.unknownFunction(this, function);
        };
    }

    private static ByteString prove(CallerAuthenticator callers, Signed signed) {
        WorldState transaction = callers.transaction();
        Presentation presentation = read(signed);
        String locator = Records.hex(Challenge.answeredBy(presentation).locator());
        Chain holder = callers.admit(Purpose.PRESENTATION, signed, presentation.getCall());
        Optional<StoredProof> earlier = stored(transaction, locator);
        if (earlier.isPresent()) {
            BatchRunner.verdictOnExisting(
                    undated(read(earlier.get().getPresentation())), undated(presentation), "answer to this challenge");
            return ByteString.EMPTY;
        }
        StoredProof outcome = StoredProof.newBuilder()
                .setVersion(Records.VERSION)
                .setPresentation(signed)
                .setVerdict(
                        presentation.hasRange()
                                ? spend(callers, holder, presentation.getRange())
                                : Verification.newBuilder().setValid(true).build())
                .setTime(Timestamps.of(transaction.time()))
                .setTxId(transaction.transactionId())
                .build();
        transaction.put("proof/" + locator, outcome.toByteString());
        return WRITTEN;
    }

    /** Only its holder can spend a credential, and even a proof that fails spends it. */
    private static Verification spend(CallerAuthenticator callers, Chain holder, RangeClaim claim) {
        WorldState transaction = callers.transaction();
        SignedCredential credential = SignedCredential.of(claim.getCredential());
        Chain issuer = callers.certificates().identity(credential.issuer());
        credential.requireSignedBy(
                issuer.certificate(), callers.consortium(holder).id());
        credential.requireFor(holder.certificate(), transaction.channel());
        Records.require(claim.getAtLeast() >= 0, "a threshold is at most " + Long.MAX_VALUE);
        String spent = "spent/" + credential.grantFingerprint();
        if (transaction.get(spent).isPresent()) {
            throw new ProblemException(
                    ProblemCode.CREDENTIAL_SPENT, "the credential has been used; ask its issuer for another");
        }
        transaction.put(spent, IndexPage.ENTRY);
        return Problems.verification(() -> {
            issuer.requireGood(callers.certificates(), transaction.time());
            credential.requireUnexpired(transaction.time());
            credential.requireProof(claim.getAtLeast(), claim.getProof());
        });
    }

    private static Proof show(CallerAuthenticator callers, String locator) {
        StoredProof stored = stored(callers.transaction(), locator)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_PROOF,
                        "nobody has answered that challenge on "
                                + callers.transaction().channel()));
        Presentation presentation = read(stored.getPresentation());
        CaReader certificates = callers.certificates();
        CertificateId holder = presentation.getCall().getSigner();
        List<CertificateId> parties = new ArrayList<>(List.of(holder));
        var shown = Proof.newBuilder()
                .setVerifier(presentation.getVerifier())
                .setNonce(presentation.getNonce())
                .setValid(stored.getVerdict().getValid())
                .setTime(stored.getTime())
                .setTxId(stored.getTxId())
                .setHolder(certificates.party(holder))
                .setAlgorithm(certificates
                        .ancestry(holder)
                        .get(0)
                        .certificate()
                        .publicKey()
                        .algorithm()
                        .name())
                .setPresentation(stored.getPresentation());
        if (!shown.getValid()) {
            shown.setReason(stored.getVerdict().getReason())
                    .setCode(stored.getVerdict().getCode());
        }
        if (presentation.hasRange()) {
            SignedCredential credential =
                    SignedCredential.of(presentation.getRange().getCredential());
            parties.add(credential.issuer().toId());
            shown.getRangeBuilder()
                    .setIssuer(certificates.party(credential.issuer().toId()))
                    .setAttribute(credential.attribute())
                    .setAtLeast(presentation.getRange().getAtLeast());
        }
        return shown.setEvidence(certificates.evidence(parties)).build();
    }

    /** The time is ignored, since a holder who missed the result signs the same response again later. */
    private static ByteString undated(Presentation presentation) {
        return presentation.toBuilder()
                .setCall(presentation.getCall().toBuilder().clearTime())
                .build()
                .toByteString();
    }

    private static Presentation read(Signed signed) {
        return Purpose.PRESENTATION.peek(signed, Presentation.parser());
    }

    private static Optional<StoredProof> stored(WorldState transaction, String locator) {
        Records.require(locator.matches("[0-9a-f]{64}"), "a challenge's locator has 32 bytes");
        return new BufferedState(transaction).get("proof/" + locator, StoredProof.parser());
    }
}
