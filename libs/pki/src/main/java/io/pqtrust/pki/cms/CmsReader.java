package io.pqtrust.pki.cms;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.cms.BerReader.Element;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.x509.Certificate;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.ASN1Set;
import org.bouncycastle.asn1.ASN1TaggedObject;
import org.bouncycastle.asn1.cms.CMSObjectIdentifiers;
import org.bouncycastle.asn1.cms.GCMParameters;
import org.bouncycastle.asn1.cms.KEMRecipientInfo;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.jspecify.annotations.Nullable;

/** Opens a sealed stream, in DER, BER, PEM or S/MIME. */
public final class CmsReader {
    private static final Map<ASN1ObjectIdentifier, Integer> CIPHER_KEY_BYTES = Map.of(
            NISTObjectIdentifiers.id_aes128_GCM, 16,
            NISTObjectIdentifiers.id_aes192_GCM, 24,
            NISTObjectIdentifiers.id_aes256_GCM, 32);

    /** RFC 5084's range. A shorter tag could be guessed. */
    private static final int MIN_TAG_BYTES = 12;

    private static final int MAX_TAG_BYTES = 16;
    private static final int MAX_PART_BYTES = 256 << 10;

    private final BerReader ber;
    private final Map<Certificate, PrivateKey> keys;
    private final Element info;
    private final Element wrapper;
    private final Element data;
    private Optional<Secret> contentKey = Optional.empty();
    private Optional<EnvelopeRecipient> envelope = Optional.empty();

    /**
     * Reads as far as the recipients, which tell an anonymous file from a signed one.
     *
     * @param keys the KEM certificates to look for, each with its key
     */
    public static CmsReader start(InputStream sealed, Map<Certificate, PrivateKey> keys) throws IOException {
        return new CmsReader(new BerReader(TextEncodedMessage.of(sealed), MAX_PART_BYTES), keys);
    }

    /** Starts on an anonymous file and {@linkplain #readAnonymous reads} it. */
    public static void open(InputStream sealed, Map<Certificate, PrivateKey> keys, OutputStream unverified)
            throws IOException {
        start(sealed, keys).readAnonymous(unverified);
    }

    private CmsReader(BerReader ber, Map<Certificate, PrivateKey> keys) throws IOException {
        this.ber = ber;
        this.keys = keys;
        info = ber.enter(BerReader.SEQUENCE);
        requireAuthEnvelopedData(ber);
        wrapper = ber.enter(BerReader.TAGGED);
        data = ber.enter(BerReader.SEQUENCE);
        ber.require(ber.part(ASN1Integer::getInstance).hasValue(0));
        skipIfPresent(data, BerReader.TAGGED);
        readRecipients();
    }

    /** The envelope whose key opens a signed file. It is only the file's claim, and empty for an anonymous file. */
    public Optional<EnvelopeId> envelope() {
        return contentKey.isPresent() ? Optional.empty() : envelope.map(EnvelopeRecipient::id);
    }

    /**
     * Decrypts as it reads. Nothing that it writes is authentic until it returns, so the caller must hold the output
     * back, and destroy it after an exception.
     */
    public void readAnonymous(OutputStream unverified) throws IOException {
        if (envelope().isPresent()) {
            throw new ProblemException(
                    ProblemCode.WRONG_KIND_OF_FILE,
                    "this file has a sender, and opens in a session, with the key of envelope "
                            + envelope().orElseThrow());
        }
        new Plaintext(contentKey.orElseThrow(this::notAParty)).transferTo(unverified);
    }

    /**
     * Decrypts a signed file, and verifies its signature under the certificate that it brings. The caller must hold the
     * output back until it has also checked whose certificate that is.
     */
    public SignedFile readSigned(Secret envelopeKey, OutputStream unverified) throws IOException {
        EnvelopeRecipient named = envelope.orElseThrow(() -> notSealed("it names no envelope"));
        InputStream plaintext = new Plaintext(named.unwrap(envelopeKey));
        try {
            return SignedDataReader.read(plaintext, unverified).requireUnder(named.id());
        } catch (ProblemException | CryptoException e) {
            // If the ciphertext was altered, the refusal must say that, and nothing about what it decrypted to.
            plaintext.transferTo(OutputStream.nullOutputStream());
            throw e;
        }
    }

    private static void requireAuthEnvelopedData(BerReader ber) throws IOException {
        ASN1Primitive type = ber.part(any -> any);
        if (type.equals(CMSObjectIdentifiers.envelopedData)) {
            throw notSealed(
                    "it is CMS EnvelopedData, in which changes go unnoticed; ask for it again with AES-GCM, as by openssl cms -encrypt -aes-256-gcm");
        }
        if (!type.equals(CMSObjectIdentifiers.authEnvelopedData)) {
            throw notSealed("it is ASN.1, but not CMS AuthEnvelopedData");
        }
    }

    /** The decrypted content. Before it ends, it reads the rest of the file and checks the tag. */
    private final class Plaintext extends InputStream {
        private final Element content = ber.enter(BerReader.SEQUENCE);
        private final GCMParameters parameters;
        private final ContentCipher cipher;
        private final BerReader.Pieces ciphertext;
        private ByteArrayInputStream decrypted = new ByteArrayInputStream(new byte[0]);
        private boolean ended;

        Plaintext(Secret key) throws IOException {
            ber.require(ber.part(ASN1ObjectIdentifier::getInstance).equals(CMSObjectIdentifiers.data));
            parameters = ber.part(algorithm -> parameters(AlgorithmIdentifier.getInstance(algorithm), key));
            if (!ber.hasMore(content)) {
                throw notSealed("its content is kept in another file");
            }
            cipher = new ContentCipher(
                    false, key, parameters, (bytes, length) -> decrypted = new ByteArrayInputStream(bytes, 0, length));
            ciphertext = ber.octets(BerReader.TAGGED);
        }

        @Override
        public int read() throws IOException {
            refill();
            return decrypted.read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            refill();
            return length == 0 ? 0 : decrypted.read(bytes, offset, length);
        }

        private void refill() throws IOException {
            while (decrypted.available() == 0 && !ended) {
                // A failure ends it too.
                ended = true;
                if (ciphertext.next(cipher::update)) {
                    ended = false;
                } else {
                    finish();
                }
            }
        }

        private void finish() throws IOException {
            ber.leave(content);
            byte[] attributes = ber.hasNext(data, BerReader.TAGGED + 1)
                    ? ber.part(tagged -> CmsWriter.der(ASN1Set.getInstance((ASN1TaggedObject) tagged, false)))
                    : new byte[0];
            byte[] tag = ber.part(ASN1OctetString::getInstance).getOctets();
            ber.require(tag.length == parameters.getIcvLen());
            cipher.verify(attributes, tag);
            skipIfPresent(data, BerReader.TAGGED + 2);
            ber.leave(data);
            ber.leave(wrapper);
            ber.leave(info);
            ber.requireEnd();
        }
    }

    private void skipIfPresent(Element parent, int tag) throws IOException {
        if (ber.hasNext(parent, tag)) {
            ber.skip();
        }
    }

    private void readRecipients() throws IOException {
        Element recipients = ber.enter(BerReader.SET);
        while (ber.hasMore(recipients)) {
            if (contentKey.isPresent()) {
                ber.skip();
            } else if (envelope.isEmpty() && ber.hasNext(recipients, BerReader.TAGGED + EnvelopeRecipient.KEK)) {
                envelope = ber.part(EnvelopeRecipient::parse);
            } else {
                contentKey =
                        ber.part(recipient -> KemRecipients.parse(recipient).flatMap(this::unwrap));
            }
        }
        ber.leave(recipients);
    }

    private ProblemException notAParty() {
        return new ProblemException(
                ProblemCode.NOT_A_PARTY,
                keys.keySet().stream()
                        .map(Certificate::serialText)
                        .collect(Collectors.joining(" or ", "the file is not sealed for the KEM certificate ", "")));
    }

    private Optional<Secret> unwrap(KEMRecipientInfo info) {
        return keys.entrySet().stream()
                .filter(own -> KemRecipients.names(info, own.getKey()))
                .findFirst()
                .map(own -> KemRecipients.unwrap(info, own.getValue()));
    }

    private GCMParameters parameters(AlgorithmIdentifier algorithm, Secret key) {
        int keyBytes = supported(CIPHER_KEY_BYTES, algorithm, "cipher");
        GCMParameters parameters = GCMParameters.getInstance(algorithm.getParameters());
        ber.require(key.reveal().length == keyBytes
                && parameters.getNonce().length > 0
                && parameters.getIcvLen() >= MIN_TAG_BYTES
                && parameters.getIcvLen() <= MAX_TAG_BYTES);
        return parameters;
    }

    static <T> T supported(Map<ASN1ObjectIdentifier, T> table, AlgorithmIdentifier algorithm, String what) {
        T row = table.get(algorithm.getAlgorithm());
        if (row == null) {
            throw new ProblemException(
                    ProblemCode.UNSUPPORTED_ALGORITHM,
                    "the file's " + what + " is " + algorithm.getAlgorithm()
                            + "; pqtrust reads HKDF with SHA-2, AES key wrap and AES-GCM");
        }
        return row;
    }

    static ProblemException notSealed(String why) {
        return new ProblemException(ProblemCode.WRONG_KIND_OF_FILE, "this is not a sealed file: " + why);
    }

    static ProblemException altered(@Nullable Throwable cause) {
        return new ProblemException(
                ProblemCode.ALTERED_FILE,
                "the file fails authentication: it was altered or damaged after it was sealed",
                cause);
    }
}
