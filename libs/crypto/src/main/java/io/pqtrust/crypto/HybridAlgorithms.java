package io.pqtrust.crypto;

import io.pqtrust.crypto.Algorithm.Family;
import io.pqtrust.crypto.Algorithm.Sizes;
import io.pqtrust.crypto.internal.Curve;
import io.pqtrust.crypto.internal.Hash;
import io.pqtrust.crypto.internal.RsaKeys;
import io.pqtrust.crypto.internal.Scheme;
import io.pqtrust.crypto.internal.kem.CompositeKem;
import io.pqtrust.crypto.internal.kem.Ecdh;
import io.pqtrust.crypto.internal.kem.RsaOaep;
import io.pqtrust.crypto.internal.kem.XWing;
import io.pqtrust.crypto.internal.kem.Xdh;
import io.pqtrust.crypto.internal.signature.CompositeSignature;
import io.pqtrust.crypto.internal.signature.Ecdsa;
import io.pqtrust.crypto.internal.signature.EdDsa;
import io.pqtrust.crypto.internal.signature.MlDsa;
import io.pqtrust.crypto.internal.signature.Rsa;
import io.pqtrust.crypto.internal.signature.SignatureMethod;
import java.util.List;
import java.util.function.Supplier;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA512Digest;
import org.bouncycastle.crypto.digests.SHAKEDigest;

/** The rows that join ML-DSA or ML-KEM with a classical algorithm. Each has the level of its post-quantum half. */
final class HybridAlgorithms {
    private static final String PKIX_ALGORITHMS = "1.3.6.1.5.5.7.6.";

    private HybridAlgorithms() {}

    /**
     * The classical half of a composite.
     *
     * @param name how the composite's name spells it
     * @param label how the composite's label spells it
     */
    private record Half(String name, String label, int keyBytes, int outputBytes, Scheme scheme) {}

    private enum Prehash implements Supplier<Digest> {
        SHA256,
        SHA512,
        SHAKE256;

        @Override
        public Digest get() {
            return switch (this) {
                case SHA256 -> new SHA256Digest();
                case SHA512 -> new SHA512Digest();
                case SHAKE256 -> new SHAKEDigest(256);
            };
        }
    }

    static List<Algorithm> signatures() {
        Algorithm small = Catalogue.ML_DSA_44;
        Algorithm medium = Catalogue.ML_DSA_65;
        Algorithm large = Catalogue.ML_DSA_87;
        return List.of(
                signature(37, small, pss(2048, Hash.SHA256, 32), Prehash.SHA256),
                signature(38, small, pkcs1(2048, Hash.SHA256), Prehash.SHA256),
                signature(39, small, edDsa("Ed25519", EdDsa.ED25519), Prehash.SHA512),
                signature(40, small, ecdsa("P256", Curve.P256), Prehash.SHA256),
                signature(41, medium, pss(3072, Hash.SHA256, 32), Prehash.SHA512),
                signature(42, medium, pkcs1(3072, Hash.SHA256), Prehash.SHA512),
                signature(43, medium, pss(4096, Hash.SHA384, 48), Prehash.SHA512),
                signature(44, medium, pkcs1(4096, Hash.SHA384), Prehash.SHA512),
                signature(45, medium, ecdsa("P256", Curve.P256), Prehash.SHA512),
                signature(46, medium, ecdsa("P384", Curve.P384), Prehash.SHA512),
                signature(47, medium, ecdsa("brainpoolP256r1", Curve.BP256), Prehash.SHA512),
                signature(48, medium, edDsa("Ed25519", EdDsa.ED25519), Prehash.SHA512),
                signature(49, large, ecdsa("P384", Curve.P384), Prehash.SHA512),
                signature(50, large, ecdsa("brainpoolP384r1", Curve.BP384), Prehash.SHA512),
                signature(51, large, edDsa("Ed448", EdDsa.ED448), Prehash.SHAKE256),
                signature(52, large, pss(3072, Hash.SHA256, 32), Prehash.SHA512),
                signature(53, large, pss(4096, Hash.SHA384, 48), Prehash.SHA512),
                signature(54, large, ecdsa("P521", Curve.P521), Prehash.SHA512));
    }

    static List<Algorithm> kems() {
        Algorithm medium = Catalogue.ML_KEM_768;
        Algorithm large = Catalogue.ML_KEM_1024;
        return List.of(
                kem(55, medium, oaep(2048)),
                kem(56, medium, oaep(3072)),
                kem(57, medium, oaep(4096)),
                // This one borrows X-Wing's label, so that the two give the same secrets.
                kem(58, medium, xdh(Xdh.X25519), "\\.//^\\"),
                kem(59, medium, ecdh("P256", Curve.P256)),
                kem(60, medium, ecdh("P384", Curve.P384)),
                kem(61, medium, ecdh("brainpoolP256r1", Curve.BP256)),
                kem(62, large, oaep(3072)),
                kem(63, large, ecdh("P384", Curve.P384)),
                kem(64, large, ecdh("brainpoolP384r1", Curve.BP384)),
                kem(65, large, xdh(Xdh.X448)),
                kem(66, large, ecdh("P521", Curve.P521)),
                new Algorithm(
                        "X-Wing",
                        Family.X_WING,
                        "1.3.6.1.4.1.62253.25722",
                        3,
                        new Sizes(1216, 1120),
                        new XWing(medium.scheme())));
    }

    private static Algorithm signature(int arc, Algorithm base, Half half, Prehash prehash) {
        String label = "COMPSIG-" + prefix(base) + half.label() + "-" + prehash;
        var scheme = new CompositeSignature(base, (MlDsa) base.scheme(), half.scheme(), label, prehash);
        return composite(Family.COMPOSITE_ML_DSA, arc, base, half, prehash.name(), scheme);
    }

    private static Algorithm kem(int arc, Algorithm base, Half half) {
        return kem(arc, base, half, prefix(base) + half.label());
    }

    private static Algorithm kem(int arc, Algorithm base, Half half, String label) {
        var scheme = new CompositeKem(base, base.scheme(), half.scheme(), label);
        return composite(Family.COMPOSITE_ML_KEM, arc, base, half, "SHA3-256", scheme);
    }

    private static Algorithm composite(Family family, int arc, Algorithm base, Half half, String hash, Scheme scheme) {
        String withoutHash = prefix(base) + half.name();
        return new Algorithm(
                withoutHash + "-" + hash,
                family,
                PKIX_ALGORITHMS + arc,
                base.level(),
                new Sizes(base.publicKeyBytes() + half.keyBytes(), base.outputBytes() + half.outputBytes()),
                scheme,
                withoutHash);
    }

    private static String prefix(Algorithm base) {
        return base.name().replace("-", "") + "-";
    }

    private static Half pss(int bits, Hash hash, int saltBytes) {
        return rsa(bits, "PSS", new SignatureMethod.Pss(hash, hash, saltBytes));
    }

    private static Half pkcs1(int bits, Hash hash) {
        return rsa(bits, "PKCS15", new SignatureMethod.Pkcs1(hash));
    }

    private static Half rsa(int bits, String padding, SignatureMethod method) {
        var keys = new RsaKeys(bits, bits);
        String name = "RSA" + bits + "-" + padding;
        return new Half(name, name, keys.publicKeyBytes(), bits / Byte.SIZE, new Rsa(keys, method));
    }

    private static Half ecdsa(String name, Curve curve) {
        return new Half("ECDSA-" + name, "ECDSA-" + curve, curve.pointBytes(), curve.signatureBytes, new Ecdsa(curve));
    }

    private static Half edDsa(String name, EdDsa scheme) {
        return new Half(name, name, scheme.keyBytes(), 2 * scheme.keyBytes(), scheme.inComposite());
    }

    private static Half oaep(int bits) {
        var keys = new RsaKeys(bits, bits);
        return new Half("RSA" + bits, "RSAOAEP" + bits, keys.publicKeyBytes(), bits / Byte.SIZE, new RsaOaep(keys));
    }

    private static Half ecdh(String name, Curve curve) {
        return new Half("ECDH-" + name, curve.name(), curve.pointBytes(), curve.pointBytes(), new Ecdh(curve));
    }

    private static Half xdh(Xdh scheme) {
        return new Half(scheme.name(), scheme.name(), scheme.keyBytes, scheme.keyBytes, scheme);
    }
}
