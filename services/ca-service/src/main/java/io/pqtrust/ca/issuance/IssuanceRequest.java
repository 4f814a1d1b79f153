package io.pqtrust.ca.issuance;

import io.pqtrust.ca.issuer.IssuerSnapshot;
import io.pqtrust.ca.issuer.PreparedCertificate;
import io.pqtrust.crypto.PublicKey;

/** A certificate to issue, whichever protocol asked for it. The requester is authorised, and has shown possession of the key. */
public sealed interface IssuanceRequest permits SigningKeyRequest, KemKeyRequest {
    PublicKey key();

    /** Checks the request against the rules, and builds what is to be signed. It has no side effects. */
    PreparedCertificate prepare(IssuerSnapshot issuer);
}
