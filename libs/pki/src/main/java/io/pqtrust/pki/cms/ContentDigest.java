package io.pqtrust.pki.cms;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;

/** The hash of a signed file's content: SHA-512, as RFC 9882 has it for ML-DSA, unless the signature names another. */
enum ContentDigest {
    SHA_256(
            NISTObjectIdentifiers.id_sha256,
            X9ObjectIdentifiers.ecdsa_with_SHA256,
            PKCSObjectIdentifiers.sha256WithRSAEncryption),
    SHA_384(NISTObjectIdentifiers.id_sha384, X9ObjectIdentifiers.ecdsa_with_SHA384),
    SHA_512(NISTObjectIdentifiers.id_sha512);

    private final String oid;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Set<ASN1ObjectIdentifier> signatures;

    ContentDigest(ASN1ObjectIdentifier oid, ASN1ObjectIdentifier... signatures) {
        this.oid = oid.getId();
        this.signatures = Set.of(signatures);
    }

    static ContentDigest forSignature(AlgorithmIdentifier signature) {
        return Stream.of(values())
                .filter(digest -> digest.signatures.contains(signature.getAlgorithm()))
                .findFirst()
                .orElse(SHA_512);
    }

    static Optional<ContentDigest> identifiedBy(AlgorithmIdentifier identifier) {
        return Stream.of(values())
                .filter(digest -> digest.oid.equals(identifier.getAlgorithm().getId()))
                .findFirst();
    }

    AlgorithmIdentifier identifier() {
        return new AlgorithmIdentifier(new ASN1ObjectIdentifier(oid));
    }

    MessageDigest start() {
        try {
            return MessageDigest.getInstance(name().replace('_', '-'));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this Java runtime lacks " + this, e);
        }
    }
}
