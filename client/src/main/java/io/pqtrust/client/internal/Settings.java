package io.pqtrust.client.internal;

import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.client.internal.prekeys.VerifiedBatches;
import io.pqtrust.client.internal.transport.Endpoint;
import io.pqtrust.client.internal.transport.TlsSettings;
import io.pqtrust.client.internal.trust.EvidenceCache;
import io.pqtrust.pki.file.PasswordSource;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The checked settings of a {@link PqTrustBuilder}. */
public record Settings(
        Network network, OperatorTokens tokens, Trust trust, Login login, Timeouts timeouts, Clock clock) {

    /** Where the services are, and how they are reached. */
    public record Network(
            Protocol protocol, Map<Service, Endpoint> endpoints, TlsSettings tls, boolean allowCleartext) {}

    /** The operator's token for all services, and those for single ones. */
    public record OperatorTokens(Optional<String> shared, Map<Service, String> byService) {
        /** The service's own token, or else the shared one. */
        public Optional<String> of(Service service) {
            return Optional.ofNullable(byService.get(service)).or(() -> shared);
        }

        /** Leaves out the tokens. */
        @Override
        public String toString() {
            return "the operator's tokens";
        }
    }

    /** What other users are verified against: the pinned file, and what has been verified since. */
    public record Trust(
            Optional<Path> file,
            PasswordSource password,
            TrustListStore newerLists,
            Duration maxStatusAge,
            EvidenceCache evidence,
            VerifiedBatches batches) {}

    /** How a login names kex-service. */
    public record Login(String audience, Optional<Endpoint> publicUrl) {}

    /** The limits on one call, its retries included, and on one wait for the ledger. */
    public record Timeouts(Duration call, Duration anchor) {}

    /** For a user's REST calls to a kex-service that the CA named. An empty audience keeps the configured one. */
    public Settings onlyForKexAt(String url, String audience) {
        var kex = Map.of(Service.KEX, Endpoint.parse(Service.KEX, Protocol.REST, url));
        return new Settings(
                new Network(Protocol.REST, kex, network.tls(), network.allowCleartext()),
                new OperatorTokens(Optional.empty(), Map.of()),
                trust,
                new Login(audience.isEmpty() ? login.audience() : audience, Optional.empty()),
                timeouts,
                clock);
    }

    /** These settings, with timeouts no longer than the given ones. */
    public Settings waitingAtMost(Duration call, Duration anchor) {
        var shorter = new Timeouts(
                Collections.min(List.of(call, timeouts.call())), Collections.min(List.of(anchor, timeouts.anchor())));
        return new Settings(network, tokens, trust, login, shorter, clock);
    }

    @Override
    public String toString() {
        return network.protocol() + " " + network.endpoints().values();
    }
}
