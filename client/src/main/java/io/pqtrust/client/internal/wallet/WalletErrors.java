package io.pqtrust.client.internal.wallet;

import io.pqtrust.api.Formats;
import io.pqtrust.client.WalletException;
import io.pqtrust.client.WalletException.Reason;
import io.pqtrust.client.internal.FileFailures;
import java.io.IOException;
import java.nio.file.Path;

/** The failures that a wallet and the files beside it have in common. */
public final class WalletErrors {
    private WalletErrors() {}

    /** Refuses a wallet, or a file beside it, that a later release wrote. */
    public static void requireKnown(Path file, int version, int known) {
        if (Formats.isLater(version, known)) {
            throw new WalletException(Reason.UNREADABLE, Formats.later(file, version, known));
        }
    }

    public static WalletException unwritable(Path file, IOException cause) {
        return new WalletException(
                Reason.UNWRITABLE, "cannot change " + file + ": " + FileFailures.reason(cause), cause);
    }
}
