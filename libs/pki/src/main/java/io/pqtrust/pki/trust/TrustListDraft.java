package io.pqtrust.pki.trust;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.GovernanceSignature;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import java.util.List;

/** A trust list that members pass around to sign. Once it has its threshold, its file is an ordinary trust list file. */
public final class TrustListDraft {
    private final List<Consortium> earlier;
    private final Consortium draft;

    private TrustListDraft(List<Consortium> earlier, SignedTrustList draft) {
        this.earlier = List.copyOf(earlier);
        this.draft = Consortium.restored(draft);
    }

    /**
     * Starts the list that follows these, or with none a consortium's first. Its sequence is set here.
     *
     * <p>A root that is listed already, or is the next generation of one, keeps whichever limits its entry leaves out.
     * Any other is confined to the {@code O} of its own subject, and to no addresses, unless its entry gives others.
     */
    public static TrustListDraft after(List<Consortium> earlier, TrustList content) {
        Arguments.required(earlier, "earlier");
        Arguments.required(content, "content");
        return afterAllowingAnyName(earlier, content, List.of());
    }

    /** The same, but these of its roots may certify any name, and so pose as any member's user or host. */
    public static TrustListDraft afterAllowingAnyName(
            List<Consortium> earlier, TrustList content, List<Certificate> unconfined) {
        TrustList complete = RootConfinement.complete(
                earlier.isEmpty()
                        ? List.of()
                        : earlier.get(earlier.size() - 1).list().getRootsList(),
                content,
                unconfined);
        var draft = new TrustListDraft(
                earlier,
                Consortium.sign(
                        complete.toBuilder().setSequence(earlier.size() + 1L).build(), List.of()));
        for (Trust.Root root : draft.draft.trust().roots()) {
            if (!root.certificate().isCa()
                    || !root.certificate().isSignedBy(root.certificate().publicKey())) {
                throw new ProblemException(
                        ProblemCode.INVALID_CHAIN,
                        root.certificate().subject() + " is not a self-signed CA, so it cannot be a root");
            }
            draft.draft.trust().requireAllowed(root.certificate().publicKey().algorithm());
        }
        return draft;
    }

    /** Reads a file whose last list may lack signatures. */
    public static TrustListDraft read(PkiFile file) {
        Arguments.required(file, "file");
        List<SignedTrustList> lists = TrustListFile.unverified(file);
        return new TrustListDraft(
                TrustListFile.verified(lists.subList(0, lists.size() - 1)), lists.get(lists.size() - 1));
    }

    /** The newest of these lists, which needs no more signatures. */
    public static TrustListDraft of(List<Consortium> history) {
        Arguments.required(history, "history");
        if (history.isEmpty()) {
            throw Arguments.invalid("a history has at least one trust list");
        }
        return new TrustListDraft(
                history.subList(0, history.size() - 1),
                history.get(history.size() - 1).signed());
    }

    /** What is being signed. Its signatures have not been verified. */
    public Consortium content() {
        return draft;
    }

    /** Adds a signature, or replaces that key's earlier one. */
    public TrustListDraft signedBy(Signer key) {
        Arguments.required(key, "key");
        if (!approver()
                .list()
                .getGovernanceKeysList()
                .contains(ByteString.copyFrom(key.publicKey().encoded()))) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN,
                    "the " + key.publicKey() + " is not a governance key of trust list "
                            + approver().sequence());
        }
        GovernanceSignature added = Consortium.signature(draft.id(), draft.signed(), key);
        List<GovernanceSignature> others = draft.signed().getSignaturesList().stream()
                .filter(signature -> !signature.getKeyHash().equals(added.getKeyHash()))
                .toList();
        return new TrustListDraft(
                earlier,
                draft.signed().toBuilder()
                        .clearSignatures()
                        .addAllSignatures(others)
                        .addSignatures(added)
                        .build());
    }

    /** How many more keys must sign. */
    public int missingSignatures() {
        return Math.max(
                0,
                approver().list().getThreshold()
                        - approver().approvals(draft.signed()).size());
    }

    public String file() {
        return TrustListFile.write(earlier) + TrustListFile.write(draft.signed());
    }

    private Consortium approver() {
        return earlier.isEmpty() ? draft : earlier.get(earlier.size() - 1);
    }
}
