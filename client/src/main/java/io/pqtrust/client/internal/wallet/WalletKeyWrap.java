package io.pqtrust.client.internal.wallet;

import com.google.protobuf.ByteString;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.envelope.KemKeyWrap;
import java.util.Optional;

/** Encrypts a secret under a key derived from a wallet's KEM key, which puts it behind the wallet's password. */
public record WalletKeyWrap(UnlockedWallet user) {
    public ByteString wrap(CertificateChain kem, Transcript purpose, Secret secret) {
        return new KemKeyWrap(user.keyOf(kem), purpose).wrap(secret);
    }

    /** Empty if it was altered, or wrapped with another key or for another purpose. */
    public Optional<Secret> unwrap(CertificateChain kem, Transcript purpose, ByteString wrapped) {
        return new KemKeyWrap(user.keyOf(kem), purpose).unwrap(wrapped);
    }

    /** The same with any KEM key that the wallet has had. */
    public Optional<Secret> unwrap(Transcript purpose, ByteString wrapped) {
        return user.wallet().kems().stream()
                .flatMap(kem -> unwrap(kem, purpose, wrapped).stream())
                .findFirst();
    }
}
