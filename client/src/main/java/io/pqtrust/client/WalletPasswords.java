package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import java.util.Optional;

/** Where wallets' passwords come from. It is asked only when a wallet is created, or an encrypted one is unlocked. */
@FunctionalInterface
public interface WalletPasswords {
    /** The password of an encrypted wallet, if one can be had. */
    Optional<char[]> toUnlock(String wallet);

    /** The password for a new wallet. With none, the wallet is refused, unless {@link #allowsUnencrypted}. */
    default Optional<char[]> toCreate(String wallet) {
        return toUnlock(wallet);
    }

    /** Whether a new wallet that gets no password may hold its keys in the clear. */
    default boolean allowsUnencrypted(String wallet) {
        return false;
    }

    /** The same password for every wallet. */
    static WalletPasswords of(char[] password) {
        Arguments.required(password, "password");
        if (password.length == 0) {
            throw Arguments.invalid("a wallet's password cannot be empty");
        }
        char[] copy = password.clone();
        return wallet -> Optional.of(copy.clone());
    }

    /** Insecure: new wallets hold their keys in the clear, so whoever can read one can act as its user. */
    static WalletPasswords none() {
        return new WalletPasswords() {
            @Override
            public Optional<char[]> toUnlock(String wallet) {
                return Optional.empty();
            }

            @Override
            public boolean allowsUnencrypted(String wallet) {
                return true;
            }
        };
    }
}
