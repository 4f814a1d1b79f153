package io.pqtrust.crypto;

import static java.util.Objects.requireNonNull;

import io.pqtrust.crypto.Algorithm.Kind;
import java.io.IOException;
import java.util.Arrays;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.jspecify.annotations.Nullable;

/** A well-formed public key of a catalogued algorithm. */
public final class PublicKey {
    private final Algorithm algorithm;
    private final byte[] encoded;
    private final Engine.Public key;

    private PublicKey(Algorithm algorithm, byte[] encoded, Engine.Public key) {
        this.algorithm = algorithm;
        this.encoded = encoded;
        this.key = key;
    }

    /** Reads a DER SubjectPublicKeyInfo. */
    public static PublicKey decode(byte[] der) {
        SubjectPublicKeyInfo info;
        try {
            info = requireNonNull(SubjectPublicKeyInfo.getInstance(der));
        } catch (RuntimeException e) {
            throw new MalformedKeyException("the public key is not a SubjectPublicKeyInfo", e);
        }
        return of(info);
    }

    public static PublicKey of(SubjectPublicKeyInfo info) {
        return of(info, Engines.of(Catalogue.identifiedBy(info.getAlgorithm())));
    }

    /** Loads the key on a chosen engine, for tests and benchmarks. */
    public static PublicKey of(SubjectPublicKeyInfo info, Engine engine) {
        Algorithm algorithm = Catalogue.identifiedBy(info.getAlgorithm());
        int length = info.getPublicKeyData().getBytes().length;
        if (length != algorithm.publicKeyBytes()) {
            throw new MalformedKeyException(
                    "an %s public key has %s bytes, but this one has %s"
                            .formatted(algorithm, algorithm.publicKeyBytes(), length),
                    null);
        }
        try {
            return new PublicKey(algorithm, info.getEncoded(ASN1Encoding.DER), engine.loadPublic(algorithm, info.getPublicKeyData().getOctets()));
        } catch (IOException | RuntimeException e) {
            throw new MalformedKeyException("the " + algorithm + " public key is malformed", e);
        }
    }

    public Algorithm algorithm() {
        return algorithm;
    }

    /** The DER SubjectPublicKeyInfo. */
    public byte[] encoded() {
        return encoded.clone();
    }

    public SubjectPublicKeyInfo info() {
        return SubjectPublicKeyInfo.getInstance(encoded);
    }

    /** SHA-256 of the encoding. */
    public byte[] hash() {
        return Sha256.of(encoded);
    }

    public boolean verifies(byte[] message, byte[] signature) {
        return signature.length == algorithm.require(Kind.SIGNATURE).outputBytes() && key.verifies(message, signature);
    }

    /** Verifies a signature in X.509, where the signer names the algorithm. One that does not suit this key fails. */
    public boolean verifies(AlgorithmIdentifier signatureAlgorithm, byte[] message, byte[] signature) {
        return Catalogue.identifiedBy(signatureAlgorithm).equals(algorithm) && verifies(message, signature);
    }

    public Encapsulation encapsulate() {
        algorithm.require(Kind.KEM);
        return key.encapsulate();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PublicKey that && Arrays.equals(encoded, that.encoded);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(encoded);
    }

    @Override
    public String toString() {
        return algorithm + " public key " + Sha256.hex(encoded).substring(0, 16);
    }
}
