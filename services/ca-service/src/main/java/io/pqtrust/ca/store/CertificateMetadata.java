package io.pqtrust.ca.store;

import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;

/**
 * What the CA stores with a certificate.
 *
 * @param authority the issuer's key that states its status
 * @param chainStart the first certificate of its renewal chain
 * @param holder the name that it was asked for, which is its subject unless that is a pseudonym
 * @param digest whether it anchors only as a digest
 * @param holderProfile the profile that a token must cover, which for a KEM certificate is its identity's
 */
public record CertificateMetadata(
        String issuer,
        Serial authority,
        String profile,
        Serial chainStart,
        Name holder,
        boolean digest,
        String holderProfile) {
    /** Its own serial, except that an issuer's from an outside CA may go by {@link CertificateRef#alias}. */
    public Serial serialOf(CertificateRef certificate) {
        return profile.equals(ProfileRules.AUTHORITY) && chainStart.equals(certificate.alias())
                ? chainStart
                : certificate.serial();
    }

    /** The metadata of a KEM certificate for this identity. */
    public CertificateMetadata forKem(Serial serial) {
        return new CertificateMetadata(issuer, authority, ProfileRules.KEM, serial, holder, digest, holderProfile);
    }
}
