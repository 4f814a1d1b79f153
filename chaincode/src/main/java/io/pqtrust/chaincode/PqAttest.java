package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.Attestation;
import io.pqtrust.api.confidential.v1.AttestationClaim;
import io.pqtrust.api.confidential.v1.AttestationInput;
import io.pqtrust.api.confidential.v1.FindAttestationsResponse;
import io.pqtrust.api.confidential.v1.LedgerOrder;
import io.pqtrust.api.confidential.v1.StoredAttestation;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.attest.DocumentDigest;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The contract that verifies a signature over a document that no block holds, and records the result. */
public final class PqAttest implements Contract {
    public static final String NAME = "pqattest";

    /** Takes a {@code Signed} claim, with an {@code AttestationInput} as its transient input. */
    public static final String ATTEST = "Attest";

    /** Takes a locator as hex, and gives the {@code Attestation}. */
    public static final String QUERY = "QueryAttestation";

    /** Takes a digest as hex, a slash and a cursor, and gives a {@code FindAttestationsResponse}. */
    public static final String FIND = "FindAttestations";

    private static final int PAGE = 20;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public ByteString invoke(WorldState transaction, String function, List<ByteString> arguments) {
        var callers = new CallerAuthenticator(transaction);
        return switch (function) {
            case ATTEST -> attest(callers, Arguments.signed(arguments));
            case QUERY -> show(callers, Arguments.text(arguments)).toByteString();
            case FIND -> find(callers, Arguments.text(arguments)).toByteString();
            default -> throw Arguments.unknownFunction(this, function);
        };
    }

    private static ByteString attest(CallerAuthenticator callers, Signed signed) {
        WorldState transaction = callers.transaction();
        AttestationClaim claim = Purpose.ATTESTATION.peek(signed, AttestationClaim.parser());
        String locator = Records.hex(claim.getLocator());
        Optional<StoredAttestation> earlier = stored(transaction, locator);
        if (earlier.isPresent()) {
            BatchRunner.verdictOnExisting(
                    earlier.get().getClaim().getPayload(), signed.getPayload(), "attestation with this id");
            return ByteString.EMPTY;
        }
        Chain submitter = callers.admit(Purpose.ATTESTATION, signed, claim.getCall());
        StoredAttestation result = new SignatureCheck(
                        callers, claim, Arguments.input(transaction, AttestationInput.parser()))
                .run(submitter)
                .setClaim(signed)
                .setTime(Timestamps.of(transaction.time()))
                .setTxId(transaction.transactionId())
                .build();
        transaction.put("attestation/" + locator, result.toByteString());
        if (!claim.getListedDigest().isEmpty()) {
            transaction.put(index(new DocumentDigest(claim.getListedDigest())) + locator, IndexPage.ENTRY);
        }
        return WRITTEN;
    }

    private static FindAttestationsResponse find(CallerAuthenticator callers, String digestAndCursor) {
        String[] parts = digestAndCursor.split("/", 2);
        IndexPage page = IndexPage.read(
                callers.transaction(), index(DocumentDigest.parse(parts[0])), parts.length > 1 ? parts[1] : "", PAGE);
        var found = FindAttestationsResponse.newBuilder();
        page.names().forEach(locator -> found.addAttestations(show(callers, locator)));
        page.nextCursor().ifPresent(found::setNextCursor);
        return found.build();
    }

    private static Attestation show(CallerAuthenticator callers, String locator) {
        StoredAttestation stored = stored(callers.transaction(), locator)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_ATTESTATION,
                        "there is no attestation with that id on "
                                + callers.transaction().channel()));
        AttestationClaim claim = Purpose.ATTESTATION.peek(stored.getClaim(), AttestationClaim.parser());
        CaReader certificates = callers.certificates();
        List<CertificateId> parties = new ArrayList<>(List.of(claim.getCall().getSigner()));
        var shown = Attestation.newBuilder()
                .setValid(stored.getVerdict().getValid())
                .setTime(stored.getTime())
                .setTxId(stored.getTxId())
                .setForm(claim.getForm())
                .setAlgorithm(stored.getAlgorithm())
                .setKeyHash(Records.hex(stored.getKeyHash()))
                .setSubmitter(certificates.party(claim.getCall().getSigner()))
                .setClaim(stored.getClaim());
        if (!shown.getValid()) {
            shown.setReason(stored.getVerdict().getReason())
                    .setCode(stored.getVerdict().getCode());
        }
        if (stored.hasSigner()) {
            parties.add(stored.getSigner());
            shown.setSigner(certificates.party(stored.getSigner()))
                    .setSignerNow(Problems.verification(() -> certificates
                            .identity(CertificateRef.of(stored.getSigner()))
                            .requireGood(certificates, callers.transaction().time())));
            SignatureCheck.revocation(certificates, stored.getSigner())
                    .ifPresent(status -> shown.getRevocationBuilder()
                            .setOrder(
                                    stored.getSignerRevoked()
                                            ? LedgerOrder.LEDGER_ORDER_BEFORE
                                            : LedgerOrder.LEDGER_ORDER_AFTER)
                            .setTime(status.getTime())
                            .setReason(status.getReason()));
        }
        return shown.setEvidence(certificates.evidence(parties)).build();
    }

    private static Optional<StoredAttestation> stored(WorldState transaction, String locator) {
        Records.require(locator.matches("[0-9a-f]{64}"), "an attestation's locator has 32 bytes");
        return new BufferedState(transaction).get("attestation/" + locator, StoredAttestation.parser());
    }

    private static String index(DocumentDigest digest) {
        return "listed/" + digest + "/";
    }
}
