package io.pqtrust.crypto;

import io.pqtrust.api.Arguments;
import io.pqtrust.crypto.Algorithm.Kind;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.signature.SignatureMethod;
import java.util.Optional;
import java.util.function.Function;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;

/** A private key with its public half. It is never printed. */
public final class PrivateKey implements Signer {
    private final Engine.Private key;
    private final PublicKey publicKey;

    private PrivateKey(Algorithm algorithm, Engine.Private key, Engine engine) {
        this.key = key;

        this.publicKey = PublicKey.of(new SubjectPublicKeyInfo(algorithm.keyIdentifier(), key.publicKey()), engine);
    }

    public static PrivateKey generate(Algorithm algorithm) {
        return generate(algorithm, Engines.of(algorithm));
    }

    /** Makes a key on a chosen engine, for tests and benchmarks. */
    public static PrivateKey generate(Algorithm algorithm, Engine engine) {
        Arguments.required(algorithm, "algorithm");
        Arguments.required(engine, "engine");
        Engines.require(engine, algorithm.requirePrivateKeys());
        return new PrivateKey(
                algorithm, KeyOperation.GENERATE.run(algorithm, () -> engine.generate(algorithm)), engine);
    }

    /** Reads unencrypted DER PKCS#8 that holds a seed, an expanded key or both. */
    public static PrivateKey decode(Secret pkcs8) {
        Arguments.required(pkcs8, "pkcs8");
        return decode(pkcs8, Engines::of);
    }

    /** Loads the key on a chosen engine, for tests and benchmarks. */
    public static PrivateKey decode(Secret pkcs8, Engine engine) {
        Arguments.required(pkcs8, "pkcs8");
        Arguments.required(engine, "engine");
        return decode(pkcs8, algorithm -> Engines.require(engine, algorithm));
    }

    private static PrivateKey decode(Secret pkcs8, Function<Algorithm, Engine> engines) {
        Asn1.requireWithinLimits(pkcs8.reveal(), "private key");
        try {
            PrivateKeyInfo info = PrivateKeyInfo.getInstance(pkcs8.reveal());
            Algorithm algorithm = Catalogue.identifiedBy(info.getPrivateKeyAlgorithm());
            if (info.getPrivateKeyAlgorithm().getAlgorithm().getId().equals(SignatureMethod.PSS_OID)) {
                throw new UnsupportedAlgorithmException(
                        "a private key confined to RSA-PSS is not supported; use a plain RSA key");
            }
            Engine engine = engines.apply(algorithm.requirePrivateKeys());
            Secret content = Secret.of(info.getPrivateKey().getOctets());
            var key = new PrivateKey(algorithm, engine.loadPrivate(algorithm, content), engine);
            // Bouncy Castle takes the experimental schemes' private keys unchecked.
            if (algorithm.status() == Algorithm.Status.EXPERIMENTAL && algorithm.kind() == Kind.KEM) {
                LoadedKeys.requireMatching(
                        engine.loadPublic(algorithm, key.key.publicKey()).encapsulate(), key.key);
            }
            return key;
        } catch (CryptoException e) {
            throw e;
        } catch (RuntimeException e) {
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

    @Override
    public PrivateKey primary() {
        return key instanceof PairedKeys.Private pair ? pair.primary() : this;
    }

    @Override
    public Optional<PrivateKey> alternative() {
        return key instanceof PairedKeys.Private pair ? Optional.of(pair.alternative()) : Optional.empty();
    }

    /** DER PKCS#8, holding the seed alone where it is known. */
    public Secret encoded() {
        return pkcs8(publicKey.identifier(), key.encoded());
    }

    static Secret pkcs8(AlgorithmIdentifier identifier, Secret content) {
        ASN1Encodable[] fields = {new ASN1Integer(0), identifier, new DEROctetString(content.reveal())};
        return Secret.of(Asn1.der(new DERSequence(fields)));
    }

    @Override
    public AlgorithmIdentifier signatureIdentifier() {
        return algorithm()
                .require(Kind.SIGNATURE)
                .scheme()
                .signatureIdentifier(algorithm().oid());
    }

    /** A damaged Falcon key may load, and throw {@link CryptoException} here. */
    @Override
    public byte[] sign(byte[] message) {
        Arguments.required(message, "message");
        algorithm().require(Kind.SIGNATURE);
        return KeyOperation.SIGN.run(algorithm(), () -> key.sign(message));
    }

    /** Signs without passing through the {@link KeyOperation} interceptors, for a caller that applies its own. */
    public Signer withoutInterceptors() {
        AlgorithmIdentifier identifier = signatureIdentifier();
        return new Signer() {
            @Override
            public PublicKey publicKey() {
                return publicKey;
            }

            @Override
            public AlgorithmIdentifier signatureIdentifier() {
                return identifier;
            }

            @Override
            public byte[] sign(byte[] message) {
                return key.sign(message);
            }

            @Override
            public Signer primary() {
                return PrivateKey.this.primary().withoutInterceptors();
            }

            @Override
            public Optional<Signer> alternative() {
                return PrivateKey.this.alternative().map(PrivateKey::withoutInterceptors);
            }
        };
    }

    /** An altered ciphertext of the right length gives an unrelated secret or, with some algorithms, a {@link CryptoException}. */
    public Secret decapsulate(byte[] ciphertext) {
        Arguments.required(ciphertext, "ciphertext");
        int expected = algorithm().require(Kind.KEM).outputBytes();
        if (ciphertext.length != expected) {
            throw new MalformedKeyException("a ciphertext for %s has %s bytes, but this one has %s"
                    .formatted(algorithm(), expected, ciphertext.length));
        }
        return KeyOperation.DECAPSULATE.run(algorithm(), () -> key.decapsulate(ciphertext));
    }

    @Override
    public String toString() {
        return algorithm() + " private key";
    }
}
