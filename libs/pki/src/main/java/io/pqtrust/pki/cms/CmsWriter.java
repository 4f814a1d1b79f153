package io.pqtrust.pki.cms;

import com.google.common.primitives.Bytes;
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

/** Writes AuthEnvelopedData, under AES-256-GCM. */
public final class CmsWriter {
    public static final int MAX_RECIPIENTS = 256;

    /** Other tools keep a definite length in an int. */
    private static final long MAX_DER_BYTES = 1L << 30;

    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;
    private static final int INDEFINITE = 0x80;

    /** What ends an element of indefinite length. */
    static final byte[] END = new byte[2];

    private final Secret key;
    private final GCMParameters parameters = new GCMParameters(Randomness.bytes(NONCE_BYTES), TAG_BYTES);
    private final OutputStream out;

    /** The fields before the next layer: of ContentInfo, and of EncryptedContentInfo. */
    private final byte[] outerFields = der(CMSObjectIdentifiers.authEnvelopedData);

    private final byte[] innerFields =
            der(CMSObjectIdentifiers.data, new AlgorithmIdentifier(NISTObjectIdentifiers.id_aes256_GCM, parameters));

    CmsWriter(Secret contentKey, OutputStream out) {
        this.key = contentKey;
        this.out = out;
    }

    /**
     * Seals a stream for KEM certificates. It writes DER if the length is known and at most 1 GiB, and otherwise BER.
     *
     * @param recipients KEM certificates that the caller has verified
     */
    public static void seal(InputStream content, OptionalLong length, List<Certificate> recipients, OutputStream out)
            throws IOException {
        length.ifPresent(ContentCipher::requireFits);
        List<Certificate> distinct = recipients.stream().distinct().toList();
        if (distinct.isEmpty() || distinct.size() > MAX_RECIPIENTS) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "a file is sealed for 1 to " + MAX_RECIPIENTS + " recipients");
        }
        Secret key = Secret.random();
        var infos = new DERSet(distinct.stream()
                .map(recipient -> KemRecipients.wrap(recipient, key))
                .toArray(ASN1Encodable[]::new));
        var writer = new CmsWriter(key, out);
        long sealed = length.orElse(Long.MAX_VALUE) <= MAX_DER_BYTES
                ? writer.writeDer(infos, content, length.getAsLong())
                : writer.writeBer(infos, content);
        if (sealed != length.orElse(sealed)) {
            throw new IOException(
                    "its size changed from " + length.getAsLong() + " to " + sealed + " bytes while it was read");
        }
    }

    private long writeDer(DERSet recipients, InputStream content, long length) throws IOException {
        byte[] middleFields = der(new ASN1Integer(0), recipients);
        long inner = innerFields.length + size(length);
        long middle = middleFields.length + size(inner) + size(TAG_BYTES);
        write(header(BerReader.SEQUENCE, outerFields.length + size(size(middle))), outerFields);
        write(header(BerReader.TAGGED, size(middle)), header(BerReader.SEQUENCE, middle), middleFields);
        write(header(BerReader.SEQUENCE, inner), innerFields, header(BERTags.CONTEXT_SPECIFIC, length));
        var cipher = new ContentCipher(true, key, parameters, (bytes, count) -> out.write(bytes, 0, count));
        copy(content, cipher::update);
        write(der(new DEROctetString(cipher.sign())));
        return cipher.count();
    }

    private long writeBer(DERSet recipients, InputStream content) throws IOException {
        write(berHeader(recipients));
        ContentCipher cipher = berContent();
        copy(content, cipher::update);
        endBer(cipher);
        return cipher.count();
    }

    /** All that comes before the ciphertext. */
    byte[] berHeader(DERSet recipients) {
        byte[] sequence = begin(BerReader.SEQUENCE);
        byte[] tagged = begin(BerReader.TAGGED);
        return Bytes.concat(
                sequence,
                outerFields,
                tagged,
                sequence,
                der(new ASN1Integer(0), recipients),
                sequence,
                innerFields,
                tagged);
    }

    /** Encrypts what it is given, and writes it in pieces. */
    ContentCipher berContent() {
        return new ContentCipher(true, key, parameters, (bytes, count) -> {
            write(header(BERTags.OCTET_STRING, count));
            out.write(bytes, 0, count);
        });
    }

    void endBer(ContentCipher cipher) throws IOException {
        byte[] tag = cipher.sign();
        write(END, END, der(new DEROctetString(tag)), END, END, END);
    }

    static void copy(InputStream content, BerReader.Sink sink) throws IOException {
        byte[] piece = new byte[BerReader.CHUNK_BYTES];
        for (int count = content.read(piece); count >= 0; count = content.read(piece)) {
            sink.accept(piece, count);
        }
    }

    /** The header of an element of indefinite length. */
    static byte[] begin(int tag) {
        return new byte[] {(byte) tag, (byte) INDEFINITE};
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

    static byte[] header(int tag, long length) {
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
