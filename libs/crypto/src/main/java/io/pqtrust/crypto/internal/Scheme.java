package io.pqtrust.crypto.internal;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.PublicKey;
import java.util.List;
import java.util.Objects;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.jspecify.annotations.Nullable;

/** How Bouncy Castle runs one row of the catalogue. Each family is one implementation; keys are as in {@link Engine}. */
public interface Scheme {
    Engine.Private generate();

    Engine.Public loadPublic(byte[] key);

    Engine.Private loadPrivate(byte[] key);

    /** What {@link PublicKey#fingerprints} gives for a key that has been loaded. They are stored, so must never change. */
    default List<String> fingerprints(byte[] key) {
        return Fingerprints.ofBytes(key);
    }

    /** Whether public keys differ in length, so that {@link #loadPublic} must check it. */
    default boolean keysVary() {
        return false;
    }

    /** Whether a signature may be shorter than the row says, so that verifying must check its length. */
    default boolean signaturesVary() {
        return false;
    }

    /** What follows the OID in a key's algorithm identifier. */
    default @Nullable ASN1Encodable keyParameters() {
        return null;
    }

    /** Whether a key with this identifier may belong to the row whose OID is given. */
    default boolean isIdentifiedBy(AlgorithmIdentifier identifier, String oid) {
        return identifier.getAlgorithm().getId().equals(oid)
                && Objects.equals(keyParameters(), identifier.getParameters());
    }

    /**
     * Tells apart algorithms that share an identifier, as RSA's sizes do: a key belongs to the last one whose minimum
     * it meets.
     */
    default boolean isLargeEnough(byte[] publicKey) {
        return true;
    }

    /** What X.509 calls the signatures of the row whose OID is given. */
    default AlgorithmIdentifier signatureIdentifier(String oid) {
        return Asn1.identifier(oid);
    }
}
