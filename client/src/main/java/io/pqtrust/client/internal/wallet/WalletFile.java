package io.pqtrust.client.internal.wallet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemException;
import io.pqtrust.client.PrivateFile;
import io.pqtrust.client.WalletException;
import io.pqtrust.client.WalletException.Reason;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.client.internal.FileFailures;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.v1.EncryptedKeys;
import io.pqtrust.client.wallet.v1.PrivateKeys;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.file.PkiFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One wallet on the disk. Writers hold its {@link WalletLock}. */
public record WalletFile(String name, Path path) {
    static final int VERSION = 1;

    /** Also true if it cannot be told, so that a wallet which cannot be seen is never replaced. */
    public boolean exists() {
        return !Files.notExists(path, LinkOption.NOFOLLOW_LINKS);
    }

    public StoredWallet read() {
        var stored = StoredWallet.newBuilder();
        try {
            Json.merge(Files.readAllBytes(path), stored, Json.Unknown.SKIP);
        } catch (NoSuchFileException e) {
            throw new WalletException(
                    Reason.NOT_FOUND,
                    "there is no wallet named %s in %s; enroll first, or check PQTRUST_HOME"
                            .formatted(name, directory()));
        } catch (IOException e) {
            throw new WalletException(Reason.UNREADABLE, "cannot read " + path + ": " + FileFailures.reason(e), e);
        } catch (ProblemException e) {
            throw damaged("it is not a wallet's JSON", e);
        }
        WalletErrors.requireKnown(path, stored.getVersion(), VERSION);
        if (stored.getVersion() != VERSION || stored.getKeysCase() == StoredWallet.KeysCase.KEYS_NOT_SET) {
            throw damaged("its version or its keys are missing", null);
        }
        return stored.build();
    }

    public void write(StoredWallet stored) {
        try {
            // Replacing a link would leave the keys behind it as they were.
            PrivateFile.replace(Files.exists(path) ? path.toRealPath() : path, Json.print(stored));
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    public void delete() {
        try {
            Files.delete(path);
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** Asks for a new wallet's password once, and refuses if there is none and there has to be. */
    public WalletPasswords resolvePassword(WalletPasswords passwords) {
        Optional<char[]> password = passwords.toCreate(name);
        if (password.isEmpty() && !passwords.allowsUnencrypted(name)) {
            throw new WalletException(
                    Reason.PASSWORD_NEEDED,
                    "the wallet " + name + " needs a password; set PQTRUST_WALLET_PASSWORD, or choose"
                            + " WalletPasswords.none() to store its keys in the clear");
        }
        return password.map(WalletPasswords::of).orElseGet(WalletPasswords::none);
    }

    /** The content of a new wallet with these keys. */
    public StoredWallet.Builder withKeys(List<PrivateKey> keys, WalletPasswords passwords) {
        var plain = PrivateKeys.newBuilder();
        keys.forEach(key -> plain.addKeys(ByteString.copyFrom(key.encoded().reveal())));
        var stored = StoredWallet.newBuilder().setVersion(VERSION);
        return resolvePassword(passwords)
                .toCreate(name)
                .map(password -> stored.setEncryptedKeys(
                        WalletCipher.encrypt(Secret.of(plain.build().toByteArray()), password).toBuilder()
                                .setDevPasswordId(DevPasswords.idOf(password))))
                .orElseGet(() -> stored.setPlainKeys(plain));
    }

    public List<PrivateKey> keys(StoredWallet stored, WalletPasswords passwords) {
        PrivateKeys keys =
                stored.hasEncryptedKeys() ? decrypt(stored.getEncryptedKeys(), passwords) : stored.getPlainKeys();
        return decoding(() -> keys.getKeysList().stream()
                .map(key -> PrivateKey.decode(Secret.of(key.toByteArray())))
                .toList());
    }

    public CertificateChain credential(String pem) {
        return decoding(
                () -> new CertificateChain(PkiFile.of(pem.getBytes(UTF_8)).certificates()));
    }

    public <T> T decoding(Supplier<T> part) {
        try {
            return part.get();
        } catch (ProblemException | CryptoException e) {
            throw damaged(String.valueOf(e.getMessage()), e);
        }
    }

    private PrivateKeys decrypt(EncryptedKeys sealed, WalletPasswords passwords) {
        if (!WalletCipher.isWellFormed(sealed)) {
            throw damaged("its encryption parameters are out of range", null);
        }
        char[] password = passwords
                .toUnlock(name)
                .orElseThrow(() -> new WalletException(
                        Reason.PASSWORD_NEEDED,
                        "the wallet " + name + " is encrypted"
                                + (sealed.getDevPasswordId().isEmpty()
                                        ? "; set PQTRUST_WALLET_PASSWORD"
                                        : " under a dev stack's password; copy dev-passwords/"
                                                + sealed.getDevPasswordId() + " from the home where it was enrolled")));
        Secret keys = WalletCipher.decrypt(sealed, password)
                .orElseThrow(() -> new WalletException(
                        Reason.WRONG_PASSWORD, "wrong password for the wallet " + name + ", or its file was altered"));
        try {
            return PrivateKeys.parseFrom(keys.reveal());
        } catch (InvalidProtocolBufferException e) {
            throw damaged("its keys are not well-formed", e);
        }
    }

    Path directory() {
        return requireNonNull(path.getParent());
    }

    public void requireAbsent() {
        if (exists()) {
            throw alreadyExists();
        }
    }

    public WalletException alreadyExists() {
        return new WalletException(
                Reason.EXISTS, "the wallet %s exists; choose another name, or move %s away".formatted(name, path));
    }

    public WalletException unfinished() {
        return new WalletException(
                Reason.UNFINISHED,
                "the enrolment of " + name + " was interrupted; enroll again in the same way to finish it");
    }

    public WalletException damaged(String how, @Nullable Throwable cause) {
        return new WalletException(
                Reason.UNREADABLE, path + " is damaged (" + how + "); restore it from a backup", cause);
    }

    WalletException unwritable(IOException cause) {
        return new WalletException(
                Reason.UNWRITABLE, "cannot write " + path + ": " + FileFailures.reason(cause), cause);
    }
}
