package io.pqtrust.client.wallet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.api.Arguments;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.client.internal.wallet.DevPasswords;
import io.pqtrust.client.internal.wallet.WalletFile;
import io.pqtrust.client.internal.wallet.WalletLock;
import io.pqtrust.client.internal.wallet.WalletMove;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.pki.x509.Name;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Optional;
import java.util.regex.Pattern;

/** The wallets in a {@link WalletStore}, by default {@code HOME/wallets}. {@link PqTrust#enroll} creates them. */
public final class Wallets {
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}._@+' -]*");
    private static final int MAX_NAME_BYTES = 128;

    private final WalletStore store;
    private final WalletPasswords passwords;

    /** Only the SDK calls this. */
    public Wallets(WalletStore store, Path home, WalletPasswords passwords, Optional<String> devPassword) {
        Arguments.required(store, "store");
        Arguments.required(home, "home");
        Arguments.required(passwords, "passwords");
        Arguments.required(devPassword, "devPassword");
        this.store = store;
        this.passwords = new DevPasswords(passwords, devPassword, home, this::file);
    }

    /** Fails with a {@link SettingsException} if the store is not a directory. */
    public Path directory() {
        if (store instanceof DirectoryWalletStore files) {
            return files.directory();
        }
        throw new SettingsException("the wallets have no directory, since they are in " + store);
    }

    /** A wallet's name for a person's, such as {@code zoë-müller} for Zoë Müller. */
    public static String nameFor(String person) {
        Arguments.required(person, "person");
        return Name.folded(person).replaceAll("[^\\p{L}\\p{M}\\p{N}._@+]+", "-").replaceAll("^[^\\p{L}\\p{N}]+|-$", "");
    }

    /** False also for text that cannot be a wallet's name. */
    public boolean contains(String name) {
        Arguments.required(name, "name");
        return locate(name).filter(WalletFile::exists).isPresent();
    }

    /** Reads a wallet's certificates, for which no password is needed. */
    public Wallet read(String name) {
        Arguments.required(name, "name");
        WalletFile file = file(name);
        return Wallet.of(file, file.read());
    }

    /** Reads a wallet with its private keys, asking for the password if it is encrypted. */
    public UnlockedWallet unlock(String name) {
        Arguments.required(name, "name");
        WalletFile file = file(name);
        StoredWallet stored = file.read();
        return new UnlockedWallet(Wallet.of(file, stored), file.keys(stored, passwords));
    }

    /**
     * Stores all of a wallet's keys, the earlier ones too, under the password that {@code next} gives for a new wallet, in
     * one step. Its other entries are under those keys, and need no change.
     */
    public void changePassword(String name, WalletPasswords next) {
        Arguments.required(name, "name");
        Arguments.required(next, "next");
        WalletFile file = file(name);
        // A wallet that does not exist should leave no lock behind.
        file.read();
        WalletLock.withLock(file, () -> {
            StoredWallet stored = file.read();
            StoredWallet holding =
                    file.withKeys(file.keys(stored, passwords), next).build();
            file.replace(
                    stored, stored.toBuilder().clearKeys().mergeFrom(holding).build());
            return file;
        });
    }

    /**
     * Moves a wallet, with its prekeys and every key that it keeps, into another store. Stop whatever uses it first. This
     * needs no password, but only a directory takes a wallet that has none. After a failure, or once the wallet has
     * moved, the call can be repeated. Another wallet of that name in the target is never replaced.
     */
    public void moveTo(String name, WalletStore target) {
        Arguments.required(name, "name");
        Arguments.required(target, "target");
        WalletFile file = file(name);
        new WalletMove(file, new WalletFile(file.name(), target)).run();
    }

    /** Only the SDK calls this. */
    public WalletPasswords passwords() {
        return passwords;
    }

    /** Only the SDK calls this. */
    public WalletFile file(String name) {
        Arguments.required(name, "name");
        return locate(name)
                .orElseThrow(() -> Arguments.invalid(
                        ("\"%s\" cannot name a wallet; start with a letter or a digit, go on with those, spaces"
                                        + " and . _ @ + ' -, and keep to %d bytes")
                                .formatted(name, MAX_NAME_BYTES)));
    }

    private Optional<WalletFile> locate(String spelling) {
        String name = Normalizer.normalize(spelling, Normalizer.Form.NFC);
        if (!NAME.matcher(name).matches() || name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            return Optional.empty();
        }
        try {
            var file = new WalletFile(name, store);
            file.location();
            return Optional.of(file);
        } catch (InvalidPathException unspellableInThisLocale) {
            return Optional.empty();
        }
    }
}
