package io.pqtrust.client;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** What a {@link PqTrustBuilder} was told, checked. */
record Settings(
        Protocol protocol,
        Map<Service, Endpoint> endpoints,
        Optional<String> token,
        boolean allowCleartext,
        TlsSettings tls,
        Optional<Path> trust,
        String audience,
        Duration callTimeout,
        Duration anchorTimeout,
        Duration maxStatusAge,
        Clock clock) {

    /** Leaves out the token. */
    @Override
    public String toString() {
        return protocol + " " + endpoints.values();
    }
}
