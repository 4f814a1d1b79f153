package io.pqtrust.crypto;

import io.pqtrust.crypto.Algorithm.Kind;
import java.io.IOException;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;

/** A private key with its public half. It is never printed. */
public final class PrivateKey implements Signer {
    private final BouncyCastleEngine.Private key;
    private final PublicKey publicKey;

    private PrivateKey(BouncyCastleEngine.Private key) {
        this.key = key;
        this.publicKey = PublicKey.of(key.publicInfo());
    }

    public static PrivateKey generate(Algorithm algorithm) {
        return new PrivateKey(BouncyCastleEngine.generate(algorithm));
    }

    /** Reads unencrypted DER PKCS#8 that holds a seed, an expanded key or both. */
    public static PrivateKey decode(Secret pkcs8) {
        try {
            PrivateKeyInfo info = PrivateKeyInfo.getInstance(pkcs8.reveal());
            return new PrivateKey(BouncyCastleEngine.load(Catalogue.identifiedBy(info.getPrivateKeyAlgorithm()), info));
        } catch (CryptoException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new MalformedKeyException("the private key is not well-formed PKCS#8", e);
        }
    }

    public Algorithm algorithm() {
        return publicKey.algorithm();
    }

    @Override
    public PublicKey publicKey() {
        return publicKey;
    }

    /** DER PKCS#8, holding the seed alone where it is known. */
    public Secret encoded() {
        return key.encoded();
    }

    @Override
    public AlgorithmIdentifier signatureIdentifier() {
        return new AlgorithmIdentifier(
                new ASN1ObjectIdentifier(algorithm().require(Kind.SIGNATURE).oid()));
    }

    @Override
    public byte[] sign(byte[] message) {
        algorithm().require(Kind.SIGNATURE);
        return key.sign(message);
    }

    /** An altered ciphertext of the right length gives an unrelated secret, not an error. */
    public Secret decapsulate(byte[] ciphertext) {
        int expected = algorithm().require(Kind.KEM).outputBytes();
        if (ciphertext.length != expected) {
            throw new MalformedKeyException(
                    "an %s ciphertext has %s bytes, but this one has %s"
                            .formatted(algorithm(), expected, ciphertext.length),
                    null);
        }
        return key.decapsulate(ciphertext);
    }

    @Override
    public String toString() {
        return algorithm() + " private key";
    }
}
