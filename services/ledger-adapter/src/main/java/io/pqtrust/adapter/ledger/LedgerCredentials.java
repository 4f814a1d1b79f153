package io.pqtrust.adapter.ledger;

import java.time.Instant;
import java.util.Map;

/** The certificates that authenticate this adapter to the ledger's nodes. The local ledger needs none. */
public interface LedgerCredentials {
    /** What a certificate is for. */
    enum Use {
        IDENTITY,
        TLS
    }

    /** A certificate in use, and the setting that names its file. */
    record Validity(String setting, Instant notBefore, Instant notAfter) {
        public boolean includes(Instant time) {
            return !time.isBefore(notBefore) && !time.isAfter(notAfter);
        }
    }

    Map<Use, Validity> inUse();

    /**
     * Reads the files again, and returns whether they held other credentials, which are then in use.
     *
     * @throws IllegalArgumentException saying why the files cannot be used; the earlier credentials stay
     */
    boolean reload(Instant now);
}
