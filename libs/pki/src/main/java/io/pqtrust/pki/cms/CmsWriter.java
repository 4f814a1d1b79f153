package io.pqtrust.pki.cms;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.x509.Certificate;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalLong;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1Object;
import org.bouncycastle.asn1.BERTags;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.cms.CMSObjectIdentifiers;
import org.bouncycastle.asn1.cms.GCMParameters;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.util.BigIntegers;

/** Seals a stream for KEM certificates, under AES-256-GCM. */
public final class CmsWriter {
    public static final int MAX_RECIPIENTS = 256;

    /** Other tools keep a definite length in an int. */
    private static final long MAX_DER_BYTES = 1L << 30;

    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;
    private static final int INDEFINITE = 0x80;

    private final Secret key = Secret.random();
    private final GCMParameters parameters = new GCMParameters(Randomness.bytes(NONCE_BYTES), TAG_BYTES);
    private final OutputStream out;

    /** The fields before the next layer: of ContentInfo, of AuthEnvelopedData, and of EncryptedContentInfo. */
    private final byte[] outerFields = der(CMSObjectIdentifiers.authEnvelopedData);

    private final byte[] middleFields;
    private final byte[] innerFields =
            der(CMSObjectIdentifiers.data, new AlgorithmIdentifier(NISTObjectIdentifiers.id_aes256_GCM, parameters));

    private CmsWriter(List<Certificate> recipients, OutputStream out) {
        if (recipients.isEmpty() || recipients.size() > MAX_RECIPIENTS) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "a file is sealed for 1 to " + MAX_RECIPIENTS + " recipients");
        }
        this.out = out;
        middleFields = der(
                new ASN1Integer(0),
                new DERSet(recipients.stream()
                        .map(recipient -> KemRecipients.wrap(recipient, key))
                        .toArray(ASN1Encodable[]::new)));
    }

    /**
     * Writes DER if the length is known and at most 1 GiB, and otherwise BER.
     *
     * @param recipients KEM certificates that the caller has verified
     */
    public static void seal(InputStream content, OptionalLong length, List<Certificate> recipients, OutputStream out)
            throws IOException {
        length.ifPresent(ContentCipher::requireFits);
        var writer = new CmsWriter(recipients.stream().distinct().toList(), out);
        long sealed = length.orElse(Long.MAX_VALUE) <= MAX_DER_BYTES
                ? writer.writeDer(content, length.getAsLong())
                : writer.writeBer(content);
        if (sealed != length.orElse(sealed)) {
            throw new IOException(
                    "its size changed from " + length.getAsLong() + " to " + sealed + " bytes while it was read");
        }
    }

    private long writeDer(InputStream content, long length) throws IOException {
        long inner = innerFields.length + size(length);
        long middle = middleFields.length + size(inner) + size(TAG_BYTES);
        write(header(BerReader.SEQUENCE, outerFields.length + size(size(middle))), outerFields);
        write(header(BerReader.TAGGED, size(middle)), header(BerReader.SEQUENCE, middle), middleFields);
        write(header(BerReader.SEQUENCE, inner), innerFields, header(BERTags.CONTEXT_SPECIFIC, length));
        ContentCipher cipher = encrypt(content, (bytes, count) -> out.write(bytes, 0, count));
        write(der(new DEROctetString(cipher.sign())));
        return cipher.count();
    }

    private long writeBer(InputStream content) throws IOException {
        byte[] sequence = {BerReader.SEQUENCE, (byte) INDEFINITE};
        byte[] tagged = {(byte) BerReader.TAGGED, (byte) INDEFINITE};
        byte[] end = new byte[2];
        write(sequence, outerFields, tagged, sequence, middleFields, sequence, innerFields, tagged);
        ContentCipher cipher = encrypt(content, (bytes, count) -> {
            write(header(BERTags.OCTET_STRING, count));
            out.write(bytes, 0, count);
        });
        byte[] tag = cipher.sign();
        write(end, end, der(new DEROctetString(tag)), end, end, end);
        return cipher.count();
    }

    private ContentCipher encrypt(InputStream content, BerReader.Sink sink) throws IOException {
        var cipher = new ContentCipher(true, key, parameters, sink);
        byte[] piece = new byte[BerReader.CHUNK_BYTES];
        for (int count = content.read(piece); count >= 0; count = content.read(piece)) {
            cipher.update(piece, count);
        }
        return cipher;
    }

    private void write(byte[]... parts) throws IOException {
        for (byte[] part : parts) {
            out.write(part);
        }
    }

    /** The size of an element with this much content. */
    private static long size(long length) {
        return header(0, length).length + length;
    }

    private static byte[] header(int tag, long length) {
        if (length < INDEFINITE) {
            return new byte[] {(byte) tag, (byte) length};
        }
        byte[] digits = BigIntegers.asUnsignedByteArray(BigInteger.valueOf(length));
        return ByteBuffer.allocate(2 + digits.length)
                .put((byte) tag)
                .put((byte) (INDEFINITE | digits.length))
                .put(digits)
                .array();
    }

    static byte[] der(ASN1Object... values) {
        var bytes = new ByteArrayOutputStream();
        try {
            for (ASN1Object value : values) {
                value.encodeTo(bytes, ASN1Encoding.DER);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
