package io.pqtrust.client.internal.transport;

import io.pqtrust.api.Printable;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.tls.HandshakeFailures;
import io.pqtrust.tls.PostQuantum;
import io.pqtrust.tls.Tls;
import io.pqtrust.tls.TlsFileException;
import io.pqtrust.tls.TlsIdentity;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** How connections to an https address are set up. */
public record TlsSettings(Optional<Path> trust, Optional<TlsIdentity> identity, PostQuantum postQuantum) {
    /** Empty if no endpoint needs it, which spares a command the loading of Bouncy Castle's providers. */
    public Optional<SSLContext> contextFor(Collection<Endpoint> endpoints) {
        if (endpoints.stream().noneMatch(Endpoint::usesTls)) {
            return Optional.empty();
        }
        try {
            return Optional.of(Tls.client(trust, identity, postQuantum));
        } catch (TlsFileException e) {
            throw new SettingsException(String.valueOf(e.getMessage()), e);
        }
    }

    /** Whoever demands post-quantum TLS must not get none at all. */
    void requireMetBy(Endpoint endpoint) {
        if (postQuantum != PostQuantum.PREFERRED && !endpoint.usesTls()) {
            throw new SettingsException("post-quantum TLS is demanded (PQTRUST_TLS_POST_QUANTUM), but " + endpoint
                    + " has no TLS; use an https address");
        }
    }

    static Optional<PqTrustException> handshakeFailure(Endpoint endpoint, Throwable failure) {
        return HandshakeFailures.explain(failure)
                .map(reason -> new UnreachableException(
                        "no TLS connection to " + endpoint + ": " + Printable.of(reason)
                                + "; check the PQTRUST_TLS_ settings",
                        failure));
    }
}
