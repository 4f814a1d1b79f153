package io.pqtrust.lab.rotation;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Secret;
import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.Subject;
import io.pqtrust.pki.vault.NestedCipher;
import io.pqtrust.pki.vault.VaultId;

/** The vault's nested AES-256-GCM. */
record VaultScheme(String size, int messageBytes, VaultId id)
        implements Scheme<Secret, VaultScheme.Layered, ByteString> {
    /** A ciphertext, and what its readers must know of it. */
    record Layered(long epoch, ByteString bytes, ByteString coreHash) {}

    @Override
    public Subject subject() {
        return new Subject("Vault " + size, "nested-aes-gcm", 0, Maturity.EXPERIMENTAL, "");
    }

    @Override
    public Updater updater() {
        return Updater.VAULT;
    }

    @Override
    public Secret generate() {
        return Secret.random();
    }

    @Override
    public Layered encrypt(Secret key, ByteString message) {
        NestedCipher.Core core = cipher().encrypt(0, message);
        return new Layered(0, core.ciphertextUnder(key), core.hash());
    }

    @Override
    public ByteString token(Layered ciphertext, Secret key, Secret next) {
        return cipher().token(ciphertext.epoch(), ciphertext.bytes(), key, next);
    }

    @Override
    public Layered update(Layered ciphertext, ByteString token) {
        return successor(ciphertext, cipher().update(ciphertext.epoch(), ciphertext.bytes(), token));
    }

    @Override
    public ByteString decrypt(Secret key, Layered ciphertext) {
        return cipher().decrypt(ciphertext.epoch(), ciphertext.bytes(), key, ciphertext.coreHash());
    }

    @Override
    public ByteString ciphertextBytes(Layered ciphertext) {
        return ciphertext.bytes();
    }

    @Override
    public ByteString tokenBytes(ByteString token) {
        return token;
    }

    @Override
    public Layered successor(Layered ciphertext, ByteString stored) {
        return new Layered(ciphertext.epoch() + 1, stored, ciphertext.coreHash());
    }

    private NestedCipher cipher() {
        return new NestedCipher(FabricNetwork.CHANNEL, id);
    }
}
