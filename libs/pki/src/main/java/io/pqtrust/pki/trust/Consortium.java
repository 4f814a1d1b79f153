package io.pqtrust.pki.trust;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.GovernanceSignature;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.api.record.v1.SignedTrustListOrBuilder;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.api.record.v1.TrustedRoot;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.ParseCache;
import io.pqtrust.pki.VerdictCache;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A trust list whose governance signatures have been verified. */
public final class Consortium {
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
    private static final ParseCache<Consortium> PARSED = new ParseCache<>(64);

    private final SignedTrustList signed;
    private final TrustList list;
    private final Trust trust;
    private final List<PublicKey> governanceKeys;

    private Consortium(SignedTrustList signed) {
        this.signed = signed;
        Purpose.TRUST_LIST.requireKnown(signed.getVersion());
        list = Records.parse(TrustList.parser(), signed.getPayload(), "trust list");
        Records.require(
                signed.getVersion() >= versionFor(list),
                "a trust list that confines addresses or revokes a CA needs format version 2");
        trust = Trust.of(list);
        governanceKeys = list.getGovernanceKeysList().stream()
                .map(key -> PublicKey.decode(key.toByteArray()))
                .distinct()
                .toList();
        for (PublicKey key : governanceKeys) {
            if (key.algorithm().require(Algorithm.Kind.SIGNATURE).status() == Algorithm.Status.CLASSICAL) {
                throw new ProblemException(
                        ProblemCode.POLICY_VIOLATION,
                        "a governance key must be post-quantum, and " + key.algorithm() + " is not");
            }
        }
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
        Arguments.required(list, "list");
        Arguments.required(governanceKeys, "governanceKeys");
        var signed = SignedTrustList.newBuilder().setVersion(versionFor(list)).setPayload(list.toByteString());
        governanceKeys.forEach(key -> signed.addSignatures(signature(list.getConsortium(), signed, key)));
        return signed.build();
    }

    /** A release that cannot confine addresses or revoke a CA must refuse such a list, and can still read any other. */
    private static int versionFor(TrustList list) {
        return list.getRootsList().stream().anyMatch(TrustedRoot::hasAddresses) || list.getRevokedCaKeysCount() > 0
                ? 2
                : 1;
    }

    private static byte[] message(String consortium, SignedTrustListOrBuilder list) {
        return Purpose.TRUST_LIST.message(list.getVersion(), consortium, list.getPayload());
    }

    static GovernanceSignature signature(String consortium, SignedTrustListOrBuilder list, Signer key) {
        return GovernanceSignature.newBuilder()
                .setKeyHash(ByteString.copyFrom(key.publicKey().hash()))
                .setSignature(ByteString.copyFrom(key.sign(message(consortium, list))))
                .build();
    }

    /** Accepts a consortium's first list, which a threshold of its own keys must have signed. */
    public static Consortium founded(SignedTrustList first) {
        Consortium consortium = restored(first);
        if (consortium.sequence() != 1) {
            throw new ProblemException(
                    ProblemCode.MISSING_DEPENDENCY,
                    "trust list " + consortium.sequence() + " is not its consortium's first");
        }
        return consortium.approved(first);
    }

    /** Reads a list that the caller verified before it stored it. */
    public static Consortium restored(SignedTrustList stored) {
        Arguments.required(stored, "stored");
        return PARSED.parse(stored.toByteArray(), bytes -> new Consortium(stored));
    }

    /** Accepts the next list, which a threshold of this one's keys must have signed. */
    public Consortium succeededBy(SignedTrustList next) {
        Consortium successor = restored(next);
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
        return approved(next);
    }

    /** Keeps only the signatures that count, so that whoever relays a list cannot pad it for all who read it later. */
    private Consortium approved(SignedTrustList candidate) {
        List<GovernanceSignature> approvals = approvals(candidate);
        if (approvals.size() < list.getThreshold()) {
            throw new ProblemException(
                    ProblemCode.BAD_SIGNATURE,
                    "the trust list needs %s governance signatures, and has %s that verify"
                            .formatted(list.getThreshold(), approvals.size()));
        }
        return restored(SignedTrustList.newBuilder()
                .setVersion(candidate.getVersion())
                .setPayload(candidate.getPayload())
                .addAllSignatures(approvals)
                .build());
    }

    /** The candidate's signatures that verify under this list's keys, one for each key. */
    List<GovernanceSignature> approvals(SignedTrustList candidate) {
        byte[] message = message(id(), candidate);
        Map<ByteString, PublicKey> unheard = new HashMap<>();
        governanceKeys.forEach(key -> unheard.put(ByteString.copyFrom(key.hash()), key));
        List<GovernanceSignature> approvals = new ArrayList<>();
        for (GovernanceSignature signature : candidate.getSignaturesList()) {
            PublicKey key = unheard.remove(signature.getKeyHash());
            if (key != null
                    && VerdictCache.verifies(
                            key, message, signature.getSignature().toByteArray())) {
                approvals.add(GovernanceSignature.newBuilder()
                        .setKeyHash(signature.getKeyHash())
                        .setSignature(signature.getSignature())
                        .build());
            }
        }
        return approvals;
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
