package io.pqtrust.crypto;

import io.pqtrust.crypto.Algorithm.Family;
import io.pqtrust.crypto.Algorithm.Sizes;
import io.pqtrust.crypto.internal.Curve;
import io.pqtrust.crypto.internal.Hash;
import io.pqtrust.crypto.internal.RsaKeys;
import io.pqtrust.crypto.internal.signature.Ecdsa;
import io.pqtrust.crypto.internal.signature.EdDsa;
import io.pqtrust.crypto.internal.signature.Rsa;
import io.pqtrust.crypto.internal.signature.SignatureMethod;
import io.pqtrust.crypto.internal.signature.StatefulHashBased;
import java.util.List;

/** The rows from before the post-quantum standards: classical signatures, and stateful hash-based ones. */
final class ClassicalAlgorithms {
    private ClassicalAlgorithms() {}

    static List<Algorithm> classical() {
        return List.of(
                ecdsa("ECDSA-P256", Curve.P256, "P-256", "secp256r1", "prime256v1", "nistp256", "ES256"),
                ecdsa("ECDSA-P384", Curve.P384, "P-384", "secp384r1", "nistp384", "ES384"),
                ecdsa("ECDSA-P521", Curve.P521, "P-521", "secp521r1", "nistp521", "ES512"),
                new Algorithm("Ed25519", Family.EDDSA, "1.3.101.112", 0, new Sizes(32, 64), EdDsa.ED25519),
                rsa(2048),
                rsa(3072),
                rsa(4096));
    }

    /** One OID covers all parameter sets, so the level is the least among them and the sizes are the largest. */
    static List<Algorithm> stateful() {
        return List.of(
                new Algorithm(
                        "XMSS",
                        Family.XMSS,
                        "1.3.6.1.5.5.7.6.34",
                        3,
                        new Sizes(132, 9732),
                        StatefulHashBased.XMSS,
                        "xmss-hashsig"),
                new Algorithm(
                        "XMSS-MT",
                        Family.XMSS,
                        "1.3.6.1.5.5.7.6.35",
                        3,
                        new Sizes(132, 104520),
                        StatefulHashBased.XMSS_MT,
                        "xmssmt-hashsig"),
                new Algorithm(
                        "HSS-LMS",
                        Family.LMS,
                        "1.2.840.113549.1.9.16.3.17",
                        3,
                        new Sizes(60, 74988),
                        StatefulHashBased.HSS,
                        "LMS",
                        "HSS",
                        "LMS-HSS",
                        "hss-lms-hashsig"));
    }

    private static Algorithm ecdsa(String name, Curve curve, String... aliases) {
        return new Algorithm(
                name,
                Family.ECDSA,
                Ecdsa.OID,
                0,
                new Sizes(curve.pointBytes(), curve.signatureBytes),
                new Ecdsa(curve),
                aliases);
    }

    private static Algorithm rsa(int bits) {
        var keys = new RsaKeys(bits, Rsa.MOST_BITS);
        var scheme = new Rsa(keys, new SignatureMethod.Pkcs1(Hash.SHA256));
        return new Algorithm(
                "RSA-" + bits, Family.RSA, Rsa.OID, 0, new Sizes(keys.publicKeyBytes(), bits / Byte.SIZE), scheme);
    }
}
