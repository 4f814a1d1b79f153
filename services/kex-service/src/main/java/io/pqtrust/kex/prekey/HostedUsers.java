package io.pqtrust.kex.prekey;

import io.pqtrust.pki.record.CertificateRef;

/** Says whose keys this service hosts. */
public interface HostedUsers {
    boolean hosts(CertificateRef identity);
}
