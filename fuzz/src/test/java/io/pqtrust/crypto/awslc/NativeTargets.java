package io.pqtrust.crypto.awslc;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Engines;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.fuzz.Fields;
import io.pqtrust.fuzz.Target;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.crypto.params.MLDSAParameters;
import org.bouncycastle.crypto.params.MLDSAPrivateKeyParameters;

/** The native boundary. This class is in its package, so as to pass the library what no caller above it would. */
public final class NativeTargets {
    private static final byte[] MESSAGE = {1, 2, 3};
    private static final List<Algorithm> ALGORITHMS = List.of(
            Catalogue.ML_DSA_44,
            Catalogue.ML_DSA_65,
            Catalogue.ML_DSA_87,
            Catalogue.ML_KEM_512,
            Catalogue.ML_KEM_768,
            Catalogue.ML_KEM_1024);

    private final Engine engine = new NativeEngine();
    private final Library library =
            new Library(LibraryFile.load(LibraryFile.bundled(), Path.of(System.getProperty("java.io.tmpdir"))));

    /** Each input is an algorithm, a private key, a public key, a message, and a signature or a ciphertext. */
    public List<Target> all() throws IOException {
        List<byte[]> bare = new ArrayList<>();
        List<byte[]> stored = new ArrayList<>();
        for (Algorithm algorithm : ALGORITHMS) {
            ParameterSet set = ParameterSet.of(algorithm).orElseThrow();
            byte[] seed = Randomness.bytes(set.seedBytes());
            Engine.Private key = Engines.bouncyCastle().loadPrivate(algorithm, Secret.of(seed));
            byte[] output = signs(algorithm)
                    ? key.sign(MESSAGE)
                    : Engines.bouncyCastle()
                            .loadPublic(algorithm, key.publicKey())
                            .encapsulate()
                            .ciphertext();
            byte[] index = {(byte) ALGORITHMS.indexOf(algorithm)};
            byte[] expanded = expanded(set, seed);
            bare.add(Fields.of(index, expanded, key.publicKey(), MESSAGE, output));
            stored.add(Fields.of(index, key.encoded().reveal(), key.publicKey(), MESSAGE, output));
            stored.add(Fields.of(index, new DEROctetString(expanded).getEncoded(), key.publicKey(), MESSAGE, output));
        }
        return List.of(
                new Target(
                        "native-library",
                        bare,
                        List.of(IllegalArgumentException.class),
                        input -> call(Fields.in(input))),
                new Target("native-agreement", stored, List.of(), input -> compare(Fields.in(input))));
    }

    /** Each function gets each length, whatever the kind of key. A panic would show as another exception. */
    private void call(Fields input) {
        Algorithm algorithm = input.choose(0, ALGORITHMS);
        ParameterSet set = ParameterSet.of(algorithm).orElseThrow();
        refusable(() -> library.verifies(set, input.get(2), input.get(3), input.get(4)));
        refusable(() -> library.encapsulate(set, input.get(2)));
        library.load(set, input.get(1), input.get(2)).ifPresent(key -> {
            refusable(() -> library.sign(algorithm, key, input.get(3)));
            refusable(() -> library.decapsulate(key, input.get(4)));
        });
    }

    private static void refusable(Runnable call) {
        try {
            call.run();
        } catch (IllegalArgumentException | IllegalStateException e) {
            assertThat(e).message().containsAnyOf("a wrong length or key", "refused a key");
        }
    }

    private void compare(Fields input) {
        assertThat(outcomes(input, engine, Engines.bouncyCastle()))
                .isEqualTo(outcomes(input, Engines.bouncyCastle(), engine));
    }

    /** What one engine makes of the input. Where that is random, the other checks it. */
    private static List<Object> outcomes(Fields input, Engine own, Engine other) {
        Algorithm algorithm = input.choose(0, ALGORITHMS);
        var identifier = new AlgorithmIdentifier(new ASN1ObjectIdentifier(algorithm.oid()));
        Object publicHalf = outcome(() -> {
            PublicKey key = PublicKey.of(new SubjectPublicKeyInfo(identifier, input.get(2)), own);
            return signs(algorithm)
                    ? key.verifies(input.get(3), input.get(4))
                    : key.encapsulate().ciphertext().length;
        });
        Object privateHalf = outcome(() -> {
            PrivateKey key = PrivateKey.decode(pkcs8(identifier, input.get(1)), own);
            PublicKey checker = PublicKey.of(key.publicKey().info(), other);
            if (signs(algorithm)) {
                byte[] signature = key.sign(input.get(3));
                assertThat(checker.verifies(input.get(3), signature))
                        .isEqualTo(key.publicKey().verifies(input.get(3), signature));
                return List.of(checker, key.encoded());
            }
            return List.of(checker, key.encoded(), key.decapsulate(input.get(4)));
        });
        return List.of(publicHalf, privateHalf);
    }

    private static Object outcome(Supplier<Object> operation) {
        try {
            return operation.get();
        } catch (CryptoException e) {
            return e.getClass();
        }
    }

    private static Secret pkcs8(AlgorithmIdentifier identifier, byte[] key) {
        try {
            return Secret.of(
                    new DERSequence(new ASN1Encodable[] {new ASN1Integer(0), identifier, new DEROctetString(key)})
                            .getEncoded());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] expanded(ParameterSet set, byte[] seed) {
        return switch (set.number()) {
            case 44 -> new MLDSAPrivateKeyParameters(MLDSAParameters.ml_dsa_44, seed).getEncoded();
            case 65 -> new MLDSAPrivateKeyParameters(MLDSAParameters.ml_dsa_65, seed).getEncoded();
            case 87 -> new MLDSAPrivateKeyParameters(MLDSAParameters.ml_dsa_87, seed).getEncoded();
            default -> set.loadable().apply(seed.clone());
        };
    }

    private static boolean signs(Algorithm algorithm) {
        return algorithm.kind() == Algorithm.Kind.SIGNATURE;
    }
}
