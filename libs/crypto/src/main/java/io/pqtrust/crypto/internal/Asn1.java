package io.pqtrust.crypto.internal;

import io.pqtrust.crypto.Asn1Limits;
import io.pqtrust.crypto.MalformedKeyException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Object;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;

/** ASN.1 in memory, where the only I/O error is malformed input. */
public final class Asn1 {
    private Asn1() {}

    public static byte[] der(ASN1Object value) {
        try {
            return value.getEncoded(ASN1Encoding.DER);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static ASN1Primitive parse(byte[] encoded) {
        try {
            return ASN1Primitive.fromByteArray(encoded);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void requireWithinLimits(byte[] encoded, String what) {
        Asn1Limits.breachIn(encoded).ifPresent(breach -> {
            throw new MalformedKeyException("the " + what + " " + breach);
        });
    }

    public static AlgorithmIdentifier identifier(String oid) {
        return new AlgorithmIdentifier(new ASN1ObjectIdentifier(oid));
    }

    public static byte[] wrap(byte[] bytes) {
        return der(new DEROctetString(bytes));
    }

    public static byte[] unwrap(byte[] octetString, int length) {
        return requireLength(ASN1OctetString.getInstance(octetString).getOctets(), length);
    }

    /** Implementations disagree on whether a key of fixed length goes in an octet string of its own. */
    public static byte[] bareOrWrapped(byte[] key, int length) {
        return key.length == length ? key : unwrap(key, length);
    }

    /** A sequence of octet strings. */
    public static byte[] sequence(byte[]... parts) {
        return der(new DERSequence(Arrays.stream(parts).map(DEROctetString::new).toArray(ASN1Encodable[]::new)));
    }

    public static List<byte[]> parts(byte[] sequence) {
        return Arrays.stream(ASN1Sequence.getInstance(sequence).toArray())
                .map(part -> ASN1OctetString.getInstance(part).getOctets())
                .toList();
    }

    public static byte[] requireLength(byte[] bytes, int length) {
        if (bytes.length != length) {
            throw new MalformedKeyException("a part of the key has " + bytes.length + " bytes instead of " + length);
        }
        return bytes;
    }
}
