package io.pqtrust.pki.receipt;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.DigestBatch;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.merkle.MerkleTree;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Certificate;
import java.time.Instant;
import java.util.List;

/** The record that covers many certificates with one Merkle root. */
public final class DigestBatches {
    private DigestBatches() {}

    public static DigestBatch read(Signed signed) {
        return Purpose.DIGEST_BATCH.peek(signed, DigestBatch.parser());
    }

    /** The tree over certificates, of which each is given by its SHA-256. */
    public static MerkleTree tree(List<ByteString> leaves) {
        return new MerkleTree(leaves.stream().map(ByteString::toByteArray).toList());
    }

    public static LedgerRecord sign(
            String consortium,
            CertificateRef issuer,
            Certificate signer,
            Signer key,
            List<ByteString> leaves,
            Instant time) {
        DigestBatch batch = DigestBatch.newBuilder()
                .setIssuer(issuer.toId())
                .setSigner(ByteString.copyFrom(signer.der()))
                .setTime(Timestamps.of(time))
                .setSize(leaves.size())
                .setRoot(tree(leaves).root())
                .build();
        return LedgerRecord.newBuilder()
                .setDigestBatch(Purpose.DIGEST_BATCH.sign(consortium, batch, key))
                .build();
    }

    /** Returns the chain of the batch's CA. As with a certificate, what has expired or been revoked since does not matter. */
    public static Chain verify(Signed signed, Consortium consortium, Registry registry) {
        Chain issuer = Chain.verify(CertificateRef.of(read(signed).getIssuer()), registry, consortium.trust());
        verify(
                signed,
                consortium.id(),
                issuer.dependencies().stream().map(Registration::certificate).toList(),
                consortium.trust());
        return issuer;
    }

    /** The issuers are the batch's CA and those above it, which the caller has verified. */
    static DigestBatch verify(Signed signed, String consortium, List<Certificate> issuers, Trust trust) {
        DigestBatch batch = read(signed);
        Timestamps.toInstant(batch.getTime());
        Records.require(
                batch.getSize() >= 1 && batch.getRoot().size() == Sha256.BYTES,
                "a digest batch needs a size from 1 and a root");
        Certificate signer = Certificate.decode(batch.getSigner().toByteArray());
        ReceiptKey.require(signer, issuers, trust);
        Purpose.DIGEST_BATCH.verify(consortium, signed, signer);
        return batch;
    }
}
