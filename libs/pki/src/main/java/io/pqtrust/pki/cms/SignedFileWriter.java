package io.pqtrust.pki.cms;

import static io.pqtrust.pki.cms.BerReader.SEQUENCE;
import static io.pqtrust.pki.cms.BerReader.TAGGED;
import static io.pqtrust.pki.cms.CmsWriter.END;
import static io.pqtrust.pki.cms.CmsWriter.begin;
import static io.pqtrust.pki.cms.CmsWriter.der;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.x509.Certificate;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.List;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1Set;
import org.bouncycastle.asn1.BERTags;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.cms.CMSObjectIdentifiers;
import org.bouncycastle.asn1.cms.SignerInfo;

/**
 * Writes SignedData inside AuthEnvelopedData, in BER. The envelope holds the content's digest, and the file's header
 * names the envelope. So the header is written last, over the blank that was left for it, and the content is read once.
 */
public final class SignedFileWriter {
    private final Secret contentKey = Secret.random();
    private final ContentDigest hash;
    private final CmsWriter outer;
    private final ContentCipher cipher;
    private final ByteString digest;

    /** Encrypts all the content, which this key or another of its algorithm is to sign. */
    public SignedFileWriter(InputStream content, Signer signer, OutputStream out) throws IOException {
        hash = ContentDigest.forSignature(signer.signatureIdentifier());
        outer = new CmsWriter(contentKey, out);
        cipher = outer.berContent();
        out.write(new byte[header(EnvelopeId.random(), contentKey).length]);
        encrypt(
                begin(SEQUENCE),
                der(CMSObjectIdentifiers.signedData),
                begin(TAGGED),
                begin(SEQUENCE),
                der(new ASN1Integer(1), new DERSet(hash.identifier())),
                begin(SEQUENCE),
                der(CMSObjectIdentifiers.data),
                begin(TAGGED),
                begin(BERTags.CONSTRUCTED | BERTags.OCTET_STRING));
        MessageDigest hashing = hash.start();
        CmsWriter.copy(content, (piece, count) -> {
            hashing.update(piece, 0, count);
            byte[] header = CmsWriter.header(BERTags.OCTET_STRING, count);
            cipher.update(header, header.length);
            cipher.update(piece, count);
        });
        digest = ByteString.copyFrom(hashing.digest());
    }

    public ByteString digest() {
        return digest;
    }

    /**
     * Signs, and ends the file.
     *
     * @param chain the signer's certificate, and its issuers up to the root
     * @return the header, which the caller must write over the start of the file
     */
    public byte[] finish(FileStatement statement, List<Certificate> chain, Signer signer, Secret envelopeKey)
            throws IOException {
        ASN1Set attributes = statement.attributes(chain.get(0));
        var signature = new SignerInfo(
                SignedDataReader.identifierOf(chain.get(0)),
                hash.identifier(),
                attributes,
                signer.signatureIdentifier(),
                new DEROctetString(signer.sign(der(attributes))),
                (ASN1Set) null);
        encrypt(END, END, END, begin(TAGGED));
        encrypt(chain.stream().map(Certificate::der).toArray(byte[][]::new));
        encrypt(END, der(new DERSet(signature)), END, END, END);
        outer.endBer(cipher);
        return header(statement.envelope(), envelopeKey);
    }

    private byte[] header(EnvelopeId id, Secret envelopeKey) {
        return outer.berHeader(
                EnvelopeRecipient.wrap(id, envelopeKey, contentKey).asRecipientInfos());
    }

    private void encrypt(byte[]... parts) throws IOException {
        CmsWriter.copy(new ByteArrayInputStream(Bytes.concat(parts)), cipher::update);
    }
}
