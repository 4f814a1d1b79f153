package io.pqtrust.client.internal.prekeys;

import io.pqtrust.client.Wallet;
import io.pqtrust.client.WalletException;
import io.pqtrust.client.internal.wallet.WalletEntries;
import io.pqtrust.client.wallet.WalletStore.Kind;

/**
 * Tells a restored wallet from a copied one. Both find prekeys on offer that they do not hold, so the first time they
 * replace those, and note it. Only a wallet with a copy in use elsewhere then finds others again.
 */
record CopyDetector(Wallet wallet) {
    private static final String REMEDY = "Give each machine its own keys with `pqtrust device invite`, or let replicas"
            + " share one wallet store, such as PostgresWalletStore";

    /** Refuses if this store has already replaced unknown prekeys of the current certificate. */
    void requireFirstReplacement() {
        if (notes().read(id()).isPresent()) {
            throw new WalletException(
                    WalletException.Reason.COPIED,
                    "another copy of the " + wallet + " is in use: it has replaced this copy's prekeys, so new keys"
                            + " open only there. " + REMEDY
                            + ". If no other copy is left, run `pqtrust exchange prekeys"
                            + " --as " + wallet.name() + " --replace`, or in the SDK replacePrekeys");
        }
    }

    void noteReplacement() {
        notes().put(id(), new byte[0]);
    }

    /** For the first replacement. */
    String warning() {
        return "the " + wallet + " did not hold the prekeys that were on offer, and has replaced them. That is expected"
                + " after a restore. Otherwise another copy of the wallet is in use, and each key opens on only one."
                + " " + REMEDY;
    }

    private WalletEntries notes() {
        return wallet.entries(Kind.PREKEY_REPLACEMENT);
    }

    private String id() {
        return wallet.kem().serial().toString();
    }
}
