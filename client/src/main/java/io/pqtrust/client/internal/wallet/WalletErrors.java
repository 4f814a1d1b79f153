package io.pqtrust.client.internal.wallet;

import io.pqtrust.client.WalletException;
import io.pqtrust.client.WalletException.Reason;
import io.pqtrust.client.internal.FileFailures;
import java.io.IOException;
import java.nio.file.Path;

/** The failures that a wallet and the files beside it have in common. */
public final class WalletErrors {
    private WalletErrors() {}

    public static WalletException unwritable(Path file, IOException cause) {
        return new WalletException(
                Reason.UNWRITABLE, "cannot change " + file + ": " + FileFailures.reason(cause), cause);
    }
}
