package io.pqtrust.client.internal;

import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.client.internal.transport.Endpoint;
import io.pqtrust.client.internal.transport.TlsSettings;
import io.pqtrust.pki.file.PasswordSource;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a {@link PqTrustBuilder} was told, checked. */
public record Settings(
        Protocol protocol,
        Map<Service, Endpoint> endpoints,
        Optional<String> token,
        Map<Service, String> ownTokens,
        boolean allowCleartext,
        TlsSettings tls,
        Optional<Path> trust,
        PasswordSource trustPassword,
        String audience,
        Optional<Endpoint> kexPublicUrl,
        Duration callTimeout,
        Duration anchorTimeout,
        Duration maxStatusAge,
        Clock clock,
        TrustListStore trustLists) {

    /** The operator's token for that service: its own, or else the one for all. */
    public Optional<String> token(Service service) {
        return Optional.ofNullable(ownTokens.get(service)).or(() -> token);
    }

    /** For a user's calls to a kex-service that the CA named, by REST. An empty audience leaves this one. */
    public Settings onlyForKexAt(String url, String kexAudience) {
        return new Settings(
                Protocol.REST,
                Map.of(Service.KEX, Endpoint.parse(Service.KEX, Protocol.REST, url)),
                Optional.empty(),
                Map.of(),
                allowCleartext,
                tls,
                trust,
                trustPassword,
                kexAudience.isEmpty() ? audience : kexAudience,
                Optional.empty(),
                callTimeout,
                anchorTimeout,
                maxStatusAge,
                clock,
                trustLists);
    }

    /** The same, waiting no longer than this. */
    public Settings waitingAtMost(Duration call, Duration anchor) {
        return new Settings(
                protocol,
                endpoints,
                token,
                ownTokens,
                allowCleartext,
                tls,
                trust,
                trustPassword,
                audience,
                kexPublicUrl,
                Collections.min(List.of(call, callTimeout)),
                Collections.min(List.of(anchor, anchorTimeout)),
                maxStatusAge,
                clock,
                trustLists);
    }

    /** Leaves out the tokens. */
    @Override
    public String toString() {
        return protocol + " " + endpoints.values();
    }
}
