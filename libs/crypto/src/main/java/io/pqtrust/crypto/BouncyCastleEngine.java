package io.pqtrust.crypto;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERTaggedObject;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.crypto.SecretWithEncapsulation;
import org.bouncycastle.crypto.kems.MLKEMExtractor;
import org.bouncycastle.crypto.kems.MLKEMGenerator;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.MLDSAPrivateKeyParameters;
import org.bouncycastle.crypto.params.MLKEMPrivateKeyParameters;
import org.bouncycastle.crypto.params.ParametersWithRandom;
import org.bouncycastle.crypto.signers.MLDSASigner;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.crypto.util.PublicKeyFactory;

/** Runs the algorithms on Bouncy Castle's lightweight API, which spares a command the cost of loading the provider. */
final class BouncyCastleEngine {
    private BouncyCastleEngine() {}

    static Private generate(Algorithm algorithm) {
        int seedBytes = switch (algorithm.family()) {
            case ML_DSA -> 32;
            case ML_KEM -> 64;
        };
        try {
            return load(algorithm, seedInfo(algorithm, Randomness.bytes(seedBytes)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Private load(Algorithm algorithm, PrivateKeyInfo info) throws IOException {
        AsymmetricKeyParameter key = PrivateKeyFactory.createKey(info);
        byte[] seed = key instanceof MLDSAPrivateKeyParameters dsa
                ? dsa.getSeed()
                : ((MLKEMPrivateKeyParameters) key).getSeed();
        PrivateKeyInfo shortest = seed == null ? info : seedInfo(algorithm, seed);
        return new Private(algorithm, key, Secret.of(shortest.getEncoded(ASN1Encoding.DER)));
    }

    static Public load(SubjectPublicKeyInfo info) throws IOException {
        return new Public(PublicKeyFactory.createKey(info));
    }

    private static PrivateKeyInfo seedInfo(Algorithm algorithm, byte[] seed) throws IOException {
        return new PrivateKeyInfo(identifier(algorithm), new DERTaggedObject(false, 0, new DEROctetString(seed)));
    }

    private static AlgorithmIdentifier identifier(Algorithm algorithm) {
        return new AlgorithmIdentifier(new ASN1ObjectIdentifier(algorithm.oid()));
    }

    record Public(AsymmetricKeyParameter key) {
        boolean verifies(byte[] message, byte[] signature) {
            var signer = new MLDSASigner();
            signer.init(false, key);
            signer.update(message, 0, message.length);
            return signer.verifySignature(signature);
        }

        Encapsulation encapsulate() {
            SecretWithEncapsulation result = new MLKEMGenerator(Randomness.SOURCE).generateEncapsulated(key);
            return new Encapsulation(Secret.of(result.getSecret()), result.getEncapsulation());
        }
    }

    record Private(Algorithm algorithm, AsymmetricKeyParameter key, Secret encoded) {
        SubjectPublicKeyInfo publicInfo() {
            byte[] raw = key instanceof MLDSAPrivateKeyParameters dsa
                    ? dsa.getPublicKey()
                    : ((MLKEMPrivateKeyParameters) key).getPublicKey();
            return new SubjectPublicKeyInfo(identifier(algorithm), raw);
        }

        byte[] sign(byte[] message) {
            var signer = new MLDSASigner();
            // Without a source of randomness ML-DSA signs deterministically, which eases fault attacks.
            signer.init(true, new ParametersWithRandom(key, Randomness.SOURCE));
            signer.update(message, 0, message.length);
            try {
                return signer.generateSignature();
            } catch (org.bouncycastle.crypto.CryptoException e) {
                throw new IllegalStateException("signing with " + algorithm + " failed", e);
            }
        }

        Secret decapsulate(byte[] ciphertext) {
            return Secret.of(new MLKEMExtractor((MLKEMPrivateKeyParameters) key).extractSecret(ciphertext));
        }
    }
}
