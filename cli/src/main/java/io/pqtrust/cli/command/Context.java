package io.pqtrust.cli.command;

import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.Service;
import io.pqtrust.client.internal.DevSettings;
import io.pqtrust.client.wallet.Wallets;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.trust.TrustListFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a command works with. Each setting comes from its flag, else the environment, else the local stack's file; see {@link Environment}. */
public final class Context implements AutoCloseable {
    private final GlobalOptions options;
    private final Map<String, String> environment;
    private final Passwords passwords;
    private final Output output;
    private final Set<Path> outputs = new HashSet<>();
    private @Nullable String codeAddress;
    private @Nullable Environment variables;
    private @Nullable PqTrust client;

    public Context(GlobalOptions options, Map<String, String> environment, Prompt prompt, Output output) {
        this.options = options;
        this.environment = environment;
        this.passwords = new Passwords(
                environment, prompt, () -> setting(DevSettings.WALLET_PASSWORD).isPresent());
        this.output = output;
    }

    public GlobalOptions options() {
        return options;
    }

    public Output output() {
        return output;
    }

    /** Prints the command's result, as JSON or as these lines, and returns success. */
    public Exit result(Object value, String... lines) {
        return output.result(value, lines);
    }

    public Exit result(Object value, Iterable<String> lines) {
        return output.result(value, lines);
    }

    public void note(String line) {
        output.note(line);
    }

    public void warn(String warning) {
        output.warn(warning);
    }

    /** The real paths of the files that the command will write. */
    Set<Path> outputs() {
        return outputs;
    }

    public Passwords passwords() {
        return passwords;
    }

    public Wallets wallets() {
        return local(variables().values()).wallets();
    }

    /** Where {@code pqtrust dev} keeps its state unless told otherwise. */
    public Path devDirectory() {
        return local(environment).home().resolve("dev");
    }

    public PqTrust client() {
        if (client == null) {
            client = settings().build();
        }
        return client;
    }

    /**
     * The client for a code's bearer, who need not have been told the CA's address. A dev stack's address gives way to
     * that of a code from another CA.
     */
    public PqTrust clientFor(String code) {
        CodeText parsed = CodeText.parse(code);
        boolean undecided = setting("PQTRUST_CA_URL").isEmpty()
                || (variables().isStacks("PQTRUST_CA_URL") && !isUnderStacksRoot(parsed));
        if (options.caUrl == null && undecided) {
            codeAddress = parsed.caAddress();
            variables = null;
        }
        return client();
    }

    /** A stack that has moved to other ports still honours the codes that it made before. */
    private boolean isUnderStacksRoot(CodeText code) {
        return setting("PQTRUST_TRUST")
                .filter(_ -> variables().isStacks("PQTRUST_TRUST"))
                .map(Path::of)
                .filter(Files::exists)
                .stream()
                .flatMap(file -> InputFile.read(file, passwords, TrustListFile::trustIn).roots().stream())
                .anyMatch(root -> code.names(root.certificate()));
    }

    public PqTrustBuilder settings() {
        // A configuration that does nothing leaves no handler, so Bouncy Castle's TLS log stays off the terminal.
        System.setProperty("java.util.logging.config.class", Object.class.getName());
        PqTrustBuilder settings = local(variables().values());
        addresses().forEach(settings::address);
        Optional.ofNullable(options.trust).ifPresent(settings::trust);
        Optional.ofNullable(options.tlsTrust).ifPresent(settings::tlsTrust);
        Optional.ofNullable(options.tlsCertificate).ifPresent(settings::tlsCertificate);
        Optional.ofNullable(options.tlsKey).ifPresent(settings::tlsKey);
        Optional.ofNullable(options.tlsPostQuantum).ifPresent(settings::tlsPostQuantum);
        Optional.ofNullable(options.tokenFile).ifPresent(file -> settings.token(InputFile.text(file)));
        Optional.ofNullable(options.timeout)
                .map(Duration::ofSeconds)
                .ifPresent(limit -> settings.callTimeout(limit).anchorTimeout(limit));
        return options.allowCleartext ? settings.allowCleartext(true) : settings;
    }

    /** The pinned trust, for a command that needs no other setting. */
    public Optional<Path> trustFile() {
        return Optional.ofNullable(options.trust)
                .or(() -> setting("PQTRUST_TRUST").map(Path::of));
    }

    /** A setting that only the command has. */
    public Optional<String> setting(String name) {
        return variables().get(name);
    }

    /** Says why a setting that the user may have counted on was missing. */
    public Failure withSettingsNote(Failure failure) {
        return variables != null
                        && variables.setAside().stream().anyMatch(String.valueOf(failure.getMessage())::contains)
                ? failure.noting(
                        "the dev stack's settings were left out, since this command is aimed at another service")
                : failure;
    }

    private Environment variables() {
        if (variables == null) {
            variables = Environment.of(environment, stackSettings(), options.envFile != null, addresses());
        }
        return variables;
    }

    private Map<Service, String> addresses() {
        Map<Service, String> addresses = new EnumMap<>(Service.class);
        Optional.ofNullable(options.caUrl == null ? codeAddress : options.caUrl)
                .ifPresent(url -> addresses.put(Service.CA, url));
        Optional.ofNullable(options.kexUrl).ifPresent(url -> addresses.put(Service.KEX, url));
        Optional.ofNullable(options.ledgerUrl).ifPresent(url -> addresses.put(Service.LEDGER, url));
        return addresses;
    }

    private PqTrustBuilder local(Map<String, String> values) {
        PqTrustBuilder settings = PqTrust.builder().environment(values).walletPasswords(passwords);
        return options.home == null ? settings : settings.home(options.home);
    }

    private Map<String, String> stackSettings() {
        if (options.envFile != null) {
            return EnvFile.read(options.envFile);
        }
        Path usual = devDirectory().resolve("env");
        return Files.exists(usual) ? EnvFile.read(usual) : Map.of();
    }

    @Override
    public void close() {
        if (client != null) {
            client.close();
        }
    }
}
