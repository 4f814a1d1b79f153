package io.pqtrust.client.internal.wallet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemException;
import io.pqtrust.client.WalletException;
import io.pqtrust.client.WalletException.Reason;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.DirectoryWalletStore;
import io.pqtrust.client.wallet.WalletStore;
import io.pqtrust.client.wallet.v1.EncryptedKeys;
import io.pqtrust.client.wallet.v1.PrivateKeys;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.file.PkiFile;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A wallet's certificates and keys, in its store. Writers hold its {@link WalletLock}. */
public record WalletFile(String name, WalletStore store) {
    static final int VERSION = 1;

    private static final String ID = "";

    public WalletEntries entries(WalletStore.Kind kind) {
        return new WalletEntries(store, name, kind);
    }

    /** For a message. */
    public String location() {
        return entry().locationOf(ID);
    }

    public boolean exists() {
        return entry().read(ID).isPresent();
    }

    public StoredWallet read() {
        return parse(bytes());
    }

    byte[] bytes() {
        return entry().read(ID)
                .orElseThrow(() -> new WalletException(
                        Reason.NOT_FOUND,
                        "there is no wallet named %s in %s; enroll first%s"
                                .formatted(name, store, isInDirectory() ? ", or check PQTRUST_HOME" : "")));
    }

    private StoredWallet parse(byte[] content) {
        var stored = StoredWallet.newBuilder();
        try {
            Json.merge(content, stored, Json.Unknown.SKIP);
        } catch (ProblemException e) {
            throw damaged("it is not a wallet's JSON", e);
        }
        entry().requireKnown(ID, stored.getVersion(), VERSION);
        if (stored.getVersion() != VERSION || stored.getKeysCase() == StoredWallet.KeysCase.KEYS_NOT_SET) {
            throw damaged("its version or its keys are missing", null);
        }
        return stored.build();
    }

    public void create(StoredWallet stored) {
        requireStorable(stored);
        create(Json.print(stored));
    }

    void create(byte[] content) {
        if (!entry().create(ID, content)) {
            throw alreadyExists();
        }
    }

    /** Refuses if the wallet has changed since it was read, as it can once the caller's lock has lapsed. */
    public void replace(StoredWallet before, StoredWallet after) {
        requireStorable(after);
        byte[] current = bytes();
        if (!parse(current).equals(before) || !entry().replace(ID, current, Json.print(after))) {
            throw busy();
        }
    }

    public void delete() {
        entry().delete(ID);
    }

    /** A file's permissions can protect keys in the clear. A database's dumps, logs and standbys have no such limit. */
    void requireStorable(StoredWallet stored) {
        if (!stored.hasEncryptedKeys() && !isInDirectory()) {
            throw needsEncryption();
        }
    }

    /** Asks for a new wallet's password once, and refuses if there is none and there has to be. */
    public WalletPasswords resolvePassword(WalletPasswords passwords) {
        Optional<char[]> password = passwords.toCreate(name);
        if (password.isEmpty() && !isInDirectory()) {
            throw needsEncryption();
        }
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

    private WalletEntries entry() {
        return entries(WalletStore.Kind.WALLET);
    }

    private boolean isInDirectory() {
        return store instanceof DirectoryWalletStore;
    }

    public void requireAbsent() {
        if (exists()) {
            throw alreadyExists();
        }
    }

    public WalletException alreadyExists() {
        return new WalletException(
                Reason.EXISTS,
                "the wallet %s exists; choose another name, or move %s away".formatted(name, location()));
    }

    public WalletException unfinished() {
        return new WalletException(
                Reason.UNFINISHED,
                "the enrolment of " + name + " was interrupted; enroll again in the same way to finish it");
    }

    public WalletException damaged(String how, @Nullable Throwable cause) {
        return new WalletException(
                Reason.UNREADABLE, location() + " is damaged (" + how + "); restore it from a backup", cause);
    }

    WalletException busy() {
        return new WalletException(
                Reason.BUSY,
                "another enrolment, renewal, move or change of password of " + name + " is running; wait for it");
    }

    private WalletException needsEncryption() {
        return new WalletException(
                Reason.PASSWORD_NEEDED,
                "the wallet " + name + " needs a password, since keys are never stored in the clear in " + store
                        + "; set PQTRUST_WALLET_PASSWORD for a new wallet, or give an existing one a password first");
    }
}
