package io.pqtrust.pki.cms;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.pki.cms.BerReader.Element;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificatePath;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.BERTags;
import org.bouncycastle.asn1.cms.CMSObjectIdentifiers;
import org.bouncycastle.asn1.cms.IssuerAndSerialNumber;
import org.bouncycastle.asn1.cms.SignerIdentifier;
import org.bouncycastle.asn1.cms.SignerInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;

/** Reads the SignedData inside a signed file: one digest, the content, the sender's chain and one signature. */
final class SignedDataReader {
    /** Room for a signature over 256 of the longest names. */
    private static final int MAX_PART_BYTES = 2 << 20;

    private record Signature(SignerInfo info, FileStatement statement) {}

    private final BerReader ber;

    private SignedDataReader(BerReader ber) {
        this.ber = ber;
    }

    /** Reads the stream to its end. */
    static SignedFile read(InputStream signedData, OutputStream unverified) throws IOException {
        return new SignedDataReader(new BerReader(signedData, MAX_PART_BYTES)).read(unverified);
    }

    static SignerIdentifier identifierOf(Certificate signer) {
        return new SignerIdentifier(
                new IssuerAndSerialNumber(org.bouncycastle.asn1.x509.Certificate.getInstance(signer.der())));
    }

    private SignedFile read(OutputStream out) throws IOException {
        Element info = ber.enter(BerReader.SEQUENCE);
        ber.require(ber.part(CMSObjectIdentifiers.signedData::equals));
        Element wrapper = ber.enter(BerReader.TAGGED);
        Element data = ber.enter(BerReader.SEQUENCE);
        ber.require(ber.part(ASN1Integer::getInstance).hasValue(1));
        Element digests = ber.enter(BerReader.SET);
        ContentDigest hash =
                ber.part(identifier -> ContentDigest.identifiedBy(AlgorithmIdentifier.getInstance(identifier))
                        .orElseThrow());
        ber.leave(digests);
        ByteString digest = readContent(hash.start(), out);
        List<Certificate> chain = readChain();
        Element signers = ber.enter(BerReader.SET);
        Signature signature = ber.part(encoded -> {
            SignerInfo signer = SignerInfo.getInstance(encoded);
            return new Signature(signer, FileStatement.parse(signer.getAuthenticatedAttributes()));
        });
        for (Element element : List.of(signers, data, wrapper, info)) {
            ber.leave(element);
        }
        ber.requireEnd();

        ber.require(signature.info.getDigestAlgorithm().equals(hash.identifier()));
        requireSignedBy(chain.get(0), signature);
        if (!signature.statement.digest().equals(digest)) {
            throw new ProblemException(
                    ProblemCode.BAD_SIGNATURE, "the file's content is not what " + chain.get(0) + " signed");
        }
        CertificatePath.verify(chain);
        return new SignedFile(chain, signature.statement);
    }

    private ByteString readContent(MessageDigest hashing, OutputStream out) throws IOException {
        Element info = ber.enter(BerReader.SEQUENCE);
        ber.require(ber.part(CMSObjectIdentifiers.data::equals));
        Element wrapper = ber.enter(BerReader.TAGGED);
        BerReader.Pieces content = ber.octets(BERTags.OCTET_STRING);
        BerReader.Sink sink = (piece, count) -> {
            hashing.update(piece, 0, count);
            out.write(piece, 0, count);
        };
        while (content.next(sink)) {
            // Each piece goes to the sink.
        }
        ber.leave(wrapper);
        ber.leave(info);
        return ByteString.copyFrom(hashing.digest());
    }

    private List<Certificate> readChain() throws IOException {
        Element certificates = ber.enter(BerReader.TAGGED);
        List<Certificate> chain = new ArrayList<>();
        do {
            ber.require(chain.size() < CertificatePath.MAX_LENGTH);
            chain.add(ber.part(certificate -> Certificate.decode(CmsWriter.der(certificate))));
        } while (ber.hasMore(certificates));
        ber.leave(certificates);
        return List.copyOf(chain);
    }

    /** The attributes must be exactly those that the statement gives, so nothing is signed that a reader overlooks. */
    private static void requireSignedBy(Certificate signer, Signature signature) {
        SignerInfo info = signature.info;
        byte[] signed = CmsWriter.der(signature.statement.attributes(signer));
        if (!Arrays.equals(signed, CmsWriter.der(info.getAuthenticatedAttributes()))
                || !info.getSID().equals(identifierOf(signer))
                || !signer.publicKey()
                        .verifies(
                                info.getDigestEncryptionAlgorithm(),
                                signed,
                                info.getEncryptedDigest().getOctets())) {
            throw new ProblemException(
                    ProblemCode.BAD_SIGNATURE, "the file's signature does not verify under " + signer);
        }
    }
}
