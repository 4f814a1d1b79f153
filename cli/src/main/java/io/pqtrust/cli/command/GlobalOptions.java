package io.pqtrust.cli.command;

import static picocli.CommandLine.ScopeType.INHERIT;

import io.pqtrust.tls.PostQuantum;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that every command takes. None holds a secret, since other users can see a command line. */
public final class GlobalOptions {
    @Option(names = "--json", scope = INHERIT, description = "Print the result, or the error, as JSON.")
    public boolean json;

    @Option(
            names = "--force",
            scope = INHERIT,
            description = "Let an output replace any file but a wallet, even one that holds a key.")
    public boolean force;

    @Option(
            names = "--ca-url",
            paramLabel = "URL",
            scope = INHERIT,
            description = "ca-service's address (PQTRUST_CA_URL).")
    @Nullable
    String caUrl;

    @Option(
            names = "--kex-url",
            paramLabel = "URL",
            scope = INHERIT,
            description = "kex-service's address (PQTRUST_KEX_URL).")
    @Nullable
    String kexUrl;

    @Option(
            names = "--ledger-url",
            paramLabel = "URL",
            scope = INHERIT,
            description = "ledger-adapter's address (PQTRUST_LEDGER_URL).")
    @Nullable
    String ledgerUrl;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            scope = INHERIT,
            description = "Holds the operator's token (in place of PQTRUST_TOKEN).")
    @Nullable
    Path tokenFile;

    @Option(
            names = "--trust",
            paramLabel = "FILE",
            scope = INHERIT,
            description = "The pinned trust list or root PEM (PQTRUST_TRUST).")
    public @Nullable Path trust;

    @Option(
            names = "--home",
            paramLabel = "DIR",
            scope = INHERIT,
            description = "Where wallets live (PQTRUST_HOME; default ~/.pqtrust).")
    @Nullable
    Path home;

    @Option(
            names = "--env-file",
            paramLabel = "FILE",
            scope = INHERIT,
            description = "A local stack's settings (default HOME/dev/env).")
    @Nullable
    Path envFile;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            scope = INHERIT,
            description = "The limit on each call (default 30) and each wait for the ledger (120).")
    public @Nullable Integer timeout;

    @Option(
            names = "--tls-trust",
            paramLabel = "FILE",
            scope = INHERIT,
            description = "The CAs of https services (PQTRUST_TLS_TRUST).")
    @Nullable
    Path tlsTrust;

    @Option(
            names = "--tls-certificate",
            paramLabel = "FILE",
            scope = INHERIT,
            description = "A client certificate (PQTRUST_TLS_CERTIFICATE).")
    @Nullable
    Path tlsCertificate;

    @Option(names = "--tls-key", paramLabel = "FILE", scope = INHERIT, description = "Its key (PQTRUST_TLS_KEY).")
    @Nullable
    Path tlsKey;

    @Option(
            names = "--tls-post-quantum",
            paramLabel = "LEVEL",
            scope = INHERIT,
            description = "One of: ${COMPLETION-CANDIDATES} (PQTRUST_TLS_POST_QUANTUM).")
    @Nullable
    PostQuantum tlsPostQuantum;

    @Option(
            names = "--allow-cleartext",
            scope = INHERIT,
            description = "Insecure: send tokens without TLS beyond loopback.")
    boolean allowCleartext;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = INHERIT,
            description = "Show this help.")
    public boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    public boolean version;
}
