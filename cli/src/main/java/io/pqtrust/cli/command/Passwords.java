package io.pqtrust.cli.command;

import io.pqtrust.client.WalletPasswords;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Takes passwords from the environment, else from the keyboard. */
public final class Passwords implements WalletPasswords {
    private static final String WALLET = "PQTRUST_WALLET_PASSWORD";
    private static final String NEW_WALLET = "PQTRUST_NEW_WALLET_PASSWORD";
    private static final String HOSTED = "PQTRUST_HOSTED_PASSWORD";
    static final String KEY = "PQTRUST_KEY_PASSWORD";

    private final Map<String, String> environment;
    private final Prompt prompt;
    private final BooleanSupplier onDevStack;

    /** A PKCS#12 file may be read for its certificates and again for its key. */
    private final Map<Path, Optional<char[]>> typedFor = new HashMap<>();

    private boolean unencrypted;
    private boolean unlocked;

    /** @param onDevStack whether a dev stack supplies the password of a new wallet that is given none */
    public Passwords(Map<String, String> environment, Prompt prompt, BooleanSupplier onDevStack) {
        this.environment = environment;
        this.prompt = prompt;
        this.onDevStack = onDevStack;
    }

    /** Has wallets written in the clear. */
    void allowUnencrypted() {
        unencrypted = true;
    }

    @Override
    public boolean allowsUnencrypted(String wallet) {
        return unencrypted;
    }

    @Override
    public Optional<char[]> toUnlock(String wallet) {
        unlocked = true;
        return variable(WALLET).or(() -> prompt.password("Password of the wallet " + wallet + ": "));
    }

    @Override
    public Optional<char[]> toCreate(String wallet) {
        if (unencrypted || (variable(WALLET).isEmpty() && onDevStack.getAsBoolean())) {
            return Optional.empty();
        }
        return Optional.of(variable(WALLET)
                .or(() -> choose("Password for the new wallet " + wallet + ": "))
                .orElseThrow(() -> needed("a new wallet needs a password; set " + WALLET)));
    }

    /** The usual variable gives the new password only if it has not just given the old one. */
    public WalletPasswords toChange() {
        return unencrypted
                ? WalletPasswords.none()
                : wallet -> Optional.of(variable(NEW_WALLET)
                        .or(() -> variable(WALLET).filter(_ -> !unlocked))
                        .or(() -> choose("New password for the wallet " + wallet + ": "))
                        .orElseThrow(() -> needed("the wallet needs its new password; set " + NEW_WALLET)));
    }

    private static Failure needed(String message) {
        return new Failure(
                Exit.USAGE,
                "wallet-password-needed",
                message + ", type one at a terminal, or give --no-password to store the keys in the clear");
    }

    /** The same variables as on export, so that what was exported can be read back. */
    Optional<char[]> toRead(Path file) {
        return variable(KEY)
                .or(() -> variable(WALLET))
                .or(() -> typedFor.computeIfAbsent(file, _ -> prompt.password("Password of " + file + ": "))
                        .map(char[]::clone));
    }

    /** Never the wallet's password, since this one is sent to the CA. */
    public char[] toKeepKeys() {
        return variable(KEY)
                .or(() -> choose("Password under which the CA keeps the keys: "))
                .orElseThrow(Passwords::noCustodyPassword);
    }

    public char[] toRecoverKeys() {
        return variable(KEY)
                .or(() -> prompt.password("Password under which the CA keeps the keys: "))
                .orElseThrow(Passwords::noCustodyPassword);
    }

    private static Failure noCustodyPassword() {
        return Failure.usage("custody needs a password; set " + KEY);
    }

    public char[] toExportKey() {
        return variable(KEY)
                .or(() -> variable(WALLET))
                .or(() -> choose("Password for the exported key: "))
                .orElseThrow(() -> Failure.usage(
                        "an exported key needs a password; set " + KEY + ", or give --no-password to do without"));
    }

    /** The password under which kex-service hosts a user's keys. A new one is typed twice. */
    public char[] forHostedKeys(boolean isNew) {
        String question = "Password of the hosted keys: ";
        return variable(HOSTED)
                .or(() -> isNew ? choose(question) : prompt.password(question))
                .orElseThrow(() -> Failure.usage("hosted keys need their password; set " + HOSTED));
    }

    private Optional<char[]> choose(String question) {
        Optional<char[]> chosen = prompt.password(question).filter(password -> password.length > 0);
        if (chosen.isPresent()
                && !Arrays.equals(
                        chosen.get(), prompt.password("The same again: ").orElse(null))) {
            throw Failure.usage("the two passwords differ; nothing was written");
        }
        return chosen;
    }

    private Optional<char[]> variable(String name) {
        return Optional.ofNullable(environment.get(name))
                .filter(value -> !value.isEmpty())
                .map(String::toCharArray);
    }
}
