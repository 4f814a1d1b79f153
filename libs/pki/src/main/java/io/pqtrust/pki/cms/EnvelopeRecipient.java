package io.pqtrust.pki.cms;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.envelope.EnvelopeId;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.ASN1TaggedObject;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.cms.KEKIdentifier;
import org.bouncycastle.asn1.cms.KEKRecipientInfo;
import org.bouncycastle.asn1.cms.RecipientInfo;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.Wrapper;
import org.bouncycastle.crypto.engines.AESWrapEngine;
import org.bouncycastle.crypto.params.KeyParameter;

/** A KEKRecipientInfo that carries the content key under an envelope's key, and is named by the envelope's id. */
record EnvelopeRecipient(EnvelopeId id, ByteString wrappedKey) {
    /** RecipientInfo's tag for a key that was distributed earlier. */
    static final int KEK = 2;

    private static final int VERSION = 4;
    private static final AlgorithmIdentifier WRAP = new AlgorithmIdentifier(NISTObjectIdentifiers.id_aes256_wrap);

    static EnvelopeRecipient wrap(EnvelopeId id, Secret envelopeKey, Secret contentKey) {
        byte[] key = contentKey.reveal();
        return new EnvelopeRecipient(
                id, ByteString.copyFrom(wrapper(true, envelopeKey).wrap(key, 0, key.length)));
    }

    /** Empty for some other program's key. */
    static Optional<EnvelopeRecipient> parse(ASN1Primitive recipient) {
        KEKRecipientInfo info = KEKRecipientInfo.getInstance((ASN1TaggedObject) recipient, false);
        ByteString id = ByteString.copyFrom(info.getKekid().getKeyIdentifier().getOctets());
        return info.getVersion().hasValue(VERSION)
                        && id.size() == EnvelopeId.BYTES
                        && info.getKeyEncryptionAlgorithm().equals(WRAP)
                ? Optional.of(new EnvelopeRecipient(
                        new EnvelopeId(id),
                        ByteString.copyFrom(info.getEncryptedKey().getOctets())))
                : Optional.empty();
    }

    DERSet asRecipientInfos() {
        return new DERSet(new RecipientInfo(new KEKRecipientInfo(
                new KEKIdentifier(id.bytes().toByteArray(), null, null),
                WRAP,
                new DEROctetString(wrappedKey.toByteArray()))));
    }

    Secret unwrap(Secret envelopeKey) {
        try {
            return Secret.of(wrapper(false, envelopeKey).unwrap(wrappedKey.toByteArray(), 0, wrappedKey.size()));
        } catch (InvalidCipherTextException e) {
            throw new ProblemException(
                    ProblemCode.ALTERED_FILE,
                    "the file fails authentication: it was altered, or is under another key than this one for envelope "
                            + id,
                    e);
        }
    }

    private static Wrapper wrapper(boolean wrapping, Secret envelopeKey) {
        var wrapper = new AESWrapEngine();
        wrapper.init(wrapping, new KeyParameter(envelopeKey.reveal()));
        return wrapper;
    }
}
