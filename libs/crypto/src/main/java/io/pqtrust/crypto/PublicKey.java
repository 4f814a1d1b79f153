package io.pqtrust.crypto;

import static java.util.Objects.requireNonNull;

import io.pqtrust.api.Arguments;
import io.pqtrust.crypto.Algorithm.Kind;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.Hash;
import io.pqtrust.crypto.internal.signature.ClassicalVerifyingKey;
import io.pqtrust.crypto.internal.signature.Rsa;
import io.pqtrust.crypto.internal.signature.SignatureMethod;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.jspecify.annotations.Nullable;

/** A well-formed public key of a catalogued algorithm. */
public final class PublicKey {
    private final Algorithm algorithm;

    private final SubjectPublicKeyInfo info;
    private final byte[] encoded;
    private final Engine.Public key;

    /** Cached, since an issuer's key hash is part of the reference to every certificate below it. */
    private volatile byte @Nullable [] hash;

    private PublicKey(Algorithm algorithm, SubjectPublicKeyInfo info, Engine.Public key) {
        this.algorithm = algorithm;

        this.info = info;
        this.encoded = Asn1.der(info);
        this.key = key;
    }

    /** Reads a DER SubjectPublicKeyInfo. */
    public static PublicKey decode(byte[] der) {
        Arguments.required(der, "der");
        Asn1.requireWithinLimits(der, "public key");
        SubjectPublicKeyInfo info;
        try {
            info = requireNonNull(SubjectPublicKeyInfo.getInstance(der));
        } catch (RuntimeException e) {
            throw new MalformedKeyException("the public key is not a SubjectPublicKeyInfo", e);
        }
        return of(info);
    }

    public static PublicKey of(SubjectPublicKeyInfo info) {
        Arguments.required(info, "info");
        Algorithm algorithm = Catalogue.identifiedBy(info);
        return load(algorithm, info, Engines.of(algorithm));
    }

    /** Loads the key on a chosen engine, for tests and benchmarks. */
    public static PublicKey of(SubjectPublicKeyInfo info, Engine engine) {
        Arguments.required(info, "info");
        Arguments.required(engine, "engine");
        Algorithm algorithm = Catalogue.identifiedBy(info);
        return load(algorithm, info, Engines.require(engine, algorithm));
    }

    private static PublicKey load(Algorithm algorithm, SubjectPublicKeyInfo info, Engine engine) {
        int length = info.getPublicKeyData().getBytesLength();
        if (!algorithm.scheme().keysVary() && length != algorithm.publicKeyBytes()) {
            throw new MalformedKeyException("a public key for %s has %s bytes, but this one has %s"
                    .formatted(algorithm, algorithm.publicKeyBytes(), length));
        }
        try {
            return new PublicKey(
                    algorithm,
                    info,
                    engine.loadPublic(algorithm, info.getPublicKeyData().getOctets()));
        } catch (CryptoException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new MalformedKeyException("the " + algorithm + " public key is malformed", e);
        }
    }

    public Algorithm algorithm() {
        return algorithm;
    }

    /** What X.509's usual fields hold: this key, or the classical half of {@link PairedKeys}. */
    public PublicKey primary() {
        return key instanceof PairedKeys.Public pair ? pair.primary() : this;
    }

    /** The post-quantum half of {@link PairedKeys}. */
    public Optional<PublicKey> alternative() {
        return key instanceof PairedKeys.Public pair ? Optional.of(pair.alternative()) : Optional.empty();
    }

    AlgorithmIdentifier identifier() {
        return info.getAlgorithm();
    }

    /** The DER SubjectPublicKeyInfo. */
    public byte[] encoded() {
        return encoded.clone();
    }

    public SubjectPublicKeyInfo info() {
        return info;
    }

    /** SHA-256 of the encoding. */
    public byte[] hash() {
        byte[] known = hash;
        if (known == null) {
            known = Sha256.of(encoded);
            hash = known;
        }
        return known.clone();
    }

    /**
     * A hex SHA-256 for the key, or for each half of a hybrid. Two keys that share one share a private key, though one
     * may be a compressed point, have another RSA identifier or exponent, or be part of another hybrid.
     */
    public List<String> fingerprints() {
        return algorithm.scheme().fingerprints(info.getPublicKeyData().getOctets());
    }

    /** Verifies what {@link PrivateKey#sign} makes. A malformed signature is false, never an exception. */
    public boolean verifies(byte[] message, byte[] signature) {
        Arguments.required(message, "message");
        Arguments.required(signature, "signature");
        int expected = algorithm.require(Kind.SIGNATURE).outputBytes();
        if (key instanceof ClassicalVerifyingKey
                && !Rsa.permits(identifier(), new SignatureMethod.Pkcs1(Hash.SHA256))) {
            return false;
        }
        return (algorithm.scheme().signaturesVary() || signature.length == expected)
                && KeyOperation.VERIFY.run(algorithm, () -> key.verifies(message, signature));
    }

    /**
     * Verifies a signature in X.509, where the signer names the algorithm. One for another type of key is false.
     *
     * @throws CryptoException if the named algorithm is unknown or refused, as SHA-1 and MD5 are
     */
    public boolean verifies(AlgorithmIdentifier signatureAlgorithm, byte[] message, byte[] signature) {
        Arguments.required(signatureAlgorithm, "signatureAlgorithm");
        Arguments.required(message, "message");
        Arguments.required(signature, "signature");
        Optional<SignatureMethod> method = SignatureMethod.identifiedBy(signatureAlgorithm);
        if (method.isPresent()) {
            return key instanceof ClassicalVerifyingKey agile
                    && Rsa.permits(identifier(), method.get())
                    && KeyOperation.VERIFY.run(algorithm, () -> agile.verifies(method.get(), message, signature));
        }
        return Catalogue.identifiedBy(signatureAlgorithm).equals(algorithm)
                && algorithm.kind() == Kind.SIGNATURE
                && !(key instanceof ClassicalVerifyingKey)
                && verifies(message, signature);
    }

    public Encapsulation encapsulate() {
        algorithm.require(Kind.KEM);
        try {
            return KeyOperation.ENCAPSULATE.run(algorithm, key::encapsulate);
        } catch (IllegalArgumentException e) {
            // Some experimental schemes look at a key only when it is used.
            throw new MalformedKeyException("the " + algorithm + " public key is malformed", e);
        }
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
