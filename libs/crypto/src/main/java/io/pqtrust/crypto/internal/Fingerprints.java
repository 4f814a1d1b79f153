package io.pqtrust.crypto.internal;

import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Transcript;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;

/** Hashes only the part of a public key that its private key fixes. See {@link PublicKey#fingerprints}. */
public final class Fingerprints {
    private Fingerprints() {}

    /** For a key that has one encoding. */
    static List<String> ofBytes(byte[] key) {
        return of("bytes", key);
    }

    /** The x coordinate, which is the same whether the point is compressed or negated. */
    public static List<String> ofPoint(Curve curve, byte[] point) {
        return of(curve.oid, curve.publicKey(point).getQ().getAffineXCoord().getEncoded());
    }

    /** The modulus, since its factors give the private key for every exponent. */
    public static List<String> ofRsa(byte[] key) {
        return of("RSA", RSAPublicKey.getInstance(key).getModulus().toByteArray());
    }

    /** For a little-endian coordinate whose top bit is a sign (RFC 8032), or is ignored (RFC 7748). */
    public static List<String> ofCoordinate(String curve, byte[] key) {
        byte[] masked = key.clone();
        masked[masked.length - 1] &= 0x7f;
        return of(curve, masked);
    }

    /** For a post-quantum key that a classical one follows, at the offset {@code split}. */
    public static List<String> ofHybrid(Scheme first, int split, Scheme second, byte[] key) {
        return Stream.of(
                        first.fingerprints(Arrays.copyOf(key, split)),
                        second.fingerprints(Arrays.copyOfRange(key, split, key.length)))
                .flatMap(List::stream)
                .toList();
    }

    private static List<String> of(String kind, byte[] value) {
        return List.of(HexFormat.of()
                .formatHex(Transcript.of("key fingerprint").add(kind).add(value).hash()));
    }
}
