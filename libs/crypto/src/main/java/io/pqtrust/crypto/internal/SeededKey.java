package io.pqtrust.crypto.internal;

import static java.util.Objects.requireNonNull;

import io.pqtrust.crypto.MalformedKeyException;
import io.pqtrust.crypto.Secret;
import java.security.MessageDigest;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.ASN1TaggedObject;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERTaggedObject;
import org.jspecify.annotations.Nullable;

/** A private key of ML-DSA (RFC 9881) or ML-KEM (RFC 9935): a seed, the expanded key, or both. */
public final class SeededKey {
    private final byte @Nullable [] seed;
    private final byte @Nullable [] expanded;

    private SeededKey(byte @Nullable [] seed, byte @Nullable [] expanded) {
        this.seed = seed;
        this.expanded = expanded;
    }

    static SeededKey of(byte[] seed) {
        return new SeededKey(seed, null);
    }

    public static SeededKey parse(byte[] key, int seedBytes, int expandedBytes) {
        // Software older than the RFCs wrote the bytes with no ASN.1 around them.
        if (key.length == seedBytes) {
            return of(key);
        }
        if (key.length == expandedBytes) {
            return new SeededKey(null, key);
        }
        ASN1Primitive choice = Asn1.parse(key);
        if (choice instanceof ASN1TaggedObject tagged && tagged.hasContextTag(0)) {
            return of(octets(ASN1OctetString.getInstance(tagged, false), seedBytes));
        }
        if (choice instanceof ASN1Sequence both && both.size() == 2) {
            return new SeededKey(octets(both.getObjectAt(0), seedBytes), octets(both.getObjectAt(1), expandedBytes));
        }
        return ASN1OctetString.getInstance(choice).getOctets().length == seedBytes
                ? of(octets(choice, seedBytes))
                : new SeededKey(null, octets(choice, expandedBytes));
    }

    /** The seed if there is one, or else the expanded key. */
    public byte[] shortest() {
        return seed != null ? seed : requireNonNull(expanded);
    }

    /** Without a seed, nothing vouches that the parts of the expanded key belong together. */
    public boolean lacksSeed() {
        return seed == null;
    }

    /** Checks the stored expanded key against the one that {@link #shortest} gave. */
    public void requireExpandsTo(byte[] actual) {
        if (expanded != null && !MessageDigest.isEqual(expanded, actual)) {
            throw new MalformedKeyException(
                    "the private key is damaged: its seed and its expanded key do not belong together");
        }
    }

    public Secret encoded() {
        var octets = new DEROctetString(shortest());
        return Secret.of(Asn1.der(seed == null ? octets : new DERTaggedObject(false, 0, octets)));
    }

    private static byte[] octets(Object value, int length) {
        return Asn1.requireLength(ASN1OctetString.getInstance(value).getOctets(), length);
    }
}
