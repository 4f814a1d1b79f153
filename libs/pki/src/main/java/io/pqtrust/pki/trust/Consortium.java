package io.pqtrust.pki.trust;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import java.util.List;
import java.util.regex.Pattern;

/** A trust list whose governance signatures have been verified. */
public final class Consortium {
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

    private final SignedTrustList signed;
    private final TrustList list;
    private final Trust trust;
    private final List<PublicKey> governanceKeys;

    private Consortium(SignedTrustList signed) {
        this.signed = signed;
        Purpose.TRUST_LIST.requireKnown(signed.getVersion());
        list = Records.parse(TrustList.parser(), signed.getPayload(), "trust list");
        trust = Trust.of(list);
        governanceKeys = list.getGovernanceKeysList().stream()
                .map(key -> PublicKey.decode(key.toByteArray()))
                .distinct()
                .toList();
        governanceKeys.forEach(key -> key.algorithm().require(Algorithm.Kind.SIGNATURE));
        requireValidId(list.getConsortium());
        if (list.getSequence() < 1 || list.getThreshold() < 1 || list.getThreshold() > governanceKeys.size()) {
            throw new ProblemException(
                    ProblemCode.MALFORMED_RECORD,
                    "a trust list needs a sequence from 1, and a threshold from 1 to the number of its governance keys");
        }
    }

    public static String requireValidId(String id) {
        if (!ID.matcher(id).matches()) {
            throw new ProblemException(
                    ProblemCode.MALFORMED_RECORD,
                    "a consortium's id has 1 to 64 letters, digits, dots, dashes and underscores");
        }
        return id;
    }

    public static SignedTrustList sign(TrustList list, List<? extends Signer> governanceKeys) {
        var signed = SignedTrustList.newBuilder().setVersion(Purpose.VERSION).setPayload(list.toByteString());
        byte[] message = Purpose.TRUST_LIST.message(list.getConsortium(), signed.getPayload());
        governanceKeys.forEach(key -> signed.addSignaturesBuilder()
                .setKeyHash(ByteString.copyFrom(key.publicKey().hash()))
                .setSignature(ByteString.copyFrom(key.sign(message))));
        return signed.build();
    }

    /** Accepts a consortium's first list, which a threshold of its own keys must have signed. */
    public static Consortium founded(SignedTrustList first) {
        var consortium = new Consortium(first);
        if (consortium.sequence() != 1) {
            throw new ProblemException(
                    ProblemCode.MISSING_DEPENDENCY,
                    "trust list " + consortium.sequence() + " is not its consortium's first");
        }
        consortium.requireApproved(first);
        return consortium;
    }

    /** Reads a list that the caller verified before it stored it. */
    public static Consortium restored(SignedTrustList stored) {
        return new Consortium(stored);
    }

    /** Accepts the next list, which a threshold of this one's keys must have signed. */
    public Consortium succeededBy(SignedTrustList next) {
        var successor = new Consortium(next);
        if (!successor.id().equals(id())) {
            throw new ProblemException(
                    ProblemCode.UNTRUSTED, "this trust list is for the consortium " + successor.id() + ", not " + id());
        }
        if (successor.sequence() <= sequence()) {
            throw new ProblemException(
                    ProblemCode.ALREADY_EXISTS,
                    "trust list " + successor.sequence() + " cannot replace list " + sequence());
        }
        if (successor.sequence() - 1 > sequence()) {
            throw new ProblemException(
                    ProblemCode.MISSING_DEPENDENCY,
                    "trust list " + (sequence() + 1) + " must come before list " + successor.sequence());
        }
        requireApproved(next);
        return successor;
    }

    private void requireApproved(SignedTrustList candidate) {
        byte[] message = Purpose.TRUST_LIST.message(id(), candidate.getPayload());
        long approvals = governanceKeys.stream()
                .filter(key -> hasSigned(key, candidate, message))
                .count();
        if (approvals < list.getThreshold()) {
            throw new ProblemException(
                    ProblemCode.BAD_SIGNATURE,
                    "the trust list needs %d governance signatures, and has %d that verify"
                            .formatted(list.getThreshold(), approvals));
        }
    }

    private static boolean hasSigned(PublicKey key, SignedTrustList candidate, byte[] message) {
        ByteString keyHash = ByteString.copyFrom(key.hash());
        return candidate.getSignaturesList().stream()
                .filter(signature -> signature.getKeyHash().equals(keyHash))
                .limit(1)
                .anyMatch(signature ->
                        key.verifies(message, signature.getSignature().toByteArray()));
    }

    public String id() {
        return list.getConsortium();
    }

    public long sequence() {
        return list.getSequence();
    }

    public Trust trust() {
        return trust;
    }

    public TrustList list() {
        return list;
    }

    public SignedTrustList signed() {
        return signed;
    }

    public LedgerRecord toRecord() {
        return LedgerRecord.newBuilder().setTrustList(signed).build();
    }

    /** Whether the organisation runs one of the consortium's CAs. */
    public boolean hasAuthority(String organisation) {
        return trust.roots().stream().anyMatch(root -> root.organisation().equals(organisation));
    }
}
