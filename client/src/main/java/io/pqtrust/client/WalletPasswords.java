package io.pqtrust.client;

import java.util.Optional;

/** Where wallets' passwords come from. It is asked only when a wallet is created, or an encrypted one is unlocked. */
@FunctionalInterface
public interface WalletPasswords {
    /** The password of an encrypted wallet, if one can be had. */
    Optional<char[]> toUnlock(String wallet);

    /** The password for a new wallet. With none, its keys are stored unencrypted. */
    default Optional<char[]> toCreate(String wallet) {
        return toUnlock(wallet);
    }

    /** The same password for every wallet. */
    static WalletPasswords of(char[] password) {
        if (password.length == 0) {
            throw new SettingsException("a wallet's password cannot be empty");
        }
        char[] copy = password.clone();
        return wallet -> Optional.of(copy.clone());
    }

    static WalletPasswords none() {
        return wallet -> Optional.empty();
    }
}
