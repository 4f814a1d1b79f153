package io.pqtrust.client.internal.wallet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.client.PrivateFile;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.client.internal.DevSettings;
import io.pqtrust.client.internal.FileModes;
import io.pqtrust.crypto.Sha256;
import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Adds a dev stack's generated password to the user's own. A wallet under it names it by a digest, and a copy is kept in
 * the home, so the wallet outlives the stack.
 */
public final class DevPasswords implements WalletPasswords {
    private static final String PREFIX = "pqdev_";
    private static final int ID_DIGITS = 16;

    private final WalletPasswords own;
    private final Optional<String> offered;
    private final Path directory;
    private final Function<String, WalletFile> files;

    /** @param offered the password of the stack that the client is aimed at, if it is aimed at one */
    public DevPasswords(WalletPasswords own, Optional<String> offered, Path home, Function<String, WalletFile> files) {
        this.own = own;
        this.offered = offered;
        this.directory = home.toAbsolutePath().resolve("dev-passwords");
        this.files = files;
    }

    /** Empty for a password that no stack generated, since a digest would let a person's be guessed cheaply. */
    static String idOf(char[] password) {
        CharBuffer text = CharBuffer.wrap(password);
        return Pattern.matches(PREFIX + "\\p{XDigit}{64}", text)
                ? Sha256.hex(text.toString().getBytes(UTF_8)).substring(0, ID_DIGITS)
                : "";
    }

    @Override
    public Optional<char[]> toUnlock(String wallet) {
        String id = files.apply(wallet).read().getEncryptedKeys().getDevPasswordId();
        if (!id.matches("\\p{XDigit}{" + ID_DIGITS + "}")) {
            return own.toUnlock(wallet);
        }
        return Stream.concat(offered.stream(), kept(id).stream())
                .map(String::toCharArray)
                .filter(password -> idOf(password).equals(id))
                .findFirst()
                .or(() -> own.toUnlock(wallet));
    }

    @Override
    public Optional<char[]> toCreate(String wallet) {
        return own.toCreate(wallet)
                .or(() -> offered.filter(any -> !own.allowsUnencrypted(wallet)).map(this::keep));
    }

    @Override
    public boolean allowsUnencrypted(String wallet) {
        return own.allowsUnencrypted(wallet);
    }

    private Optional<String> kept(String id) {
        try {
            return Optional.of(Files.readString(directory.resolve(id)).strip());
        } catch (IOException inAnotherHome) {
            return Optional.empty();
        }
    }

    /** The copy is on the disk before any wallet that needs it. */
    private char[] keep(String password) {
        String id = idOf(password.toCharArray());
        if (id.isEmpty()) {
            throw new SettingsException(DevSettings.WALLET_PASSWORD + " is not a dev stack's password; unset it");
        }
        Path file = directory.resolve(id);
        try {
            FileModes.createDirectories(directory);
            PrivateFile.replace(file, (password + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw WalletErrors.unwritable(file, e);
        }
        return password.toCharArray();
    }
}
