package io.pqtrust.pki.receipt;

import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Certificate;
import java.util.List;
import java.util.Optional;

/** The records that users sign, which have their receipts from the signer's CA. */
public final class UserRecords {
    private UserRecords() {}

    /** The signer's certificate that the record names: the identity, or for prekeys the KEM certificate. */
    public static Optional<CertificateRef> named(LedgerRecord record) {
        return switch (record.getKindCase()) {
            case ENVELOPE -> Optional.of(SealedEnvelope.of(record.getEnvelope()).sender());
            case PREKEYS -> Optional.of(SignedPrekeys.of(record.getPrekeys()).holder());
            case CONFIRMATION ->
                Optional.of(KeyConfirmation.of(record.getConfirmation()).signer());
            default -> Optional.empty();
        };
    }

    /** The name counts as well as the signature, since another CA could certify the same key. */
    public static void requireSignedBy(LedgerRecord record, List<Certificate> chain, String consortium) {
        Certificate identity = chain.get(0);
        CertificateRef named = named(record).orElseThrow();
        Records.require(identity.isIdentity() && chain.size() > 1, identity + " is not a user's identity certificate");
        Records.require(
                record.hasPrekeys()
                        ? named.isIssuedBy(chain.get(1)) || named.isIssuedBy(identity)
                        : named.equals(CertificateRef.of(identity, chain.get(1))),
                "the record names another signer than " + identity);
        switch (record.getKindCase()) {
            case ENVELOPE -> Purpose.ENVELOPE.verify(consortium, record.getEnvelope(), identity);
            case PREKEYS -> Purpose.PREKEYS.verify(consortium, record.getPrekeys(), identity);
            default -> Purpose.CONFIRMATION.verify(consortium, record.getConfirmation(), identity);
        }
    }
}
