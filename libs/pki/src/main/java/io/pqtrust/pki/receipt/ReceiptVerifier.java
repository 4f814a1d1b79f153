package io.pqtrust.pki.receipt;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.DigestBatch;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Receipt;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.pki.chain.StatusAuthority;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.merkle.MerkleTree;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificatePath;
import io.pqtrust.pki.x509.CertifiedNames;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks receipts against pinned trust, with no service and no clock. Each refusal is a {@link ProblemException}. */
public final class ReceiptVerifier {
    private final Trust trust;
    private final Optional<String> consortium;

    private ReceiptVerifier(Trust trust, Optional<String> consortium) {
        this.trust = trust;
        this.consortium = consortium;
    }

    /** Takes a trust list or root certificates. Only a list also pins the consortium, the names and the policy. */
    public static ReceiptVerifier trusting(PkiFile file) {
        Arguments.required(file, "file");
        if (!TrustListFile.isTrustList(file)) {
            return new ReceiptVerifier(TrustListFile.trustIn(file), Optional.empty());
        }
        List<Consortium> history = TrustListFile.read(file);
        Consortium newest = history.get(history.size() - 1);
        return new ReceiptVerifier(newest.trust(), Optional.of(newest.id()));
    }

    /** Takes what {@link ReceiptFile#read} gives. */
    public VerifiedReceipt verify(ByteString encoded) {
        Arguments.required(encoded, "encoded");
        Signed signed = Records.parse(Signed.parser(), encoded, "receipt");
        Receipt receipt = Purpose.RECEIPT.peek(signed, Receipt.parser());
        Records.require(
                Records.bare(signed).toByteString().equals(encoded),
                "the receipt holds bytes that its signature does not cover");
        Certificate signer = Certificate.decode(receipt.getSigner().toByteArray());
        Purpose.RECEIPT.verify(receipt.getConsortium(), signed, signer);
        consortium.filter(id -> !id.equals(receipt.getConsortium())).ifPresent(id -> {
            throw new ProblemException(
                    ProblemCode.UNTRUSTED,
                    "the receipt is for the consortium " + receipt.getConsortium() + ", not " + id);
        });

        List<Certificate> chain = chainOf(receipt);
        List<Certificate> issuers = chain.subList(authorityIn(chain, receipt, signer), chain.size());
        ReceiptKey.require(signer, issuers, trust);
        signer.requireValidAt(Timestamps.toInstant(receipt.getTime()));
        requireCovered(receipt, chain.get(0), issuers);
        return new VerifiedReceipt(receipt, chain);
    }

    private List<Certificate> chainOf(Receipt receipt) {
        Records.require(
                receipt.getChainCount() >= 1 && receipt.getChainCount() <= CertificatePath.MAX_LENGTH,
                "a receipt's chain has 1 to " + CertificatePath.MAX_LENGTH + " certificates");
        List<Certificate> chain = decode(receipt.getChainList());
        requireTrusted(chain);
        return chain;
    }

    private static List<Certificate> decode(List<ByteString> certificates) {
        return certificates.stream()
                .map(der -> Certificate.decode(der.toByteArray()))
                .toList();
    }

    /** The ledger never sees a digest's chain, so every name in it is checked here. */
    private void requireTrusted(List<Certificate> chain) {
        Trust.Root root = trust.rootOf(chain.get(chain.size() - 1));
        CertificatePath.verify(chain);
        chain.forEach(link -> trust.requireAllowed(link.publicKey().algorithm()));
        for (int depth = 0; depth < chain.size() - 1; depth++) {
            Certificate link = chain.get(depth);
            // These two bear a root's name, which need not be among those that it certifies.
            boolean exempt = isCrossCertificate(link, root) || ReceiptKey.isAsDrafted(link, chain.get(depth + 1));
            if (!exempt || !link.altNames().isEmpty()) {
                root.requirePermitted(CertifiedNames.of(link));
            }
        }
    }

    private boolean isCrossCertificate(Certificate link, Trust.Root signer) {
        return isAuthority(link)
                && trust.roots().stream()
                        .filter(root -> root.organisation().equals(signer.organisation()))
                        .map(Trust.Root::certificate)
                        .anyMatch(root -> root.subject().equals(link.subject())
                                && root.publicKey().equals(link.publicKey()));
    }

    /**
     * The nearest CA, and no higher one: any root can certify another organisation's CA key, and so stand above its
     * users. A CA may also speak for its own certificate, since its parent may be offline.
     */
    private static int authorityIn(List<Certificate> chain, Receipt receipt, Certificate signer) {
        Certificate first = chain.get(0);
        if (chain.size() == 1
                || receipt.getRecord().hasStatus()
                || PeriodicRecord.of(receipt.getRecord()).isPresent()
                || (isAuthority(first) && signer.isSignedBy(first.publicKey()))) {
            return 0;
        }
        return chain.size() > 2 && first.isBoundTo(chain.get(1)) ? 2 : 1;
    }

    private static boolean isAuthority(Certificate certificate) {
        return certificate.isCa() && !certificate.isDelegated();
    }

    private void requireCovered(Receipt receipt, Certificate first, List<Certificate> issuers) {
        LedgerRecord record = receipt.getRecord();
        switch (record.getKindCase()) {
            case CERTIFICATE ->
                Records.require(
                        record.getCertificate().getDer().equals(receipt.getChain(0)),
                        "the receipt's record holds another certificate than " + first);
            case STATUS -> requireStated(receipt, issuers);
            case HEARTBEAT, AUDIT_HEAD ->
                PeriodicRecord.of(record)
                        .orElseThrow()
                        .requireSignedBy(registrationOf(issuers), receipt.getConsortium());
            case ENVELOPE, PREKEYS, CONFIRMATION ->
                UserRecords.requireSignedBy(record, decode(receipt.getChainList()), receipt.getConsortium());
            // Whether the list holds is for its governance keys to show. The receipt says only where it is.
            case TRUST_LIST ->
                Records.require(
                        Consortium.restored(record.getTrustList()).id().equals(receipt.getConsortium()),
                        "the receipt's trust list is another consortium's");
            case DIGEST_BATCH -> {
                DigestBatch batch =
                        DigestBatches.verify(record.getDigestBatch(), receipt.getConsortium(), issuers, trust);
                Records.require(
                        MerkleTree.includes(
                                batch.getRoot(),
                                first.hash(),
                                receipt.getIndex(),
                                batch.getSize(),
                                receipt.getPathList()),
                        "the receipt's path does not lead from " + first + " to its batch's root");
            }
            default ->
                throw new ProblemException(ProblemCode.MALFORMED_RECORD, "there is no receipt for this kind of record");
        }
    }

    private void requireStated(Receipt receipt, List<Certificate> issuers) {
        Signed signed = receipt.getRecord().getStatus();
        Purpose.STATUS.verify(receipt.getConsortium(), signed, issuers.get(0));
        Registration signer = registrationOf(issuers);
        Status status = Statuses.read(signed);
        Records.require(
                CertificateRef.of(status.getSigner()).equals(signer.ref()),
                "the receipt's status names another signer than " + signer.certificate());
        Records.require(
                receipt.getDelegationCount() == 0 || receipt.getDelegationCount() == 2,
                "a receipt's delegation has two certificates or none");
        List<Certificate> delegation = decode(receipt.getDelegationList());
        StatusAuthority.require(signer, status, delegation);
        if (!delegation.isEmpty()) {
            requireTrusted(Stream.concat(delegation.stream(), issuers.stream()).toList());
        }
    }

    private static Registration registrationOf(List<Certificate> chain) {
        Registration link = Registration.root(chain.get(chain.size() - 1));
        for (int depth = chain.size() - 2; depth >= 0; depth--) {
            link = link.child(chain.get(depth));
        }
        return link;
    }
}
