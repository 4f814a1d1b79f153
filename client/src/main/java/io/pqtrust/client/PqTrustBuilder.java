package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.client.internal.DevSettings;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.TrustListStore;
import io.pqtrust.client.internal.prekeys.VerifiedBatches;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.internal.transport.Endpoint;
import io.pqtrust.client.internal.transport.GrpcTransport;
import io.pqtrust.client.internal.transport.RestTransport;
import io.pqtrust.client.internal.transport.TlsSettings;
import io.pqtrust.client.internal.transport.Transport;
import io.pqtrust.client.internal.trust.EvidenceCache;
import io.pqtrust.client.wallet.DirectoryWalletStore;
import io.pqtrust.client.wallet.WalletStore;
import io.pqtrust.client.wallet.Wallets;
import io.pqtrust.pki.file.PasswordSource;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.tls.PostQuantum;
import io.pqtrust.tls.TlsIdentity;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Sets up a {@link PqTrust}. What a method sets wins over the {@link #environment}, whatever the order of calls. */
public final class PqTrustBuilder {
    private static final Duration LONGEST_WAIT = Duration.ofDays(365);
    private static final String GRPC_NETTY = "io.grpc.netty.shaded.io.grpc.netty.NettyChannelProvider";

    private final Map<String, String> environment = new HashMap<>();
    private final Map<String, String> explicit = new HashMap<>();
    private final Map<Service, String> addresses = new EnumMap<>(Service.class);
    private Protocol protocol = Protocol.REST;
    private @Nullable WalletPasswords passwords;
    private @Nullable WalletStore store;
    private Duration callTimeout = Duration.ofSeconds(30);
    private Duration anchorTimeout = Duration.ofMinutes(2);
    private Duration maxStatusAge = Heartbeats.DEFAULT_MAX_AGE;
    private Clock clock = Clock.systemUTC();

    PqTrustBuilder() {}

    /** Takes settings from {@code PQTRUST_*} variables. An empty value counts as unset. Those that come from a dev stack's env file are left out if any address is not that stack's. */
    public PqTrustBuilder environment(Map<String, String> variables) {
        Arguments.required(variables, "variables");
        environment.putAll(variables);
        return this;
    }

    /** REST by default. gRPC needs {@code io.grpc:grpc-netty-shaded} on the class path. */
    public PqTrustBuilder protocol(Protocol protocol) {
        Arguments.required(protocol, "protocol");
        this.protocol = protocol;
        return this;
    }

    /** A URL for REST; {@code host:port} for gRPC, or {@code https://host:port} for gRPC over TLS. */
    public PqTrustBuilder address(Service service, String address) {
        Arguments.required(service, "service");
        Arguments.required(address, "address");
        addresses.put(service, address);
        return this;
    }

    /** The operator's token for every service that is given none of its own ({@code PQTRUST_TOKEN}). A {@link Session} never sends it. */
    public PqTrustBuilder token(String token) {
        Arguments.required(token, "token");
        return set("PQTRUST_TOKEN", token);
    }

    /** The operator's token for one service ({@code PQTRUST_CA_TOKEN} and so on). No other service is sent it. */
    public PqTrustBuilder token(Service service, String token) {
        Arguments.required(service, "service");
        Arguments.required(token, "token");
        return set(service.tokenVariable(), token);
    }

    /** The trust list or root PEM against which other users are verified ({@code PQTRUST_TRUST}). */
    public PqTrustBuilder trust(Path file) {
        Arguments.required(file, "file");
        return set("PQTRUST_TRUST", file.toString());
    }

    /** The directory that holds {@code wallets} ({@code PQTRUST_HOME}). By default {@code ~/.pqtrust}. */
    public PqTrustBuilder home(Path directory) {
        Arguments.required(directory, "directory");
        return set("PQTRUST_HOME", directory.toString());
    }

    /** Where wallets are kept, in place of the home's {@code wallets}. Replicas of a service must share one store. */
    public PqTrustBuilder walletStore(WalletStore store) {
        Arguments.required(store, "store");
        this.store = store;
        return this;
    }

    /** In place of {@code PQTRUST_WALLET_PASSWORD}. With neither, a new wallet is refused, except on a dev stack. */
    public PqTrustBuilder walletPasswords(WalletPasswords passwords) {
        Arguments.required(passwords, "passwords");
        this.passwords = passwords;
        return this;
    }

    /** The name that kex-service goes by in logins ({@code PQTRUST_KEX_AUDIENCE}). By default {@code kex-service}. */
    public PqTrustBuilder kexAudience(String audience) {
        Arguments.required(audience, "audience");
        return set("PQTRUST_KEX_AUDIENCE", audience);
    }

    /**
     * kex-service's own URL ({@code PQTRUST_KEX_PUBLIC_URL}), for a client that dials a local address: a tunnel on
     * loopback, or a Kubernetes Service. Logins then name this URL in its place. For any other address it is ignored.
     */
    public PqTrustBuilder kexPublicUrl(String url) {
        Arguments.required(url, "url");
        return set("PQTRUST_KEX_PUBLIC_URL", url);
    }

    /** Lets tokens travel without TLS beyond loopback ({@code PQTRUST_ALLOW_CLEARTEXT}), where others can read them. */
    public PqTrustBuilder allowCleartext(boolean allowed) {
        return set("PQTRUST_ALLOW_CLEARTEXT", Boolean.toString(allowed));
    }

    /** The CAs, and perhaps CRLs, that an https service is checked against ({@code PQTRUST_TLS_TRUST}). By default Java's. */
    public PqTrustBuilder tlsTrust(Path file) {
        Arguments.required(file, "file");
        return set("PQTRUST_TLS_TRUST", file.toString());
    }

    /** The client's certificate with its issuers ({@code PQTRUST_TLS_CERTIFICATE}), for a service that asks for one. */
    public PqTrustBuilder tlsCertificate(Path file) {
        Arguments.required(file, "file");
        return set("PQTRUST_TLS_CERTIFICATE", file.toString());
    }

    /** That certificate's key ({@code PQTRUST_TLS_KEY}), unless it is in the same file. */
    public PqTrustBuilder tlsKey(Path file) {
        Arguments.required(file, "file");
        return set("PQTRUST_TLS_KEY", file.toString());
    }

    /** That key's password ({@code PQTRUST_TLS_KEY_PASSWORD}), if it is encrypted. */
    public PqTrustBuilder tlsKeyPassword(char[] password) {
        Arguments.required(password, "password");
        return set("PQTRUST_TLS_KEY_PASSWORD", new String(password));
    }

    /** How much of TLS must be post-quantum ({@code PQTRUST_TLS_POST_QUANTUM}). By default as much as the service can. */
    public PqTrustBuilder tlsPostQuantum(PostQuantum level) {
        Arguments.required(level, "level");
        return set("PQTRUST_TLS_POST_QUANTUM", level.toString());
    }

    /** The deadline of one call, its retries included. By default 30 seconds. */
    public PqTrustBuilder callTimeout(Duration timeout) {
        Arguments.required(timeout, "timeout");
        callTimeout = bounded(timeout);
        return this;
    }

    /** How long to wait for one record to reach the ledger. By default 2 minutes. */
    public PqTrustBuilder anchorTimeout(Duration timeout) {
        Arguments.required(timeout, "timeout");
        anchorTimeout = bounded(timeout);
        return this;
    }

    /** How old a CA's signed status may be before its users are refused. By default 5 minutes. */
    public PqTrustBuilder maxStatusAge(Duration age) {
        Arguments.required(age, "age");
        maxStatusAge = bounded(age);
        return this;
    }

    /** The clock by which certificates, status and tokens are judged. Deadlines do not use it. */
    public PqTrustBuilder clock(Clock clock) {
        Arguments.required(clock, "clock");
        this.clock = clock;
        return this;
    }

    /** Connects to nothing yet. */
    public PqTrust build() {
        Settings settings = settings();
        Optional<SSLContext> tls = settings.network()
                .tls()
                .contextFor(settings.network().endpoints().values());
        return new PqTrust(settings, wallets(), protocol == Protocol.REST ? new RestTransport(tls) : grpc(tls));
    }

    private static Transport grpc(Optional<SSLContext> tls) {
        try {
            Class.forName(GRPC_NETTY, false, PqTrustBuilder.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new SettingsException(
                    "gRPC needs the library io.grpc:grpc-netty-shaded, in the version of grpc-api; add it, or use REST",
                    e);
        }
        return new GrpcTransport(tls);
    }

    /** The wallets alone, for work that needs no service. */
    public Wallets wallets() {
        WalletPasswords source = Optional.ofNullable(passwords)
                .or(() -> get("PQTRUST_WALLET_PASSWORD").map(password -> WalletPasswords.of(password.toCharArray())))
                .orElse(wallet -> Optional.empty());
        WalletStore kept = store == null ? new DirectoryWalletStore(home().resolve("wallets")) : store;
        return new Wallets(kept, home(), source, get(DevSettings.WALLET_PASSWORD));
    }

    /** The directory that the settings so far name as the home. */
    public Path home() {
        return path("PQTRUST_HOME")
                .orElseGet(() -> path("HOME")
                        .orElseGet(() -> Path.of(System.getProperty("user.home")))
                        .resolve(".pqtrust"));
    }

    Settings settings() {
        Map<Service, Endpoint> endpoints = new EnumMap<>(Service.class);
        Map<Service, String> ownTokens = new EnumMap<>(Service.class);
        for (Service service : Service.values()) {
            if (explicit.containsKey(service.tokenVariable()) || !explicit.containsKey("PQTRUST_TOKEN")) {
                tokenIn(service.tokenVariable()).ifPresent(token -> ownTokens.put(service, token));
            }
            Optional.ofNullable(addresses.get(service))
                    .or(() -> get(service.variable(protocol)))
                    .ifPresent(address -> endpoints.put(service, Endpoint.parse(service, protocol, address)));
        }
        // The service's own setting of this name is a list.
        Optional<Endpoint> kexPublicUrl = get("PQTRUST_KEX_PUBLIC_URL")
                .map(urls ->
                        Endpoint.parse(Service.KEX, Protocol.REST, urls.split(",", 2)[0], "PQTRUST_KEX_PUBLIC_URL"));
        return new Settings(
                new Settings.Network(protocol, endpoints, tls(), flag("PQTRUST_ALLOW_CLEARTEXT")),
                new Settings.OperatorTokens(tokenIn("PQTRUST_TOKEN"), ownTokens),
                new Settings.Trust(
                        path("PQTRUST_TRUST"),
                        trustPassword(),
                        new TrustListStore(home()),
                        maxStatusAge,
                        new EvidenceCache(),
                        new VerifiedBatches()),
                new Settings.Login(get("PQTRUST_KEX_AUDIENCE").orElse("kex-service"), kexPublicUrl),
                new Settings.Timeouts(callTimeout, anchorTimeout),
                clock);
    }

    private Optional<String> tokenIn(String variable) {
        Optional<String> token = get(variable).map(String::strip);
        if (token.isPresent() && !Connection.isValidHeaderValue(token.get())) {
            throw new SettingsException("the token (" + variable + ") must be one word of printable ASCII");
        }
        return token;
    }

    /** For pinned roots that are in a PKCS#12 file. */
    private PasswordSource trustPassword() {
        Optional<String> password = get("PQTRUST_KEY_PASSWORD");
        return () -> password.map(String::toCharArray);
    }

    private TlsSettings tls() {
        Optional<Path> certificate = path("PQTRUST_TLS_CERTIFICATE");
        Optional<Path> key = path("PQTRUST_TLS_KEY");
        if (key.isPresent() && certificate.isEmpty()) {
            throw new SettingsException("a TLS key (PQTRUST_TLS_KEY) needs its certificate (PQTRUST_TLS_CERTIFICATE)");
        }
        Optional<String> password = get("PQTRUST_TLS_KEY_PASSWORD");
        return new TlsSettings(
                path("PQTRUST_TLS_TRUST"),
                certificate.map(
                        file -> new TlsIdentity(file, key.orElse(file), () -> password.map(String::toCharArray))),
                PostQuantum.parse(get("PQTRUST_TLS_POST_QUANTUM").orElse("preferred"))
                        .orElseThrow(() -> new SettingsException(
                                "PQTRUST_TLS_POST_QUANTUM must be one of " + List.of(PostQuantum.values()))));
    }

    private PqTrustBuilder set(String variable, String value) {
        explicit.put(variable, value);
        return this;
    }

    private Optional<String> get(String variable) {
        return Optional.ofNullable(explicit.getOrDefault(
                        variable, DevSettings.applicable(environment, addresses).get(variable)))
                .filter(value -> !value.isEmpty());
    }

    private Optional<Path> path(String variable) {
        try {
            return get(variable).map(Path::of);
        } catch (InvalidPathException e) {
            throw new SettingsException(variable + " is not a path: " + e.getReason(), e);
        }
    }

    private boolean flag(String variable) {
        return switch (get(variable).orElse("false").toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw new SettingsException(variable + " must be true or false");
        };
    }

    private static Duration bounded(Duration duration) {
        if (duration.isNegative() || duration.isZero() || duration.compareTo(LONGEST_WAIT) > 0) {
            throw Arguments.invalid("a time limit must be more than zero, and at most a year");
        }
        return duration;
    }
}
