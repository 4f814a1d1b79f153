package io.pqtrust.crypto.internal;

import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA384Digest;
import org.bouncycastle.crypto.digests.SHA512Digest;

/** The hashes that ECDSA and RSA may sign with. */
public enum Hash {
    SHA256("2.16.840.1.101.3.4.2.1", "1.2.840.10045.4.3.2", "1.2.840.113549.1.1.11"),
    SHA384("2.16.840.1.101.3.4.2.2", "1.2.840.10045.4.3.3", "1.2.840.113549.1.1.12"),
    SHA512("2.16.840.1.101.3.4.2.3", "1.2.840.10045.4.3.4", "1.2.840.113549.1.1.13");

    final String oid;
    public final String withEcdsa;
    public final String withRsa;

    Hash(String oid, String withEcdsa, String withRsa) {
        this.oid = oid;
        this.withEcdsa = withEcdsa;
        this.withRsa = withRsa;
    }

    public Digest digest() {
        return switch (this) {
            case SHA256 -> new SHA256Digest();
            case SHA384 -> new SHA384Digest();
            case SHA512 -> new SHA512Digest();
        };
    }

    public static Hash identifiedBy(AlgorithmIdentifier identifier) {
        String wanted = identifier.getAlgorithm().getId();
        for (Hash hash : values()) {
            if (hash.oid.equals(wanted)) {
                return hash;
            }
        }
        throw UnsupportedAlgorithms.ofOid(wanted);
    }
}
