package io.pqtrust.crypto;

import static java.util.Objects.requireNonNull;
import static org.bouncycastle.util.Arrays.concatenate;

import io.pqtrust.crypto.Algorithm.Sizes;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.Fingerprints;
import io.pqtrust.crypto.internal.Scheme;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.jspecify.annotations.Nullable;

/**
 * A classical and an ML-DSA key that act as one, for certificates with alternative signatures. X.509 carries the two
 * apart. Everywhere else they are one key, whose public key and signature are the ML-DSA one followed by the other.
 */
public final class PairedKeys {
    /** A UUID's arc, which needs no registration. These OIDs appear in no certificate. */
    private static final String ARC = "2.25.127506259205222789063114081659951281127.";

    private PairedKeys() {}

    /** Empty unless the catalogue has this pair. */
    public static Optional<PublicKey> join(PublicKey primary, SubjectPublicKeyInfo alternative) {
        return Catalogue.all().stream()
                .filter(row -> row.scheme() instanceof Pair pair && pair.holds(primary, alternative))
                .findFirst()
                .map(row -> PublicKey.of(new SubjectPublicKeyInfo(
                        Asn1.identifier(row.oid()),
                        concatenate(alternative.getPublicKeyData().getBytes(), raw(primary)))));
    }

    /** The same for the private halves, which files hold apart. */
    public static Optional<PrivateKey> join(PrivateKey primary, PrivateKey alternative) {
        return join(primary.publicKey(), alternative.publicKey().info())
                .map(pair -> PrivateKey.decode(PrivateKey.pkcs8(pair.identifier(), halves(primary, alternative))));
    }

    static List<Algorithm> rows(List<Algorithm> classical) {
        Map<String, Algorithm> named = classical.stream().collect(Collectors.toMap(Algorithm::name, row -> row));
        return List.of(
                row(1, named.get("ECDSA-P256"), Catalogue.ML_DSA_44),
                row(2, named.get("ECDSA-P256"), Catalogue.ML_DSA_65),
                row(3, named.get("Ed25519"), Catalogue.ML_DSA_65),
                row(4, named.get("RSA-3072"), Catalogue.ML_DSA_65),
                row(5, named.get("ECDSA-P384"), Catalogue.ML_DSA_87));
    }

    private static Algorithm row(int arc, @Nullable Algorithm primary, Algorithm alternative) {
        var pair = new Pair(requireNonNull(primary), alternative);
        return new Algorithm(
                pair.name(),
                Algorithm.Family.ALTERNATIVE_SIGNATURE,
                ARC + arc,
                alternative.level(),
                new Sizes(
                        primary.publicKeyBytes() + alternative.publicKeyBytes(),
                        primary.outputBytes() + alternative.outputBytes()),
                pair);
    }

    record Pair(Algorithm primary, Algorithm alternative) implements Scheme {
        String name() {
            return "Alt-" + primary + "-" + alternative;
        }

        boolean holds(PublicKey first, SubjectPublicKeyInfo second) {
            return first.algorithm().equals(primary)
                    && first.identifier().equals(primary.keyIdentifier())
                    && second.getAlgorithm().equals(alternative.keyIdentifier());
        }

        /** Keeps either half of a signature from passing for that key's signature on the message alone. */
        byte[] bind(byte[] message) {
            return Transcript.of("paired signature").add(name()).add(message).bytes();
        }

        @Override
        public Engine.Private generate() {
            return new Private(this, PrivateKey.generate(primary), PrivateKey.generate(alternative));
        }

        @Override
        public Engine.Public loadPublic(byte[] key) {
            int split = alternative.publicKeyBytes();
            PublicKey first = PublicKey.of(
                    new SubjectPublicKeyInfo(primary.keyIdentifier(), Arrays.copyOfRange(key, split, key.length)));
            PublicKey second =
                    PublicKey.of(new SubjectPublicKeyInfo(alternative.keyIdentifier(), Arrays.copyOf(key, split)));
            requireHolds(first, second);
            return new Public(this, first, second);
        }

        /** A sequence of the two keys' PKCS#8. Their algorithms are checked first, so that pairs cannot nest. */
        @Override
        public Engine.Private loadPrivate(byte[] key) {
            ASN1Sequence halves = ASN1Sequence.getInstance(key);
            if (halves.size() != 2) {
                throw new MalformedKeyException("an " + name() + " key has two halves");
            }
            PrivateKey first = half(halves.getObjectAt(0), primary);
            PrivateKey second = half(halves.getObjectAt(1), alternative);
            requireHolds(first.publicKey(), second.publicKey());
            return new Private(this, first, second);
        }

        @Override
        public List<String> fingerprints(byte[] key) {
            return Fingerprints.ofHybrid(alternative.scheme(), alternative.publicKeyBytes(), primary.scheme(), key);
        }

        @Override
        public boolean keysVary() {
            return true;
        }

        @Override
        public boolean signaturesVary() {
            return true;
        }

        private PrivateKey half(ASN1Encodable pkcs8, Algorithm expected) {
            ASN1Sequence fields = ASN1Sequence.getInstance(pkcs8);
            if (!expected.keyIdentifier().equals(AlgorithmIdentifier.getInstance(fields.getObjectAt(1)))) {
                throw new MalformedKeyException("a half of the " + name() + " key is not " + expected);
            }
            return PrivateKey.decode(Secret.of(Asn1.der(fields)));
        }

        private void requireHolds(PublicKey first, PublicKey second) {
            if (!holds(first, second.info())) {
                throw new MalformedKeyException("the classical half of an " + name() + " key is " + first.algorithm());
            }
        }
    }

    record Public(Pair pair, PublicKey primary, PublicKey alternative) implements Engine.Public {

        @Override
        public boolean verifies(byte[] message, byte[] signature) {
            int split = alternative.algorithm().outputBytes();
            byte[] bound = pair.bind(message);
            return signature.length > split
                    && alternative.verifies(bound, Arrays.copyOf(signature, split))
                    && primary.verifies(bound, Arrays.copyOfRange(signature, split, signature.length));
        }
    }

    record Private(Pair pair, PrivateKey primary, PrivateKey alternative) implements Engine.Private {

        @Override
        public byte[] publicKey() {
            return concatenate(raw(alternative.publicKey()), raw(primary.publicKey()));
        }

        @Override
        public Secret encoded() {
            return halves(primary, alternative);
        }

        @Override
        public byte[] sign(byte[] message) {
            byte[] bound = pair.bind(message);
            return concatenate(alternative.sign(bound), primary.sign(bound));
        }
    }

    private static Secret halves(PrivateKey primary, PrivateKey alternative) {
        return Secret.of(Asn1.der(new DERSequence(
                Asn1.parse(primary.encoded().reveal()),
                Asn1.parse(alternative.encoded().reveal()))));
    }

    private static byte[] raw(PublicKey key) {
        return key.info().getPublicKeyData().getOctets();
    }
}
