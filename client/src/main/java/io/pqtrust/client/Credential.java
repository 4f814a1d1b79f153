package io.pqtrust.client;

import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.Serial;
import java.util.List;

/** One of a user's certificates, followed by its issuers up to the root. */
public record Credential(List<Certificate> chain) {
    public Credential {
        chain = List.copyOf(chain);
    }

    public Certificate certificate() {
        return chain.get(0);
    }

    public Serial serial() {
        return certificate().serial();
    }

    /** The whole chain, leaf first. */
    public String pem() {
        return Pem.encode(chain);
    }

    /** The certificate as the ledger names it. */
    Registration registration() {
        return chain.size() == 1
                ? Registration.root(certificate())
                : new Credential(chain.subList(1, chain.size())).registration().child(certificate());
    }
}
