package io.pqtrust.lab.rotation;

import com.google.protobuf.ByteString;
import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.Subject;
import io.pqtrust.lab.tdue.Ciphertext;
import io.pqtrust.lab.tdue.KeyPair;
import io.pqtrust.lab.tdue.Parameters;
import io.pqtrust.lab.tdue.Tdue;
import io.pqtrust.lab.tdue.Token;
import io.pqtrust.pki.vault.VaultId;
import java.util.UUID;

/** One parameter set of TDUE. */
record TdueScheme(Parameters set, Tdue tdue, VaultId id) implements Scheme<KeyPair, Ciphertext, Token> {
    TdueScheme(Parameters set) {
        this(set, Tdue.insecure(set), VaultId.random(UUID.randomUUID()));
    }

    @Override
    public Subject subject() {
        return new Subject(set.label(), "tdue", 0, Maturity.INSECURE, "");
    }

    @Override
    public Updater updater() {
        return Updater.TDUE;
    }

    @Override
    public int messageBytes() {
        return set.messageBytes();
    }

    @Override
    public KeyPair generate() {
        return tdue.generate();
    }

    @Override
    public Ciphertext encrypt(KeyPair key, ByteString message) {
        return tdue.encrypt(key, message);
    }

    @Override
    public Token token(Ciphertext ciphertext, KeyPair key, KeyPair next) {
        return tdue.token(ciphertext, key, next);
    }

    @Override
    public Ciphertext update(Ciphertext ciphertext, Token token) {
        return token.update(ciphertext);
    }

    @Override
    public ByteString decrypt(KeyPair key, Ciphertext ciphertext) {
        return tdue.decrypt(key, ciphertext);
    }

    @Override
    public ByteString ciphertextBytes(Ciphertext ciphertext) {
        return ciphertext.encoded();
    }

    @Override
    public ByteString tokenBytes(Token token) {
        return token.encoded();
    }

    @Override
    public Ciphertext successor(Ciphertext ciphertext, ByteString stored) {
        return Ciphertext.parse(stored);
    }
}
