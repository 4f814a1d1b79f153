package io.pqtrust.pki;

import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.record.Registration;
import java.util.List;

/** A user with an identity certificate, a KEM certificate and both private keys. */
public record TestUser(
        TestAuthority issuer, Registration identity, PrivateKey identityKey, Registration kem, PrivateKey kemKey) {
    /** The identity's record, then the KEM certificate's. */
    public List<LedgerRecord> records() {
        return List.of(identity.toRecord(), kem.toRecord());
    }
}
