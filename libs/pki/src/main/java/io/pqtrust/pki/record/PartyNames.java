package io.pqtrust.pki.record;

import io.pqtrust.api.confidential.v1.Party;
import io.pqtrust.pki.x509.Certificate;

/** Names certificates' holders in the confidential contracts' answers. */
public final class PartyNames {
    private PartyNames() {}

    public static Party of(Certificate identity) {
        return Party.newBuilder()
                .setSerial(identity.serial().toString())
                .setSubject(identity.subject().toString())
                .build();
    }
}
