package io.pqtrust.client.wallet;

import io.pqtrust.api.Arguments;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.internal.wallet.WalletFile;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import java.util.List;

/** A wallet with its private keys. */
public final class UnlockedWallet {
    private final Wallet wallet;
    private final List<PrivateKey> keys;

    /** Only the SDK calls this. */
    public UnlockedWallet(Wallet wallet, List<PrivateKey> keys) {
        Arguments.required(wallet, "wallet");
        Arguments.required(keys, "keys");
        this.wallet = wallet;
        this.keys = keys;
    }

    public Wallet wallet() {
        return wallet;
    }

    public PrivateKey identityKey() {
        return keyOf(wallet.identity());
    }

    public PrivateKey kemKey() {
        return keyOf(wallet.kem());
    }

    /** Only the SDK calls this. */
    public List<PrivateKey> keys() {
        return keys;
    }

    /** Only the SDK calls this. */
    public PrivateKey keyOf(CertificateChain credential) {
        Arguments.required(credential, "credential");
        return find(keys, credential.certificate().publicKey(), wallet.file());
    }

    /** Only the SDK calls this. */
    public static PrivateKey find(List<PrivateKey> keys, PublicKey wanted, WalletFile file) {
        return keys.stream()
                .filter(key -> key.publicKey().equals(wanted))
                .findFirst()
                .orElseThrow(() -> file.damaged("it lacks the private half of its " + wanted, null));
    }
}
